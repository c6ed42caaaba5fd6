import type { Pedido } from '../../domain/copies.js';
import { Failure, isFailure, stopsBatch } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import type { SearchQuery } from '../../domain/search.js';
import { findSaber, searchAll } from '../catalog/index.js';
import type { Connection } from '../core/connection.js';
import { pedidoPlaces, pendingPedidos } from './pedidos.js';
import { settle } from './settle.js';

export interface CopyRequest {
  ref: string;
  title: string | null;
  /** `pending`: it had been asked for already. `local`: the mucua has the files. */
  result: 'requested' | 'pending' | 'local' | 'failed';
  failure?: Failure;
}

/** The matches that have files and no local copy. */
export async function itemsWithoutCopy(
  connection: Connection,
  query: SearchQuery,
): Promise<{ items: Saber[]; isComplete: boolean }> {
  const items: Saber[] = [];
  const { isComplete } = await searchAll(connection, query, (page) => {
    items.push(...page.filter((item) => !item.is_local && item.content.length > 0));
    return true;
  });
  return { items, isComplete };
}

/** Makes a pedido for each file that has none yet. Takes items or REFs; one that fails does not stop the rest. */
export async function requestCopies(
  connection: Connection,
  wanted: (Saber | string)[],
  onResult?: (result: CopyRequest) => Promise<void> | void,
): Promise<CopyRequest[]> {
  if (wanted.length === 0) return [];
  const pending = await pendingPedidos(connection, await pedidoPlaces(connection));
  const asked = new Set(pending?.map(keyOf));
  const results: CopyRequest[] = [];
  for (const entry of wanted) {
    let named: Pick<CopyRequest, 'ref' | 'title'> =
      typeof entry === 'string' ? { ref: entry, title: null } : { ref: entry.ref, title: entry.title };
    let outcome: Pick<CopyRequest, 'result' | 'failure'>;
    try {
      const item = typeof entry === 'string' ? await findSaber(connection, entry) : entry;
      named = { ref: item.ref, title: item.title };
      outcome = { result: await requestFiles(connection, item, asked) };
    } catch (failure) {
      if (!isFailure(failure) || stopsBatch(failure) || wanted.length === 1) throw failure;
      outcome = { result: 'failed', failure };
    }
    results.push({ ...named, ...outcome });
    await onResult?.({ ...named, ...outcome });
  }
  return results;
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
    await settle(connection, {
      send: () => connection.client.copies.request(item, hash_sum),
      isDone: async (looking) =>
        (await pendingPedidos(looking, await pedidoPlaces(looking)))?.map(keyOf).includes(key) ?? false,
    });
    asked.add(key);
  }
  return missing.length > 0 ? 'requested' : 'pending';
}

function keyOf({ saber_smid, hash_sum }: Pick<Pedido, 'saber_smid' | 'hash_sum'>): string {
  return JSON.stringify([saber_smid, hash_sum]);
}
