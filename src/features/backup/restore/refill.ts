/**
 * Gives files back to items whose records outlived a disk. No call does that, but a mucua stores files by their sum. So
 * the bytes go up in a private item, the carrier, which is then deleted, and a pedido makes the mucua notice them.
 */
import { Failure, recoverable } from '../../../domain/failure.js';
import type { ItemLabel } from '../../../domain/import.js';
import type { Saber } from '../../../domain/saber.js';
import { runBatch } from '../../../engine/batch.js';
import type { Connection } from '../../../engine/connection.js';
import { readFresh } from '../../../engine/items.js';
import { recreateItems } from '../../../engine/send/recreate.js';
import { removeRecreated } from '../../../engine/send/take-back.js';
import { decodeSaber } from '../../../sdk/decode.js';
import { processPedidos } from '../../network/process.js';
import { requestCopies } from '../../network/request.js';
import { lackedFiles, type Refill } from './lacks.js';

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
