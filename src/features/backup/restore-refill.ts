/** What the items that the mucua still has lack, beside the bag. It writes nothing. */
import { Failure, recoverable } from '../../domain/failure.js';
import type { ItemLabel } from '../../domain/import.js';
import { fileLabel, type Saber } from '../../domain/saber.js';
import { type Many, readsAtOnce, runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import { readFresh } from '../../engine/items.js';
import { recreateItems, type Recreation } from '../../engine/send/recreate.js';
import { removeRecreated } from '../../engine/send/take-back.js';
import { decodeSaber } from '../../sdk/decode.js';
import { requestCopies } from '../network/pedidos-add.js';
import { processPedidos } from '../network/pedidos-process.js';
import type { Bag } from './bag.js';
import type { Entry, KeptFile } from './bag-format.js';

export interface Refill {
  /** As the mucua has it. */
  item: Saber;
  lacked: KeptFile[];
  files: Recreation['files'];
  /** The names of its lost files that the bag never held. */
  missingFiles: string[];
  /** Whether its files are compared, or only asked for. */
  readsBytes: boolean;
}

export interface Comparison {
  bag: Bag;
  /** The chosen items, by the smid that each has on the mucua. */
  stored: Map<string, { folder: string; entry: Entry }>;
  /** Whether this computer last knew each smid as public. */
  visibility: Map<string, boolean>;
  readsBytes: boolean;
}

/** By smid: the files to give back, or why that must not be done. */
export async function findLacks(
  connection: Connection,
  items: Many<Saber>,
  { bag, stored, visibility, readsBytes }: Comparison,
): Promise<Map<string, Refill | Failure>> {
  const lacks = new Map<string, Refill | Failure>();
  await runBatch<Saber, unknown>(connection, items, {
    step: 'comparing_backup',
    parallel: readsAtOnce(connection),
    async work(item) {
      const { folder = '', entry } = stored.get(item.smid) ?? {};
      if (!entry) return;
      const lacked = await lackedFiles(connection, item, entry.files, readsBytes);
      // A neighbour's sync may have brought back the record as it was before it was hidden.
      const wasHidden = isOlder(item, entry.item) && !entry.item.is_public;
      // A newer record proves nothing: a neighbour that never heard of the hiding may have edited it.
      const mayShow = visibility.get(item.smid) ?? entry.item.is_public;
      if (item.is_public && (wasHidden || (lacked.length > 0 && !mayShow)))
        throw new Failure('backup_was_private', { kind: item.kind, ref: item.ref });
      if (lacked.length === 0) return;
      // Where sums are not made from the bytes, the same bytes would become another file.
      if (lacked.some(({ verified }) => !verified))
        throw new Failure('backup_not_refilled', { ref: item.ref });
      const files = await filesToSend(connection, { bag, folder }, lacked);
      const missingFiles = await lostForGood(connection, item, entry.files);
      lacks.set(item.smid, { item, lacked, files, missingFiles, readsBytes });
    },
    failed: ({ smid }, failure) => lacks.set(smid, failure),
  });
  return lacks;
}

/** Those of `kept` that the item lists and the mucua does not serve. After a lost disk, a record may still say "local". */
export async function lackedFiles(
  connection: Connection,
  item: Saber,
  kept: KeptFile[],
  readsBytes: boolean,
): Promise<KeptFile[]> {
  const sums = new Checksums(connection);
  const lacked: KeptFile[] = [];
  for (const file of item.content) {
    const held = kept.find(({ hash_sum }) => hash_sum && hash_sum === file.hash_sum);
    if (!held) continue;
    const bytes = { size: held.size, digests: { sha256: held.sha256 } };
    const isThere =
      item.is_local &&
      (await (readsBytes ? sums.hasSameBytes(item, file, bytes) : sums.isServed(item, file)));
    if (!isThere) lacked.push(held);
  }
  return lacked;
}

/** An item with no local copy is not asked about: its pedidos may yet bring the rest. */
async function lostForGood(connection: Connection, item: Saber, kept: KeptFile[]): Promise<string[]> {
  const sums = new Checksums(connection);
  const names: string[] = [];
  for (const file of item.is_local ? item.content : []) {
    const isKept = kept.some(({ hash_sum }) => hash_sum === file.hash_sum);
    if (!isKept && !(await sums.isServed(item, file))) names.push(fileLabel(file));
  }
  return names;
}

export function isOlder(record: Pick<Saber, 'last_update'>, other: Pick<Saber, 'last_update'>): boolean {
  return Date.parse(record.last_update ?? '') < Date.parse(other.last_update ?? '');
}

/**
 * Gives files back to items whose records outlived a disk. No call does that, but a mucua stores files by their sum. So
 * the bytes go up in a private item, the carrier, which is then deleted, and a pedido makes the mucua notice them.
 */

export const CARRIER_JOURNAL = 'carriers';

export interface CarrierOptions {
  /** What members see of a carrier. */
  carrierTitle: string;
  /** Gets those that somebody has changed, or that the mucua would not delete. */
  onCarriersLeft?(carriers: ItemLabel[]): unknown;
}

/** Gives the failures, by smid. It also removes the carriers of a run that was cut. */
export async function refill(
  connection: Connection,
  refills: Refill[],
  { carrierTitle, onCarriersLeft }: CarrierOptions,
): Promise<Map<string, Failure>> {
  const failures = new Map<string, Failure>();
  const loads = refills.map(({ item, files }) => {
    const fields = { smid: item.smid, title: carrierTitle, type: 'arquivo', is_public: false };
    return { key: item.smid, record: decodeSaber('midia', fields, item) as Saber, place: item, files };
  });
  for (const each of await recreateItems(connection, CARRIER_JOURNAL, loads))
    if (each.result === 'failed') failures.set(each.key, each.failure);
  const carriersLeft = await removeRecreated(connection, CARRIER_JOURNAL);
  if (carriersLeft.length > 0) onCarriersLeft?.(carriersLeft);

  const sent = refills.filter(({ item }) => !failures.has(item.smid));
  const unnoticed = sent.flatMap(({ item }) => (item.is_local ? [] : item));
  const obstacle = await makeNoticed(connection, unnoticed).catch(recoverable);
  await runBatch<Refill, unknown>(connection, sent, {
    step: 'comparing_backup',
    nameOf: ({ item }) => item.title,
    async work({ item, lacked, readsBytes }) {
      const left = await lackedFiles(connection, await readFresh(connection, item), lacked, readsBytes);
      if (left.length === 0) return;
      const cause = item.is_local ? undefined : obstacle;
      failures.set(item.smid, cause ?? new Failure('backup_not_refilled', { ref: item.ref }));
    },
    failed: ({ item }, failure) => failures.set(item.smid, failure),
  });
  return failures;
}

/** Gives the first failure, since it says more than "not refilled". */
async function makeNoticed(given: Connection, items: Saber[]): Promise<Failure | undefined> {
  if (items.length === 0) return undefined;
  // These flags place new items. A pedido is filed in the galaxia of its own item.
  const connection = { ...given, choices: { ...given.choices, galaxia: undefined, mucua: undefined } };
  const requests = await requestCopies(connection, items);
  const { failures } = await processPedidos(connection);
  return [...requests, ...failures].find(({ failure }) => failure)?.failure;
}

/** An item's files in the bag, ready to be sent. It fails on one that leaves the bag or, if it `checksBytes`, has rotted. */
export async function filesToSend(
  connection: Connection,
  { bag, folder }: { bag: Bag; folder: string },
  kept: (KeptFile & { caption?: string | null })[],
  checksBytes = true,
): Promise<Recreation['files']> {
  const files: Recreation['files'] = [];
  for (const file of kept) {
    const { size, sha256, caption } = file;
    const path = `${folder}/${file.path}`;
    const location = bag.locate(path);
    if (!location) throw new Failure('backup_path_outside', { path });
    if (checksBytes && (await bag.damageOf(path, sha256, signalOf(connection))))
      throw new Failure('backup_damaged', { path });
    files.push({ path: location, name: file.name ?? file.path, caption, size, digests: { sha256 } });
  }
  return files;
}
