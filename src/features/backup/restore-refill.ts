/**
 * Gives files back to items whose records survived the loss of a disk. No call does that, but a mucua stores files by
 * their checksum. So the bytes go up in a private item, the carrier, which is then deleted. A pedido then makes the
 * mucua find them.
 */
import { Failure, recoverable } from '../../domain/failure.js';
import type { ItemLabel } from '../../domain/import.js';
import { fileLabel, type Saber } from '../../domain/saber.js';
import { type Many, readsAtOnce, runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import { readFresh } from '../../engine/items.js';
import { recreateItems, type Recreation, removeRecreated } from '../../engine/send/recreate.js';
import { decodeSaber } from '../../sdk/decode.js';
import { processPedidos, requestCopies } from '../network/pedidos.js';
import type { Bag } from './bag.js';
import type { BagFile, BagItem } from './bag-format.js';

export interface Refill {
  /** As the mucua has it. */
  item: Saber;
  lostFiles: BagFile[];
  files: Recreation['files'];
  /** The names of its lost files that the bag never had. */
  missingFiles: string[];
  /** True downloads and compares its files. False only checks that the mucua can send them. */
  readsBytes: boolean;
}

interface RefillRequest {
  bag: Bag;
  /** The chosen items, by the smid that each has on the mucua. */
  chosen: Map<string, { folder: string; bagItem: BagItem }>;
  /** Whether this computer last knew each smid as public. */
  visibility: Map<string, boolean>;
  readsBytes: boolean;
}

/** By smid: the files to give back, or why that must not be done. */
export async function planRefills(
  connection: Connection,
  items: Many<Saber>,
  { bag, chosen, visibility, readsBytes }: RefillRequest,
): Promise<Map<string, Refill | Failure>> {
  const refills = new Map<string, Refill | Failure>();
  await runBatch<Saber, unknown>(connection, items, {
    step: 'comparing_backup',
    parallel: readsAtOnce(connection),
    async work(item) {
      const { folder = '', bagItem } = chosen.get(item.smid) ?? {};
      if (!bagItem) return;
      const lostFiles = await findLostFiles(connection, item, bagItem.files, readsBytes);
      // A neighbour's sync may have brought back the record as it was before it was hidden.
      const wasHidden = isOlder(item, bagItem.item) && !bagItem.item.is_public;
      // A newer record proves nothing: a neighbour that never heard of the hiding may have edited it.
      const mayShow = visibility.get(item.smid) ?? bagItem.item.is_public;
      if (item.is_public && (wasHidden || (lostFiles.length > 0 && !mayShow)))
        throw new Failure('backup_was_private', { kind: item.kind, ref: item.ref });
      if (lostFiles.length === 0) return;
      // Where checksums are not made from the bytes, the same bytes would become another file.
      if (lostFiles.some(({ verified }) => !verified))
        throw new Failure('backup_not_refilled', { ref: item.ref });
      const files = await filesToSend(connection, { bag, folder }, lostFiles);
      const missingFiles = await lostFilesNotInBag(connection, item, bagItem.files);
      refills.set(item.smid, { item, lostFiles, files, missingFiles, readsBytes });
    },
    failed: ({ smid }, failure) => refills.set(smid, failure),
  });
  return refills;
}

/** The item's files in the bag that the mucua cannot send. After a lost disk, a record may still say "local". */
async function findLostFiles(
  connection: Connection,
  item: Saber,
  bagFiles: BagFile[],
  readsBytes: boolean,
): Promise<BagFile[]> {
  const checksums = new Checksums(connection);
  const lostFiles: BagFile[] = [];
  for (const file of item.content) {
    const inBag = bagFiles.find(({ hash_sum }) => hash_sum && hash_sum === file.hash_sum);
    if (!inBag) continue;
    const bytes = { size: inBag.size, digests: { sha256: inBag.sha256 } };
    const isThere =
      item.is_local &&
      (await (readsBytes ? checksums.hasSameBytes(item, file, bytes) : checksums.isServed(item, file)));
    if (!isThere) lostFiles.push(inBag);
  }
  return lostFiles;
}

/** An item with no local copy is not asked about: its pedidos may yet bring the rest. */
async function lostFilesNotInBag(
  connection: Connection,
  item: Saber,
  bagFiles: BagFile[],
): Promise<string[]> {
  const checksums = new Checksums(connection);
  const names: string[] = [];
  for (const file of item.is_local ? item.content : []) {
    const isInBag = bagFiles.some(({ hash_sum }) => hash_sum === file.hash_sum);
    if (!isInBag && !(await checksums.isServed(item, file))) names.push(fileLabel(file));
  }
  return names;
}

export function isOlder(record: Pick<Saber, 'last_update'>, other: Pick<Saber, 'last_update'>): boolean {
  return Date.parse(record.last_update ?? '') < Date.parse(other.last_update ?? '');
}

export const CARRIER_JOURNAL = 'carriers';

export interface CarrierOptions {
  /** What members see of a carrier. */
  carrierTitle: string;
  /** Gets those that somebody has changed, or that the mucua would not delete. */
  onCarriersLeft?(carriers: ItemLabel[]): unknown;
}

/** Gives the failures, by smid. It also removes the carriers of a run that was stopped. */
export async function refill(
  connection: Connection,
  refills: Refill[],
  { carrierTitle, onCarriersLeft }: CarrierOptions,
): Promise<Map<string, Failure>> {
  const failures = new Map<string, Failure>();
  const carriers = refills.map(({ item, files }) => {
    const fields = { smid: item.smid, title: carrierTitle, type: 'arquivo', is_public: false };
    return { key: item.smid, record: decodeSaber('midia', fields, item) as Saber, place: item, files };
  });
  for (const each of await recreateItems(connection, CARRIER_JOURNAL, carriers))
    if (each.result === 'failed') failures.set(each.key, each.failure);
  const carriersLeft = await removeRecreated(connection, CARRIER_JOURNAL);
  if (carriersLeft.length > 0) onCarriersLeft?.(carriersLeft);

  const sent = refills.filter(({ item }) => !failures.has(item.smid));
  const notLocal = sent.flatMap(({ item }) => (item.is_local ? [] : item));
  const pedidoFailure = await fileAndProcessPedidos(connection, notLocal).catch(recoverable);
  await runBatch<Refill, unknown>(connection, sent, {
    step: 'comparing_backup',
    nameOf: ({ item }) => item.title,
    async work({ item, lostFiles, readsBytes }) {
      const left = await findLostFiles(connection, await readFresh(connection, item), lostFiles, readsBytes);
      if (left.length === 0) return;
      const cause = item.is_local ? undefined : pedidoFailure;
      failures.set(item.smid, cause ?? new Failure('backup_not_refilled', { ref: item.ref }));
    },
    failed: ({ item }, failure) => failures.set(item.smid, failure),
  });
  return failures;
}

/** Gives the first failure, since it says more than "not refilled". */
async function fileAndProcessPedidos(given: Connection, items: Saber[]): Promise<Failure | undefined> {
  if (items.length === 0) return undefined;
  // These flags place new items. A pedido is filed in the galaxia of its own item.
  const connection = { ...given, choices: { ...given.choices, galaxia: undefined, mucua: undefined } };
  const requests = await requestCopies(connection, items);
  const { failures } = await processPedidos(connection);
  return [...requests, ...failures].find(({ failure }) => failure)?.failure;
}

/** It fails on a file that is outside the bag or, with `checksBytes`, damaged. */
export async function filesToSend(
  connection: Connection,
  { bag, folder }: { bag: Bag; folder: string },
  bagFiles: (BagFile & { caption?: string | null })[],
  checksBytes = true,
): Promise<Recreation['files']> {
  const files: Recreation['files'] = [];
  for (const file of bagFiles) {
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
