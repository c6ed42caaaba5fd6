/**
 * Gives files back to items whose records survived the loss of a disk. No call does that, but a mucua stores files by
 * their checksum. So the bytes go up in a private item, the carrier, which is then deleted. A pedido then makes the
 * mucua find them.
 */
import { type Failure, isFailure, recoverable, stopsBatch } from '../../domain/failure.js';
import type { ItemLabel } from '../../domain/import.js';
import { fileLabel, type Saber } from '../../domain/saber.js';
import { readsAtOnce, runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import type { Connection } from '../../engine/connection.js';
import { withStoredFile } from '../../engine/gate/stored.js';
import { readFresh } from '../../engine/items.js';
import { recreatedItems, recreateItems, removeRecreated } from '../../engine/send/recreate.js';
import { decodeSaber } from '../../sdk/decode.js';
import { fileAndProcessPedidos } from '../network/pedidos.js';
import { type BagFile, type BagItem, findSameFile } from './bag-format.js';
import { type BagPlace, filesToSend, readBack, type SendableFile } from './restore-files.js';

const CARRIER_JOURNAL = 'carriers';

/** The smids of the carriers that may be on the mucua now. It makes no request. */
export function carriersOf(connection: Connection): Set<string> {
  return new Set([...recreatedItems(connection, CARRIER_JOURNAL).values()].map(({ smid }) => smid));
}

export interface Refill {
  /** As the mucua has it. */
  item: Saber;
  files: SendableFile[];
  /** Where checksums are not made from the bytes, the same bytes would become another file. Only a neighbour can help. */
  canCarry: boolean;
  /** The names of its lost files that the bag never had. */
  missingFiles: string[];
}

/** `undefined` when the mucua has every file that the bag could give. Without `readsBytes`, it only has to send them. */
export async function planRefill(
  connection: Connection,
  place: BagPlace,
  item: Saber,
  { files, former }: BagItem,
  readsBytes: boolean,
): Promise<Refill | undefined> {
  const checksums = new Checksums(connection);
  const held = [...files, ...former];
  const lost: BagFile[] = [];
  const notInBag = item.content.filter(
    (file) => !held.some(({ hash_sum }) => hash_sum && hash_sum === file.hash_sum),
  );
  for (const file of item.content) {
    const inBag = !notInBag.includes(file) && held.find(({ hash_sum }) => hash_sum === file.hash_sum);
    if (!inBag) continue;
    const bytes = { size: inBag.size, digests: { sha256: inBag.sha256 } };
    // After a lost disk, a record may still say "local".
    const isThere =
      item.is_local &&
      (await (readsBytes && inBag.verified
        ? checksums.hasSameBytes(item, file, bytes)
        : checksums.isServed(item, file)));
    if (!isThere) lost.push(inBag);
  }
  if (lost.length === 0) return undefined;
  const missingFiles: string[] = [];
  // An item with no local copy is not asked about: its pedidos may yet bring the rest.
  for (const file of item.is_local ? notInBag : [])
    if (!(await checksums.isServed(item, file))) missingFiles.push(fileLabel(file));
  const canCarry = lost.every(({ verified }) => verified);
  return { item, files: await filesToSend(connection, place, lost), canCarry, missingFiles };
}

/** After a lost disk: the items that lack a file which the bag cannot give. A record that a sync brought back may still say "local". */
export async function findElsewhere(
  connection: Connection,
  items: Saber[],
  refills: Refill[],
  bagItems: BagItem[],
): Promise<Saber[]> {
  const refillOf = new Map(refills.map((each) => [each.item.smid, each]));
  const bagItemOf = new Map(bagItems.map((each) => [each.item.smid, each]));
  const checksums = new Checksums(connection);
  async function lacksFile(item: Saber): Promise<boolean> {
    if (!item.is_local) return item.content.length > (refillOf.get(item.smid)?.files.length ?? 0);
    // `planRefill` has asked for those that the bag holds.
    const held = bagItemOf.get(item.smid)?.files ?? [];
    for (const file of item.content)
      if (!findSameFile(held, file) && !(await checksums.isServed(item, file))) return true;
    return false;
  }
  const lacks = await runBatch(connection, items, {
    step: 'checking',
    parallel: readsAtOnce(connection),
    nameOf: ({ title }) => title,
    work: lacksFile,
    failed: () => true,
  });
  return items.filter((_, at) => lacks[at]).map((item) => refillOf.get(item.smid)?.item ?? item);
}

export interface CarrierOptions {
  /** What members see of a carrier. */
  carrierTitle: string;
  /** Gets those that somebody has changed, or that the mucua would not delete. */
  onCarriersLeft?(carriers: ItemLabel[]): unknown;
}

export interface Refilled {
  /** By smid. */
  failures: Map<string, Failure>;
  /** Of the items asked of the neighbours, those that have not arrived whole. */
  notArrived: Saber[];
}

/** `elsewhere` have files that only neighbours may hold. It also removes the carriers of a run that was stopped. */
export async function refill(
  connection: Connection,
  refills: Refill[],
  elsewhere: Saber[],
  { carrierTitle, onCarriersLeft }: CarrierOptions,
): Promise<Refilled> {
  const failures = new Map<string, Failure>();
  const carriers = refills.flatMap(({ item, files, canCarry }) => {
    const fields = { smid: item.smid, title: carrierTitle, type: 'arquivo', is_public: false };
    return canCarry
      ? { key: item.smid, record: decodeSaber('midia', fields, item) as Saber, place: item, files }
      : [];
  });
  for (const each of await recreateItems(connection, CARRIER_JOURNAL, carriers))
    if (each.result === 'failed') failures.set(each.key, each.failure);
  const carriersLeft = await removeRecreated(connection, CARRIER_JOURNAL);
  if (carriersLeft.length > 0) onCarriersLeft?.(carriersLeft);

  const sent = refills.filter(({ item }) => !failures.has(item.smid));
  const toAsk = new Set([
    ...sent.flatMap(({ item, canCarry }) => (item.is_local && canCarry ? [] : item)),
    ...elsewhere,
  ]);
  const pedidoFailure = await fileAndProcessPedidos(connection, [...toAsk]).catch(recoverable);
  await runBatch<Refill, unknown>(connection, sent, {
    step: 'checking',
    nameOf: ({ item }) => item.title,
    work: async ({ item, files }) => readBack(connection, await readFresh(connection, item), files),
    failed({ item }, failure) {
      const isForLackOfPedido = toAsk.has(item) && isFailure(failure, 'backup_not_refilled');
      failures.set(item.smid, (isForLackOfPedido && pedidoFailure) || failure);
    },
  });
  const notArrived: Saber[] = [];
  await runBatch<Saber, unknown>(connection, elsewhere, {
    step: 'checking',
    nameOf: ({ title }) => title,
    async work(asked) {
      const item = await readFresh(connection, asked);
      for (const file of item.content) await withStoredFile(connection, item, file, () => Promise.resolve());
    },
    stops: (failure) => failure.kind !== 'no_local_copy' && stopsBatch(failure),
    failed: (item) => notArrived.push(item),
  });
  return { failures, notArrived };
}
