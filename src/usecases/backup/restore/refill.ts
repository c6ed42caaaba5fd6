/**
 * Gives files back to items whose records outlived a disk. No call does that, but a mucua stores files by their sum. So
 * the bytes go up in a private item, the carrier, which is then deleted, and a pedido makes the mucua notice them.
 */
import { Failure } from '../../../domain/failure.js';
import type { ItemLabel } from '../../../domain/import.js';
import type { Saber } from '../../../domain/saber.js';
import { decodeSaber } from '../../../sdk/decode.js';
import { processPedidos, requestCopies } from '../../admin/index.js';
import { runBatch } from '../../core/batch.js';
import type { Connection } from '../../core/connection.js';
import { deleteItem, readFresh } from '../../core/items.js';
import { covered } from '../../core/record.js';
import { recreateItems } from '../../import/index.js';
import { lackedFiles, type Refill } from './lacks.js';

export const CARRIER_JOURNAL = 'carriers';

/** Gives the failures, by smid. `leftovers` are the carriers of a run that was cut. */
export async function refill(
  connection: Connection,
  refills: Refill[],
  { leftovers, carrierTitle }: { leftovers: ItemLabel[]; carrierTitle: string },
): Promise<Map<string, Failure>> {
  const failures = new Map<string, Failure>();
  if (refills.length + leftovers.length === 0) return failures;
  const carriers = new Map(leftovers.map((label) => [label.smid, label]));
  const loads = refills.map(({ item, files }) => {
    const fields = { smid: item.smid, title: carrierTitle, type: 'arquivo', is_public: false };
    return { key: item.smid, record: decodeSaber('midia', fields, item) as Saber, place: item, files };
  });
  for (const each of await recreateItems(connection, CARRIER_JOURNAL, loads)) {
    if (each.result === 'failed') failures.set(each.key, each.failure);
    else carriers.set(each.item.smid, each.item);
  }
  await runBatch(connection, [...carriers.values()], {
    step: 'removing',
    work: (carrier) => deleteItem(covered(connection), carrier),
  });

  const sent = refills.filter(({ item }) => !failures.has(item.smid));
  const unnoticed = sent.flatMap(({ item }) => (item.is_local ? [] : item));
  await requestCopies(connection, unnoticed);
  if (unnoticed.length > 0) await processPedidos(connection);
  await runBatch<Refill, unknown>(connection, sent, {
    step: 'comparing_backup',
    nameOf: ({ item }) => item.title,
    async work({ item, lacked, readsBytes }) {
      const left = await lackedFiles(connection, await readFresh(connection, item), lacked, readsBytes);
      if (left.length > 0) throw new Failure('backup_not_refilled', { ref: item.ref });
    },
    failed: ({ item }, failure) => failures.set(item.smid, failure),
  });
  return failures;
}
