/**
 * An upload, from its plan to its report. The order of its writes follows from five rules:
 *
 * 1. The journal has the intent on disk before the mucua can act on a write.
 * 2. A result is recorded only after the mucua has confirmed it, by a reply or by a look.
 * 3. No write follows an intent that has no result, in any journal under the same lock.
 * 4. A file is skipped only on what the mucua said during this run, and sent only after a complete listing.
 * 5. An item that bbx created gets its file or is deleted, unless somebody has described it. No other item is ever
 *    deleted, not even one that bbx adopted after a lost reply. Such an item loses only a file that is proven ours.
 */
import { failsAlone, Failure, isFailure, recoverable, toFailure } from '../../domain/failure.js';
import type { FieldName } from '../../domain/field-list.js';
import { identityKeys, labelOf, type SentFile } from '../../domain/import.js';
import type { Saber } from '../../domain/saber.js';
import { type Batch, type OnBytes, runBatch } from '../../engine/batch.js';
import {
  type Connection,
  forTransfer,
  reportProgress,
  requireLogin,
  signalOf,
  withScope,
} from '../../engine/connection.js';
import { CopyMaker, isUnchanged, MOST_AHEAD } from '../../engine/copy-maker.js';
import { lookAtDoubts } from '../../engine/doubts.js';
import { withoutHistory } from '../../engine/record.js';
import { checkStored } from '../../engine/send/check.js';
import { findLateWrites, type Leftover, type Loss, removeEmpties } from '../../engine/send/cleanup.js';
import { giveBack } from '../../engine/send/give-back.js';
import { type JournalWriter, resolvePending } from '../../engine/send/journalled.js';
import { freeName } from '../../engine/send/placement.js';
import { sendFile } from '../../engine/send/send.js';
import type { StoredItem } from '../../engine/send/stored-files.js';
import { inTurn } from '../../engine/write.js';
import { readHoldings } from '../../files/holdings.js';
import { withLock } from '../../store/lock.js';
import { fileAndProcessPedidos } from '../network/pedidos.js';
import { describe, nameOf } from './describe.js';
import { Duplicates } from './duplicates.js';
import { hideEarlierCopy, hideEarlierPicture } from './earlier-copy.js';
import {
  type Entry,
  isFailed,
  isSendable,
  type Notice,
  Parts,
  reasonOf,
  type Sendable,
  setResult,
} from './entry.js';
import { arrangeFiles, publishItems } from './finish-items.js';
import { GrownFiles } from './grown.js';
import { Identities } from './identities.js';
import { ARTIGO_LOCK, canContinue, lockOf, stateOf } from './imports.js';
import { openJournal, recordEnding } from './journal.js';
import { rememberLikenesses } from './lookalikes.js';
import type { ImportPlan } from './plan.js';
import { Preparer, type ReadyPart, requirePrograms, sourceKeyOf } from './prepare.js';
import { SentTwice } from './sent-twice.js';
import { isCurrent, type Survey, takeSurvey } from './survey.js';
import { TargetItems } from './target-items.js';
import { UnsentParts } from './unsent-parts.js';

/** After Ctrl+C, the time to delete an item whose file will not come now. */
const CLEAN_UP_MS = 3000;
/** A proxy may refuse one file. When more in a row have no answer, the link is at fault. */
const UNCONFIRMED_IN_A_ROW = 2;

export interface ImportReport {
  /** `null` when there was nothing to do. */
  id: string | null;
  entries: Entry[];
  /** What ended the run early. The same request continues it. */
  stoppedBy?: Failure;
  /** Fields that the mucua did not store. */
  unstored: FieldName[];
  leftovers: Leftover[];
  notices: Notice[];
}

export interface RunOptions {
  /** The one that came with the plan. It saves a second listing, and serves one run only. */
  survey?: Survey;
  /** The final check may give an entry a second result. */
  onResult?(entry: Entry): unknown;
}

/** Follows a plan, and does not change it. Once it has begun it does not throw: see `stoppedBy`. */
export function runImport(
  given: Connection,
  plan: ImportPlan,
  options: RunOptions = {},
): Promise<ImportReport> {
  const { request } = plan;
  const lock = lockOf(request);

  async function work(): Promise<ImportReport> {
    const connection = forTransfer(withoutHistory(given), { asMember: true });
    requirePrograms(request, connection.host.env);
    const username = await requireLogin(connection);
    let { survey } = options;
    const mustBeWhole = plan.entries.some(({ result }) => result === 'planned');
    if (!survey || !isCurrent(survey, connection) || (mustBeWhole && !survey.isWhole))
      survey = await takeSurvey(connection, request, plan.entries.filter(isSendable), {
        cache: survey?.cache,
        mustBeWhole,
      });
    survey.stored.useConnection(connection);
    const journal = openJournal(connection, plan, survey);
    const writer = { connection, stored: survey.stored, journals: survey.journals, journal };

    const copies = new CopyMaker(connection, lock, survey);
    const stopRefreshing = connection.session.keepAlive();
    try {
      return await new Upload(writer, { ...plan, username }, survey, copies, options.onResult).run();
    } finally {
      stopRefreshing();
      copies.close();
      survey.cache.save();
    }
  }
  return lock === ARTIGO_LOCK ? inTurn(given, lock, work) : withLock(given.folders.state, lock, work);
}

class Upload {
  /** Copies of the plan's entries, which take this run's results. */
  readonly #entries: Entry[];
  readonly #sendable: Sendable[];
  readonly #parts: Parts;
  readonly #identities: Identities;
  readonly #duplicates: Duplicates;
  readonly #preparer: Preparer;
  readonly #grown: GrownFiles;
  readonly #unsent: UnsentParts;
  /** When the journal's last run began, if that run never ended. */
  readonly #killedRunAt: number | undefined;
  readonly #unstoredFields = new Set<FieldName>();
  readonly #notices: Notice[] = [];
  #sentTwice: Notice[] = [];

  constructor(
    private readonly writer: JournalWriter,
    private readonly plan: ImportPlan,
    private readonly survey: Survey,
    private readonly copies: CopyMaker,
    private readonly onResult: RunOptions['onResult'],
  ) {
    const { request } = plan;
    const { connection, journal } = writer;
    this.#killedRunAt = journal.exists && !journal.state.ending ? journal.updatedAt : undefined;
    this.#entries = plan.entries.map((entry) => ({ ...entry }));
    this.#sendable = this.#entries.filter(isSendable);
    this.#parts = new Parts(this.#sendable);
    this.#identities = new Identities(survey, request, this.#sendable, signalOf(connection));
    this.#duplicates = new Duplicates(survey, request, this.#identities, this.#parts);
    this.#grown = new GrownFiles(writer, survey, request.cwd);
    this.#unsent = new UnsentParts(writer);
    this.#preparer = new Preparer(copies, request, this.#identities, (notice) => this.#notices.push(notice));
  }

  async run(): Promise<ImportReport> {
    const { journal, journals } = this.writer;
    const leftovers: Leftover[] = [];
    let stoppedBy: Failure | undefined;
    journal.write({ is: 'run', at: Date.now(), request: this.plan.request });
    try {
      for (const each of journals) await resolvePending(this.writer, each);
      await lookAtDoubts(this.writer.connection);
      for (const entry of this.#entries.filter(isLoneSidecar)) this.#unsent.keepNewSidecars(entry);
      await this.#sendAll(this.#sendable);
      const lost = await this.#check();
      if (lost.length > 0) {
        await this.#sendAll(lost);
        // Only a second loss is told: the first is no error once it is mended.
        for (const entry of await this.#check()) this.onResult?.(entry);
      }
      await this.#grown.removeHalves();
      await publishItems(this.writer, this.#entries, this.plan.request, this.#unstoredFields);
      await this.#removeEmptyItems(leftovers);
      await rememberLikenesses(this.writer.connection, this.#sendable, this.#identities, this.survey);
    } catch (error) {
      stoppedBy = toFailure(error);
      if (['interrupted', 'not_offered'].includes(stoppedBy.kind)) await this.#cleanUpAfterStop();
    }
    return this.#finish(leftovers, stoppedBy);
  }

  /** One entry at a time. It throws only a failure that stops them all. */
  async #sendAll(entries: Sendable[]): Promise<void> {
    const { connection, journal } = this.writer;
    const items = new TargetItems(
      this.writer,
      { ...this.plan, entries: this.#entries },
      {
        duplicates: this.#duplicates,
        parts: this.#parts,
        killedRunAt: this.#killedRunAt,
        onUnstored: (name) => this.#unstoredFields.add(name),
      },
    );
    let unconfirmed = 0;
    let readingAhead: Promise<unknown> | undefined;

    const batchOf = (list: Sendable[]): Omit<Batch<Sendable, Entry>, 'step'> => ({
      work: async (entry, onBytes, index) => {
        const next = list[index + 1];
        await readingAhead;
        for (const each of list.slice(index, index + MOST_AHEAD))
          await this.#preparer.cleanAhead(each).catch(() => undefined);
        // A fault in the next file is met again in its own turn.
        const readAhead = (): unknown =>
          (readingAhead = next && this.#identities.readIfNeeded(next).catch(() => undefined));
        await this.#send(entry, items, onBytes, readAhead)
          .catch(asUnconfirmed)
          .finally(() => this.copies.discard());
        if (entry.result === 'uploaded') unconfirmed = 0;
        return entry;
      },
      stops(failure) {
        const mayBeThisFile = failure.kind === 'write_unconfirmed' && ++unconfirmed < UNCONFIRMED_IN_A_ROW;
        return journal.state.pending !== undefined || !(mayBeThisFile || failsAlone(failure));
      },
      failed: (entry, failure) => setResult(entry, 'failed', reasonOf(failure)),
      onResult: this.onResult,
    });

    // What the plan skipped is checked last, when the originals of its copies are in. It counts in no total.
    const isDue = (entry: Sendable): boolean =>
      this.#parts.of(entry).some(({ result }) => result === 'planned' || result === 'failed');
    const due = entries.filter(isDue);
    const skipped = entries.filter((entry) => !isDue(entry));
    const sizeOf = ({ origin, result }: Sendable): number => (result === 'skipped' ? 0 : origin.size);
    await runBatch(connection, due, { step: 'sending', nameOf, sizeOf, ...batchOf(due) });
    await runBatch(connection, skipped, { step: 'checking', ...batchOf(skipped) });
  }

  /** One entry: compare it, prepare its parts, find or create its item, and send. */
  async #send(
    entry: Sendable,
    items: TargetItems,
    onBytes: OnBytes,
    onPrepared: () => unknown,
  ): Promise<void> {
    setResult(entry, 'planned');
    const isAlreadyThere = (): Promise<boolean> => this.#duplicates.skipIfThere(entry);
    if (await isAlreadyThere()) return this.#afterSkip(entry, onBytes);

    const begun = await this.#itemWithWebCopy(entry, items);
    const parts = await this.#preparer.partsOf(entry, {
      onBytes,
      withWebCopy: !begun,
      parts: this.#parts.of(entry),
      isAlreadyThere,
      onPassed: (part, takenOut) => this.#unsent.keep(part, takenOut),
    });
    if (parts.length === 0) return this.#afterSkip(entry, onBytes);
    onPrepared();
    const { lost } = entry;
    const { payload } = parts.at(-1) as ReadyPart;
    if (lost && 'source' in payload) {
      await giveBack(this.writer.connection, lost.item, lost, payload, (item) =>
        fileAndProcessPedidos(this.writer.connection, [item]),
      );
      this.survey.lost.remove(lost);
      this.#unsent.keepNewSidecars(entry);
      return void setResult(entry, 'uploaded', undefined, lost.item);
    }

    const webCopy = parts.find(({ payload }) => payload.webCopyOf)?.file;
    const becomes = await describe(entry, this.plan.request);
    await hideEarlierPicture(this.writer.connection, this.survey, entry, this.#identities.pictureOf(entry));
    const half = await this.#grown.halfOf(entry);
    const mayGrow = half && !(half.item.is_public && becomes.fields.is_public === false);
    const item = await items.for(entry, becomes, mayGrow ? half.item : begun, webCopy);
    // The first file is the cover, so a lead that arrives after the other parts is moved before them.
    const isLateLead = entry.part && !entry.part.lead && item.content.length > 0 && !begun && !mayGrow;
    for (const part of parts) {
      const name = mayGrow && part === parts.at(-1) ? half.file.name : null;
      await this.#sendPart(item, part, Boolean(isLateLead) && part === parts[0], name);
    }
    setResult(entry, 'uploaded', undefined, labelOf(item));
  }

  async #sendPart(
    item: StoredItem,
    { payload, file }: ReadyPart,
    isCover: boolean,
    nameOfHalf?: string | null,
  ): Promise<void> {
    const { stored, journal } = this.writer;
    if (payload.webCopyOf && file && (await stored.findIn(item, file))) return;
    const current = stored.get(item.smid) ?? item;
    const sent = journal.state.items.get(item.smid)?.files ?? [];
    const name = nameOfHalf ?? freeName(payload.name, [...current.content, ...sent]);
    try {
      await sendFile(this.writer, current, { ...payload, name, isCover: isCover || undefined });
    } catch (error) {
      if (isFailure(error, 'not_found')) stored.forget(item.smid);
      throw error;
    }
  }

  /** The item in which an earlier run left only the entry's web copy, unless the entry has become private since. */
  async #itemWithWebCopy(entry: Sendable, items: TargetItems): Promise<StoredItem | undefined> {
    const item = items.withWebCopyOf(entry);
    if (!item?.is_public || (await describe(entry, this.plan.request)).fields.is_public !== false)
      return item;
    this.#notices.push({ is: 'web_copy_exposed', path: entry.path, smid: item.smid });
    return undefined;
  }

  /** A file that the mucua has may still bring a sidecar or a mark, or need a warning or its web copy. */
  async #afterSkip(entry: Sendable, onBytes: OnBytes): Promise<void> {
    if (entry.result !== 'skipped') return;
    const { connection, stored, journal } = this.writer;
    const { stripsLocation, addsWebCopy, cwd } = this.plan.request;
    this.#unsent.keepNewSidecars(entry);
    await hideEarlierCopy(connection, this.survey, entry, { keys: this.#identities.keysOf(entry), cwd });
    const { origin, path } = entry;
    const item = entry.reason?.is === 'stored' && stored.get(entry.item?.smid ?? '');
    if (!item || origin.url !== undefined) return;
    // A run that was stopped may have left the half beside the whole.
    if (new Set(item.content.map(({ name }) => name)).size < item.content.length)
      await this.#grown.halfOf(entry);
    const original = { ...origin, name: nameOf(entry) };

    if (stripsLocation) {
      entry.hasGps = (await readHoldings(origin.location, original.name)).secrets.includes('position');
      if (entry.hasGps && !this.#duplicates.storedCopyOf(entry))
        this.#notices.push({ is: 'stored_with_position', path, smid: item.smid });
    }

    const sent = journal.state.items.get(item.smid)?.files.filter((file) => file.path === path) ?? [];
    if (!addsWebCopy || sent.length === 0 || sent.some(({ webCopyOf }) => webCopyOf)) return;
    if (this.#notices.some((notice) => notice.is === 'no_web_copy' && notice.path === path)) return;
    const webCopy = await this.#preparer.webCopyPart(entry, original, onBytes);
    if (webCopy) await this.#sendPart(item, webCopy, true);
  }

  /** Asks the mucua what it really kept. Gives the entries whose files are not there, marked as failed. */
  async #check(): Promise<Sendable[]> {
    const { writer } = this;
    const { connection, journals } = writer;
    const isQuick = Boolean(this.plan.request.isQuick);
    const uploaded = this.#sendable.filter(({ result }) => result === 'uploaded');
    const sentNow = new Set(uploaded.map(({ item, path }) => `${item?.smid} ${path}`));
    const wasSentNow = (smid: string, { path }: SentFile): boolean => sentNow.has(`${smid} ${path}`);
    const canResend = (file: SentFile): boolean =>
      this.#entriesOf(file).some(({ origin }) => origin.url !== undefined || isUnchanged(origin));
    reportProgress(connection, { step: 'checking', done: 0 });

    const losses: Loss[] = [];
    for (const journal of journals) {
      losses.push(...(await findLateWrites(writer, journal, canResend)));
      await arrangeFiles(connection, journal, this.#notices);
    }
    // The check can do without the listing, and the upload without the warning.
    const race = new SentTwice(writer, uploaded, isQuick);
    const listed = await race.newestRecords().catch(orElse(new Map<string, Saber>()));
    const check = { canResend, wasSentNow, listed, isOneByOne: isQuick };
    for (const journal of journals) losses.push(...(await checkStored(writer, journal, check)));
    this.#sentTwice = await race.find(listed).catch(orElse([]));

    const lost = new Set<Sendable>();
    for (const { file, failure, smid } of losses) {
      for (const entry of this.#entriesOf(file).filter(({ item }) => item?.smid === smid)) {
        lost.add(entry);
        setResult(entry, 'failed', reasonOf(failure));
      }
    }
    return [...lost];
  }

  #entriesOf(file: SentFile): Sendable[] {
    if (file.webCopyOf) return this.#sendable.filter((entry) => sourceKeyOf(entry) === file.webCopyOf);
    const keys = identityKeys(file);
    return this.#sendable.filter((entry) => this.#identities.keysOf(entry).some((key) => keys.includes(key)));
  }

  /** Adds those that stay to `leftovers`. */
  async #removeEmptyItems(leftovers: Leftover[]): Promise<void> {
    for (const each of this.writer.journals) {
      const mayBeFilled =
        each === this.writer.journal ? this.#sendable.some(isFailed) : canContinue(stateOf(each));
      leftovers.push(...(await removeEmpties(this.writer, each, mayBeFilled)));
    }
  }

  /** If this fails, the next run does it. */
  async #cleanUpAfterStop(): Promise<void> {
    const { writer } = this;
    if (writer.journals.some(({ state }) => state.pending)) return;
    const connection = withScope(writer.connection, {
      signal: AbortSignal.timeout(CLEAN_UP_MS),
      waitSeconds: 0,
    });
    await removeEmpties({ ...writer, connection }, writer.journal, true).catch(() => undefined);
  }

  #finish(leftovers: Leftover[], stoppedBy: Failure | undefined): ImportReport {
    const { journal } = this.writer;
    const entries = this.#entries;
    for (const entry of this.#sendable) {
      const isCopyOfUnsent = entry.result === 'skipped' && !entry.item;
      if (entry.result === 'planned' || isCopyOfUnsent) setResult(entry, 'failed', { is: 'not_reached' });
    }
    this.#unsent.keepClues(entries, this.survey.sentBefore, this.plan.request.cwd);
    if (journal.exists && stoppedBy?.kind !== 'local_fault')
      recordEnding(journal, entries, stoppedBy, this.#identities, this.#duplicates);

    return {
      id: journal.exists ? journal.id : null,
      entries,
      stoppedBy,
      unstored: [...this.#unstoredFields],
      leftovers,
      notices: [...this.#notices, ...this.#sentTwice],
    };
  }
}

function isLoneSidecar({ reason }: Entry): boolean {
  return reason?.is === 'odd' && reason.oddity === 'sidecar';
}

/** An upload looks before it sends again, so its advice differs from that of a single write. */
function asUnconfirmed(error: unknown): never {
  throw isFailure(error, 'outcome_unknown')
    ? new Failure('write_unconfirmed', { code: error.facts.code })
    : error;
}

function orElse<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    recoverable(error);
    return fallback;
  };
}
