/** Makes items again from their records and files, with the upload's guarantees: create as a draft, send, arrange, publish. */
import { isDeepStrictEqual } from 'node:util';
import mime from 'mime';
import type { ByteSource } from '../../domain/bytes.js';
import { failsAlone, Failure, isFailure, onFailure } from '../../domain/failure.js';
import { changedFields, FIELDS, fieldText, unstoredFields } from '../../domain/fields.js';
import { namesIn } from '../../domain/history.js';
import type { ItemLabel } from '../../domain/import.js';
import type { JsonObject } from '../../domain/json.js';
import type { Fields, Place, Saber, SaberKind } from '../../domain/saber.js';
import type { Algorithm, Digests } from '../../domain/sums.js';
import { fileSource } from '../../files/source.js';
import { wireFileName } from '../../sdk/http/multipart.js';
import { LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import { type Journal, recreationJournal } from '../../store/journal.js';
import type { ImportedItem } from '../../store/journal-state.js';
import { withLock } from '../../store/lock.js';
import { type OnBytes, runBatch } from '../batch.js';
import { readMany } from '../catalog/read-many.js';
import { Checksums } from '../checksums.js';
import { type Connection, forTransfer, requireLogin } from '../connection.js';
import { fieldsFingerprint } from '../fingerprint.js';
import { announceHeld, judgeReturn } from '../gate/stored.js';
import { requireFit, type Verdict } from '../gate/verdict.js';
import { readFresh, readIfExists } from '../items.js';
import { keepItem, receiptForEmpty } from '../keep.js';
import { withoutHistory } from '../record.js';
import { arrange, setIfAllowed, unarranged } from './arrange.js';
import { checkStored } from './check.js';
import { deleteIfAllowed, findLateWrites } from './cleanup.js';
import { createOnce, resolvePending, type Writer } from './journalled.js';
import { freeName } from './placement.js';
import { type Payload, sendFile } from './send.js';
import { StoredFiles } from './stored-files.js';
import { takeBack, wasDescribedSince } from './take-back.js';

export interface Recreation {
  /** The same in every run. Two keys are two items, however alike. */
  key: string;
  /** The old record. Its `content` is not read. */
  record: Saber;
  place: Place;
  /** In order: the first is the cover. Bytes that do not match `digests` are not stored. */
  files: { path: string; name: string; caption?: string | null; size?: number | null; digests?: Digests }[];
  /** From `judgeReturn`, which is asked with no options if this is absent. */
  verdict?: Verdict;
}

export type Recreated = { key: string } & (
  | {
      result: 'created' | 'already';
      item: Saber;
      /** Fields that the mucua did not keep, `caption` and `order` among them. */
      notStored: string[];
    }
  | { result: 'failed'; failure: Failure }
);

type Made = Exclude<Recreated, { result: 'failed' }>;

export interface RecreateOptions {
  onResult?(result: Recreated): unknown;
  /** Runs the making of each item that is not whole yet. */
  around?(recreation: Recreation, make: () => Promise<Made>): Promise<Made>;
  /**
   * No other computer has these records, and no later run repeats this one. So an item is private until it is whole,
   * and one that a late create made is simply deleted.
   */
  isOnlyCopy?: boolean;
}

/** What a mucua sets by itself. */
const OWN_KEYS =
  'smid slug name path application content creator created last_update is_local galaxia_smid mucua_smid';
const KNOWN_KEYS = new Set([...OWN_KEYS.split(' '), 'kind', 'ref', ...FIELDS.map(({ name }) => name)]);

/** What the journal `name` has recreated, by key. It makes no request, so an item may since have been deleted. */
export function recreatedItems(
  connection: Connection,
  name: string,
): Map<string, ItemLabel & { isComplete: boolean; wasPrivate?: boolean }> {
  const items = [...byKey(recreationJournal(connection.folders, name))];
  return new Map(
    items.map(([key, { label, isComplete = false, wasPrivate }]) => [
      key,
      { ...label, isComplete, wasPrivate },
    ]),
  );
}

/** Of two items with one key, the later is a create that landed late, and stays empty. */
export function byKey({ state }: Journal): Map<string, ImportedItem> {
  return new Map([...state.items.values()].reverse().map((item) => [item.signature ?? '', item]));
}

/**
 * Each record becomes one item, however often this is called with its key and whatever stops it, unless that item
 * is deleted. It throws only what stops them all. An item that is made again after a late write gets a second result.
 */
export function recreateItems(
  given: Connection,
  name: string,
  records: readonly Recreation[],
  options: RecreateOptions = {},
): Promise<Recreated[]> {
  return underJournal(given, name, async (connection) => {
    const recreator = new Recreator(connection, name, await requireLogin(connection), options);
    const stopRefreshing = connection.session.keepAlive();
    return recreator.run(records).finally(stopRefreshing);
  });
}

/** Deletes `smids`, or all that the journal `name` made. Gives what stays: somebody changed it, or the mucua refused. */
export function removeRecreated(given: Connection, name: string, smids?: Set<string>): Promise<ItemLabel[]> {
  return underJournal(given, name, async (connection) => {
    const journal = recreationJournal(connection.folders, name);
    const left: ItemLabel[] = [];
    const made = [...journal.state.items.values()].filter(({ label }) => smids?.has(label.smid) ?? true);
    await runBatch(connection, made, {
      step: 'removing',
      async work(imported) {
        const { label } = imported;
        const result = await takeBack(connection, await readIfExists(connection, label), imported, {
          async remove(item, originals) {
            const receipt = await keepItem(connection, undefined, item, { originals }).catch(
              onFailure(['nothing_to_keep', 'changed_meanwhile'], undefined),
            );
            if (!receipt || !(await deleteIfAllowed(connection, journal, receipt))) left.push(label);
          },
        });
        if (result !== 'deleted') journal.write({ is: 'gone', smid: label.smid });
        if (result === 'edited') left.push(label);
      },
    });
    if (journal.exists) journal.flush();
    return left;
  });
}

/** One run at a time writes under the journal `name`, which is its record instead of the history. */
export function underJournal<T>(
  given: Connection,
  name: string,
  work: (connection: Connection) => Promise<T>,
): Promise<T> {
  return withLock(given.folders.state, `recreate-${name}`, () =>
    work(forTransfer(withoutHistory(given), { asMember: true })),
  );
}

class Recreator implements Writer {
  readonly stored: StoredFiles;
  readonly journal: Journal;
  readonly journals: Journal[];
  #items = new Map<string, ImportedItem>();
  readonly #finished = new Map<string, Saber>();
  readonly #empties = new Map<SaberKind, Saber[]>();

  constructor(
    readonly connection: Connection,
    name: string,
    private readonly username: string,
    private readonly options: RecreateOptions,
  ) {
    this.stored = new StoredFiles(connection, new Checksums(connection));
    this.journal = recreationJournal(connection.folders, name);
    this.journals = [this.journal];
  }

  async run(records: readonly Recreation[]): Promise<Recreated[]> {
    const { journal } = this;
    await resolvePending(this, journal);
    await this.#findLateWrites(records);
    await this.#lookAtEarlier(records);
    const results = new Map((await this.#makeAll(records)).map((result) => [result.key, result]));

    const made = records.filter(({ key }) => results.get(key)?.result !== 'failed');
    await this.#findLateWrites(made);
    this.#items = byKey(journal);
    const undone = made.filter(({ key }) => !this.#items.get(key)?.isComplete);
    for (const result of await this.#makeAll(undone)) results.set(result.key, result);
    if (journal.exists) journal.flush();
    return records.flatMap(({ key }) => results.get(key) ?? []);
  }

  async #findLateWrites(records: readonly Recreation[]): Promise<void> {
    const paths = new Set(records.flatMap(({ files }) => files.map(({ path }) => path)));
    const { journal } = this;
    await findLateWrites(this, journal, ({ path }) => paths.has(path), {
      movesIntoLate: !this.options.isOnlyCopy,
    });
    const chosen = new Set(byKey(journal).values());
    for (const twin of [...journal.state.items.values()].filter((item) => !chosen.has(item))) {
      const receipt = receiptForEmpty(await this.stored.refresh(twin.label));
      if (receipt && !wasDescribedSince(receipt.item, twin))
        await deleteIfAllowed(this.connection, journal, receipt);
      else if (twin.files.length === 0) journal.write({ is: 'gone', smid: twin.label.smid });
    }
  }

  async #lookAtEarlier(records: readonly Recreation[]): Promise<void> {
    const known = byKey(this.journal);
    await readMany(this.connection, {
      ids: records.flatMap(({ key }) => known.get(key)?.label ?? []),
      onItem: ({ smid }, saber) => {
        if (saber) this.#finished.set(smid, saber);
        else this.journal.write({ is: 'gone', smid });
      },
    });
    this.#items = byKey(this.journal);
  }

  #makeAll(records: readonly Recreation[]): Promise<Recreated[]> {
    return runBatch<Recreation, Recreated>(this.connection, records, {
      step: 'sending',
      nameOf: ({ record }) => record.title,
      sizeOf: ({ key, files }) =>
        this.#items.get(key)?.isComplete ? 0 : files.reduce((sum, { size }) => sum + (size ?? 0), 0),
      work: (recreation, onBytes) => this.#make(recreation, onBytes),
      // No write may follow one whose outcome is unknown.
      stops: (failure) => this.journal.state.pending !== undefined || !failsAlone(failure),
      failed: ({ key }, failure) => ({ key, result: 'failed', failure }),
      onResult: this.options.onResult,
    });
  }

  async #make(recreation: Recreation, onBytes: OnBytes): Promise<Recreated> {
    const { key } = recreation;
    const earlier = this.#items.get(key);
    const make = (): Promise<Made> => this.#makeWhole(recreation, earlier, onBytes);
    if (!earlier?.isComplete) return this.options.around?.(recreation, make) ?? make();
    const item = this.#finished.get(earlier.label.smid) ?? (await readFresh(this.connection, earlier.label));
    return { key, result: 'already', item, notStored: [] };
  }

  async #makeWhole(
    recreation: Recreation,
    earlier: ImportedItem | undefined,
    onBytes: OnBytes,
  ): Promise<Made> {
    const { connection, journal } = this;
    const { key, record } = recreation;
    // Made before the item is, so that a missing file leaves no empty one.
    const verdict = recreation.verdict ?? (await judgeReturn(connection, record, recreation.files));
    const payloads = await payloadsOf(recreation, verdict, onBytes);
    const empty = earlier
      ? await readFresh(connection, earlier.label)
      : await this.#create(recreation, verdict);
    const imported = journal.state.items.get(empty.smid) as ImportedItem;
    this.#items.set(key, imported);
    try {
      requireFit(verdict, empty, record.title);
      await this.#fill(imported, empty, payloads);
      // Now, since a published item may take no file again.
      if (journal.state.abandoned.some((intent) => intent.is === 'send' && intent.smid === empty.smid)) {
        await this.#findLateWrites([recreation]);
        await this.#fill(imported, await readFresh(connection, empty), payloads);
      }
    } catch (error) {
      if (failsAlone(error) && !journal.state.pending) await this.#deleteIfEmpty(imported);
      throw error;
    }

    const files = payloads.flatMap(({ name }) => imported.files.filter((file) => file.name === name));
    const last: Fields = {
      ...(record.status && { status: record.status }),
      ...(this.options.isOnlyCopy && verdict.is !== 'held' && { is_public: true }),
    };
    let item = files.length > 0 ? await arrange(connection, empty, files, files, last) : empty;
    if (namesIn(changedFields(item, last)).length > 0) item = await setIfAllowed(connection, item, last);
    journal.write({ is: 'complete', smid: item.smid, fingerprint: fieldsFingerprint(item) });
    const unknown = Object.entries(unknownFieldsOf(record));
    const notStored = [
      ...unstoredFields({ ...fieldsToCreate(record), is_public: verdict.is !== 'held' }, item),
      ...unknown.flatMap(([name, value]) => (isDeepStrictEqual(item.raw[name], value) ? [] : name)),
      ...unarranged(item, files, files),
    ];
    if (record.is_public && !item.is_public && !recreation.verdict) announceHeld(connection, item, verdict);
    return { key, result: 'created', item, notStored };
  }

  async #create(
    { key, record, place: { galaxia_smid, mucua_smid } }: Recreation,
    verdict: Verdict,
  ): Promise<Saber> {
    const { kind, title } = record;
    let empties = this.#empties.get(kind);
    if (!empties) {
      const query = { kind, creator: this.username, perPage: LISTING_PAGE_SIZE };
      const { items } = await this.connection.client.saberes.find(query);
      this.#empties.set(kind, (empties = items.filter(({ content }) => content.length === 0)));
    }
    const intent = {
      kind,
      place: { galaxia_smid, mucua_smid },
      creator: this.username,
      // An upload to a published midia may fail.
      fields: {
        ...fieldsToCreate(record),
        status: 'draft',
        ...(this.options.isOnlyCopy && { is_public: false }),
      },
      signature: key,
      lookalikes: empties.flatMap((other) => (other.title === title ? other.smid : [])),
    };
    return createOnce(this, this.journal, intent, verdict, unknownFieldsOf(record));
  }

  /** Sends what the journal does not have yet, and once more what the mucua turns out not to have kept. */
  async #fill(imported: ImportedItem, saber: Saber, payloads: Payload[]): Promise<void> {
    const { stored, journal } = this;
    const { smid } = saber;
    const sentNow = new Set<string>();
    stored.remember(saber, true);
    for (let isLastTry = false; ; isLastTry = true) {
      for (const payload of payloads) {
        if (imported.files.some(({ name }) => name === payload.name)) continue;
        await sendFile(this, stored.get(smid) ?? stored.remember(saber, true), payload);
        sentNow.add(payload.name);
      }
      const check = { canResend: () => true, isOneByOne: true };
      const [loss] = await checkStored(
        this,
        journal,
        { ...check, wasSentNow: (_, { name }) => sentNow.has(name) },
        [imported],
      );
      if (!loss) return;
      if (isLastTry) throw loss.failure;
    }
  }

  /** An item that has some of its files stays, for the next run to finish. */
  async #deleteIfEmpty({ label, isAdopted, files }: ImportedItem): Promise<void> {
    const receipt = files.length === 0 && !isAdopted && receiptForEmpty(await this.stored.refresh(label));
    if (receipt) await deleteIfAllowed(this.connection, this.journal, receipt);
  }
}

function fieldsToCreate(record: Saber): Fields & { title: string } {
  const stated = FIELDS.filter(
    ({ name }) => fieldText(record, name) !== '' && !(name === 'type' && record.kind === 'artigo'),
  );
  const fields = Object.fromEntries(stated.map(({ name }) => [name, record[name]]));
  return { ...fields, title: record.title };
}

function unknownFieldsOf({ raw }: Saber): JsonObject {
  return Object.fromEntries(
    Object.entries(raw).filter(([name, value]) => !KNOWN_KEYS.has(name) && value !== null),
  );
}

async function payloadsOf({ files }: Recreation, verdict: Verdict, onBytes: OnBytes): Promise<Payload[]> {
  const payloads: Payload[] = [];
  let total = 0;
  for (const { path, name, caption, digests: expected = {} } of files) {
    const before = total;
    const onProgress = (bytes: number): void => onBytes(before + bytes, total);
    const source = await fileSource(path, { onProgress }).catch((error: unknown): ByteSource => {
      if (!isFailure(error, 'file_empty')) throw error;
      return { name, size: 0, open: async function* () {} };
    });
    total += source.size;
    const algorithms = Object.keys(expected) as Algorithm[];
    payloads.push({
      verdict,
      path,
      name: freeName(wireFileName(name), payloads),
      caption: caption || undefined,
      source: { ...source, mimeType: mime.getType(name) ?? undefined },
      algorithms: ['md5', 'sha256', ...algorithms],
      digestsFrom(computed) {
        if (algorithms.some((each) => computed[each] !== expected[each]))
          throw new Failure('file_changed', { path });
        return computed;
      },
    });
  }
  return payloads;
}
