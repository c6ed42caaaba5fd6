import type { Saber } from '../domain/saber.js';
import { DEFAULT_PER_PAGE, fitsFilters, type Page, type SearchQuery } from '../domain/search.js';
import { listAll } from '../sdk/listing.js';
import type { Connection } from './connection.js';

export interface SearchResult extends Page<Saber> {
  source: 'live' | 'cache';
  /** When the catalogue was copied, if the result comes from it. */
  copiedAt?: string;
  /** The mucua ignored a filter. What contradicts it was left out, so the counts are too high. */
  ignoredFilter: boolean;
}

export interface SearchEnd {
  item_count: number;
  source: 'live' | 'cache';
  /** False when the listing kept changing, so that an item may have been missed. */
  isComplete: boolean;
}

export async function searchPage(connection: Connection, query: SearchQuery): Promise<SearchResult> {
  const page = await uncappedPage(connection, query);
  const unique = [...new Map(page.items.map((item) => [item.smid, item])).values()];
  const items = unique.filter((item) => fitsFilters(item, query));
  return { ...page, items, source: 'live', ignoredFilter: items.length < unique.length };
}

/** Hands every match to `take`, a page at a time, and stops fetching when it answers false. */
export async function searchAll(
  connection: Connection,
  query: SearchQuery,
  take: (items: Saber[]) => Promise<boolean> | boolean,
): Promise<SearchEnd> {
  const pages = listAll(connection.client, query);
  for (let item_count = 0; ;) {
    const step = await pages.next();
    if (step.done) return { item_count, source: 'live', ...step.value };
    const items = step.value.items.filter((item) => fitsFilters(item, query));
    item_count += items.length;
    if (!(await take(items))) return { item_count, source: 'live', isComplete: true };
  }
}

/** The page that was asked for, even from a mucua that silently serves smaller ones. */
async function uncappedPage({ client, memory }: Connection, query: SearchQuery): Promise<Page<Saber>> {
  const { page = 1, perPage = DEFAULT_PER_PAGE } = query;
  const start = (page - 1) * perPage;
  const fetched = new Map<number, Page<Saber>>();

  if (perPage <= (memory.pageCap ?? Infinity)) {
    const reply = await client.saberes.find(query);
    const expected = Math.max(0, Math.min(perPage, reply.item_count - start));
    if (reply.items.length === expected && reply.page_count <= Math.ceil(reply.item_count / perPage))
      return reply;
    const first = page === 1 ? reply : await client.saberes.find({ ...query, page: 1 });
    const served = first.items.length;
    if (served === 0 || served >= Math.min(perPage, first.item_count)) return reply;
    memory.pageCap = served;
    fetched.set(1, first).set(page, reply);
  }

  const cap = memory.pageCap ?? perPage;
  const firstPage = Math.floor(start / cap) + 1;
  const known = fetched.get(1)?.item_count ?? Infinity;
  const length = Math.max(1, Math.ceil(Math.min(start + perPage, known) / cap) - firstPage + 1);
  const parts = await Promise.all(
    Array.from({ length }, async (_, index) => {
      const number = firstPage + index;
      return fetched.get(number) ?? client.saberes.find({ ...query, page: number, perPage: cap });
    }),
  );
  const item_count = parts[0]?.item_count ?? 0;
  const items = parts.flatMap((part) => part.items).slice(start % cap, (start % cap) + perPage);
  return { items, item_count, page_count: Math.ceil(item_count / perPage) };
}
