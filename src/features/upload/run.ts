/**
 * The one upload path. Its invariants, from which the order of its writes follows:
 *
 * 1. The mucua gets no write that it could act on before the intent is on disk.
 * 2. A result is recorded only after the mucua has confirmed it, by a reply or by a look.
 * 3. No write follows an intent without a result, in any journal under its lock: that intent is settled first.
 * 4. A file is skipped only on what the mucua said during this import, and sent only after a complete listing.
 * 5. An item that bbx created either gets its file or is deleted, unless someone has described it. No other item is
 *    ever deleted, not even one that bbx adopted after a lost reply. Such an item loses only a file that is proven
 *    to be ours.
 *
 * So: lock, resolve, then for each file compare, prepare, intend, create, record, intend, send, record; then
 * arrange, check, publish and tidy.
 */
import { type Failure, recoverable, toFailure } from '../../domain/failure.js';
import type { FieldName } from '../../domain/fields.js';
import { identityKeys, type SentFile } from '../../domain/import.js';
import type { Saber } from '../../domain/saber.js';
import {
  type Connection,
  forTransfer,
  reportProgress,
  requireLogin,
  signalOf,
  withScope,
} from '../../engine/connection.js';
import { withoutHistory } from '../../engine/record.js';
import { checkStored } from '../../engine/send/check.js';
import { findLateWrites, type Leftover, type Loss, removeEmpties } from '../../engine/send/cleanup.js';
import { resolvePending, type Writer } from '../../engine/send/recover.js';
import { inTurn } from '../../engine/write.js';
import { type Journal, newJournal } from '../../store/journal.js';
import { withLock } from '../../store/lock.js';
import { DigestCache } from '../../store/stamp-cache.js';
import { Duplicates } from './duplicates.js';
import { conclude, type Entry, isSendable, reasonOf, type Sendable } from './entry.js';
import { arrangeFiles, publishItems } from './finish.js';
import { isUnchanged } from './gather.js';
import { ARTIGO_LOCK, canContinue, lockOf, stateOf } from './imports.js';
import { journalToContinue, keyOf, recordEnding } from './journal.js';
import { sourceKeyOf } from './payload.js';
import { type ImportPlan, takeSurvey } from './plan.js';
import { Preparer, requirePrograms } from './prepare.js';
import { sendEntries } from './queue.js';
import { isCurrent, survey } from './survey.js';
import { findTwins, newestRecords } from './twins.js';

const CLEAN_UP_MS = 3000;

/** What someone must know of a file that did not fail. */
export type Notice = { path: string } & (
  | { is: 'twin'; smid: string; other: string }
  | { is: 'held_with_position' | 'web_copy_exposed'; smid: string }
  | { is: 'no_web_copy'; detail: string }
  | { is: 'resent' | 'no_caption' | 'not_first' }
);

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

/** One run of an import. */
export interface ImportRun extends Writer {
  plan: ImportPlan;
  /** The plan's entries, with this run's results. */
  entries: Entry[];
  username: string;
  journal: Journal;
  duplicates: Duplicates;
  preparer: Preparer;
  /** When the journal's last run began, if that run never ended. */
  killedRunAt?: number;
  /** Fields that were sent and did not come back. */
  unstored: Set<FieldName>;
  notices: Notice[];
  /** As of the latest check. */
  twins?: Notice[];
  /** The final check may give an entry a second result. */
  onResult?(entry: Entry): unknown;
}

/** Follows a plan. Once it has begun it does not throw: see `stoppedBy`. */
export function runImport(
  given: Connection,
  plan: ImportPlan,
  onResult?: ImportRun['onResult'],
): Promise<ImportReport> {
  const lock = lockOf(plan.request);
  const work = async (): Promise<ImportReport> => {
    const connection = forTransfer(withoutHistory(given), { asMember: true });
    requirePrograms(plan.request, connection.host.env);
    const username = await requireLogin(connection);
    const entries = plan.entries.map((entry) => ({ ...entry }));
    const sendable = entries.filter(isSendable);
    const planned = takeSurvey(plan);
    const surveyed =
      planned && isCurrent(planned, connection)
        ? planned
        : await survey(
            connection,
            plan.request,
            sendable,
            planned?.cache ?? new DigestCache(connection.folders.cache),
          );
    const { stored, journals, cache } = surveyed;
    stored.handOver(connection);
    const journal = journalToContinue(plan, surveyed) ?? newJournal(connection.folders, keyOf(plan));
    if (!journal.exists) journals.unshift(journal);
    const killedRunAt = journal.exists && !journal.state.ending ? journal.updatedAt : undefined;
    journal.write({ is: 'run', at: Date.now(), request: plan.request });
    const duplicates = new Duplicates(surveyed, plan.request, sendable, signalOf(connection));
    const preparer = new Preparer(connection, lock, surveyed);
    const stopRefreshing = connection.session.keepAlive();
    try {
      return await follow({
        connection,
        stored,
        journals,
        journal,
        plan,
        entries,
        username,
        duplicates,
        preparer,
        killedRunAt,
        notices: [],
        unstored: new Set(),
        onResult,
      });
    } finally {
      stopRefreshing();
      preparer.close();
      cache.save();
    }
  };
  return lock === ARTIGO_LOCK ? inTurn(given, lock, work) : withLock(given.folders.state, lock, work);
}

async function follow(run: ImportRun): Promise<ImportReport> {
  const { journal, journals } = run;
  const entries = run.entries.filter(isSendable);
  const leftovers: Leftover[] = [];
  let stoppedBy: Failure | undefined;
  try {
    for (const each of journals) await resolvePending(run, each);
    await sendEntries(run, entries);
    const lost = await failLostEntries(run, entries);
    if (lost.length > 0) await sendEntries(run, [...new Set(lost)]).then(() => failLostEntries(run, entries));
    await publishItems(run);
    const hasFailed = entries.some(({ result }) => result === 'failed');
    for (const each of journals) {
      const isAwaited = each === journal ? hasFailed : canContinue(stateOf(each));
      leftovers.push(...(await removeEmpties(run, each, isAwaited)));
    }
  } catch (error) {
    stoppedBy = toFailure(error);
    if (stoppedBy.kind === 'interrupted') await cleanUpAfterInterrupt(run);
  }
  for (const entry of entries)
    if (entry.result === 'planned' || isCopyOfUnsent(entry)) conclude(entry, 'failed', { is: 'not_reached' });
  if (journal.exists && stoppedBy?.kind !== 'local_fault') recordEnding(run, stoppedBy);
  const notices = [...run.notices, ...(run.twins ?? []), ...resentUnannounced(run)];
  const id = journal.exists ? journal.id : null;
  return { id, entries: run.entries, stoppedBy, unstored: [...run.unstored], leftovers, notices };
}

/** The plan has warned of those that it knew. */
function resentUnannounced({ entries, plan }: ImportRun): Notice[] {
  return entries.flatMap(({ wasDeleted, result, path }, index) =>
    wasDeleted && result === 'uploaded' && !plan.entries[index]?.wasDeleted
      ? { is: 'resent' as const, path }
      : [],
  );
}

function isCopyOfUnsent({ result, item }: Entry): boolean {
  return result === 'skipped' && !item;
}

/** Fails the entries whose files the mucua turns out not to hold, and gives them. */
async function failLostEntries(run: ImportRun, entries: Sendable[]): Promise<Sendable[]> {
  const entriesOf = (file: SentFile): Sendable[] => {
    if (file.webCopyOf) return entries.filter((entry) => sourceKeyOf(entry) === file.webCopyOf);
    const keys = identityKeys(file);
    return entries.filter((entry) => run.duplicates.keysOf(entry).some((key) => keys.includes(key)));
  };
  const canResend = (file: SentFile): boolean => entriesOf(file).some(({ origin }) => isUnchanged(origin));
  reportProgress(run.connection, { step: 'checking', done: 0 });
  const sentNow = new Set(
    run.entries.flatMap(({ result, item, path }) => (result === 'uploaded' ? `${item?.smid} ${path}` : [])),
  );
  const isFresh = (smid: string, { path }: SentFile): boolean => sentNow.has(`${smid} ${path}`);
  const losses: Loss[] = [];
  for (const journal of run.journals) {
    losses.push(...(await findLateWrites(run, journal, canResend)));
    await arrangeFiles(run, journal);
  }
  // The check can do without the listing, and the import without the warning.
  const listed = await newestRecords(run).catch(
    (error: unknown) => (recoverable(error), new Map<string, Saber>()),
  );
  const check = { canResend, isFresh, listed, isOneByOne: run.plan.request.isQuick };
  for (const journal of run.journals) losses.push(...(await checkStored(run, journal, check)));
  run.twins = await findTwins(run, listed).catch((error: unknown) => (recoverable(error), []));
  return losses.flatMap(({ file, failure, smid }) =>
    entriesOf(file)
      .filter(({ item }) => item?.smid === smid)
      .map((entry) => {
        conclude(entry, 'failed', reasonOf(failure));
        run.onResult?.(entry);
        return entry;
      }),
  );
}

/** On Ctrl+C: a moment to take back an item whose file will not come now. Failing that, the next run does. */
async function cleanUpAfterInterrupt(run: ImportRun): Promise<void> {
  if (run.journals.some(({ state }) => state.pending)) return;
  const connection = withScope(run.connection, { signal: AbortSignal.timeout(CLEAN_UP_MS), waitSeconds: 0 });
  await removeEmpties({ ...run, connection }, run.journal, true).catch(() => undefined);
}
