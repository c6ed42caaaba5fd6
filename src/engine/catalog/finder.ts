import type { Saber, SaberKind } from '../../domain/saber.js';
import { listAll, LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import { type Connection, reportProgress } from '../connection.js';
import { SABER_KINDS } from './catalog.js';
import { findSaber } from './find.js';

/** A page of the listing takes about as long as asking for this many items. */
const ITEMS_A_PAGE_COSTS = 10;

/**
 * `findSaber` for many refs. It first reads the listing, for as long as that is cheaper than asking item by item,
 * so every record is as the mucua has it now.
 */
export async function itemFinder(
  connection: Connection,
  refs: string[],
  kind?: SaberKind,
): Promise<(ref: string) => Promise<Saber>> {
  const pending = new Set(refs.map((ref) => ref.split('/').at(-1)));
  const listed = new Map<string, Saber>();
  for (const each of kind ? [kind] : SABER_KINDS) {
    if (pending.size <= ITEMS_A_PAGE_COSTS) break;
    let read = 0;
    for await (const { items, item_count } of listAll(connection.client, { kind: each })) {
      for (const item of items)
        if (pending.delete(item.smid)) listed.set(item.ref, item).set(item.smid, item);
      read += items.length;
      reportProgress(connection, { step: `listing_${each}`, done: read, total: Math.max(read, item_count) });
      if (pending.size <= Math.ceil((item_count - read) / LISTING_PAGE_SIZE) * ITEMS_A_PAGE_COSTS) break;
    }
  }
  return async (ref) => {
    const item = listed.get(ref) ?? (await findSaber(connection, ref, kind));
    listed.set(ref, item);
    return item;
  };
}
