import type { Api } from './api.js';
import { type Decoder, pageOf } from './decode.js';
import { LISTING_PAGE_SIZE } from './listing.js';
import type { OperationName } from './operations.js';
import type { Query } from './request.js';

/** A short listing, whole. The mucua may cap the page size or ignore paging, so a page with nothing new ends it. */
export async function everyPage<T>(
  api: Api,
  name: OperationName,
  query: Query,
  decode: Decoder<T>,
): Promise<T[]> {
  const seen = new Map<string, T>();
  for (let page = 1; ; page++) {
    const paged = { ...query, pag_atual: page, pag_tamanho: LISTING_PAGE_SIZE };
    const { items, item_count } = await api.call(name, { query: paged }, pageOf(decode, LISTING_PAGE_SIZE));
    const before = seen.size;
    for (const item of items) seen.set(JSON.stringify(item), item);
    if (seen.size >= item_count || seen.size === before) return [...seen.values()];
  }
}
