import type { Saber } from '../domain/saber.js';
import type { SearchQuery } from '../domain/search.js';
import type { Client } from './client.js';

export const LISTING_PAGE_SIZE = 100;
const MAX_PASSES = 3;

export interface ListingPage {
  /** Items not given before. */
  items: Saber[];
  /** The mucua's count, as of this page. */
  item_count: number;
}

export interface ListingEnd {
  /** False when the listing kept shifting or never matched the count: an item may have been missed. */
  isComplete: boolean;
}

/**
 * Every item of a search, once each, a page at a time. When items come or go meanwhile, the pages shift and
 * may hide one, so the listing is read again until a whole pass holds still. `later` asks for every page after the first.
 */
export async function* listAll(
  client: Client,
  query: SearchQuery,
  later = client,
): AsyncGenerator<ListingPage, ListingEnd> {
  const perPage = query.perPage ?? LISTING_PAGE_SIZE;
  const given = new Set<string>();

  for (let pass = 1; pass <= MAX_PASSES; pass++) {
    const seen = new Set<string>();
    const counts = new Set<number>();
    for (let page = 1; ; page++) {
      const asker = pass === 1 && page === 1 ? client : later;
      const { items, item_count, page_count } = await asker.saberes.find({ ...query, page, perPage });
      const seenBefore = seen.size;
      const fresh: Saber[] = [];
      for (const item of items) {
        seen.add(item.smid);
        if (!given.has(item.smid)) fresh.push(item);
        given.add(item.smid);
      }
      counts.add(item_count);
      if (fresh.length > 0 || (pass === 1 && page === 1)) yield { items: fresh, item_count };
      // A reply with no count is counted by its length, so one full page proves nothing.
      const mayGoOn = items.length === perPage && item_count === perPage && seen.size > seenBefore;
      if (counts.size === 1 && seen.size >= item_count && !mayGoOn) return { isComplete: true };
      // The page size may be capped without notice, so `page_count` alone cannot end the pass.
      const isPastTheEnd = items.length === 0 || (seen.size === seenBefore && page >= page_count);
      if (isPastTheEnd) break;
    }
    // An order that varies between requests shows some items twice and others on a later pass.
    if (counts.size === 1 && counts.has(given.size)) return { isComplete: true };
  }
  return { isComplete: false };
}
