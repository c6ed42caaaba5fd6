import type { Pedido } from '../../domain/copies.js';
import { Failure } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import type { Missing } from '../catalog/index.js';
import { runBatch } from '../core/batch.js';
import type { Connection } from '../core/connection.js';
import { writeAndConfirm } from '../core/writes.js';
import { pedidoPlaces, pendingPedidos } from './pedidos.js';

export interface CopyRequest {
  ref: string;
  title: string | null;
  /** `pending`: it had been asked for already. `local`: the mucua has the files. */
  result: 'requested' | 'pending' | 'local' | 'failed';
  failure?: Failure;
}

export function lacksCopy(item: Saber): boolean {
  return !item.is_local && item.content.length > 0;
}

/** Makes a pedido for each file that has none yet. One item that fails does not stop the rest. */
export async function requestCopies(
  connection: Connection,
  items: (Saber | Missing)[],
  onResult?: (result: CopyRequest) => unknown,
): Promise<CopyRequest[]> {
  if (items.length === 0) return [];
  const pending = await pendingPedidos(connection, await pedidoPlaces(connection));
  const asked = new Set(pending?.map(keyOf));
  return runBatch<Saber | Missing, CopyRequest>(connection, items, {
    step: 'sending',
    async work(item) {
      if ('failure' in item) throw item.failure;
      return { ref: item.ref, title: item.title, result: await requestFiles(connection, item, asked) };
    },
    failed(item, failure) {
      if (items.length === 1) throw failure;
      return { ref: item.ref, title: 'title' in item ? item.title : null, result: 'failed', failure };
    },
    onResult,
  });
}

async function requestFiles(
  connection: Connection,
  item: Saber,
  asked: Set<string>,
): Promise<CopyRequest['result']> {
  if (item.is_local) return 'local';
  const sums = [...new Set(item.content.map(({ hash_sum }) => hash_sum).filter(Boolean))];
  if (sums.length === 0) throw new Failure('nothing_to_copy', { title: item.title });
  const missing = sums.filter((hash_sum) => !asked.has(keyOf({ saber_smid: item.smid, hash_sum })));
  for (const hash_sum of missing) {
    const key = keyOf({ saber_smid: item.smid, hash_sum });
    await writeAndConfirm<unknown>(connection, {
      send: () => connection.client.copies.request(item, hash_sum),
      look: async (looking) =>
        (await pendingPedidos(looking, await pedidoPlaces(looking)))?.map(keyOf).includes(key) ?? false,
    });
    asked.add(key);
  }
  return missing.length > 0 ? 'requested' : 'pending';
}

function keyOf({ saber_smid, hash_sum }: Pick<Pedido, 'saber_smid' | 'hash_sum'>): string {
  return JSON.stringify([saber_smid, hash_sum]);
}
