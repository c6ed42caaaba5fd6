import type { Saber } from '../domain/saber.js';
import type { Page, SearchQuery } from '../domain/search.js';
import type { Api } from './api.js';
import type { Client } from './client.js';
import { type Decoder, pageOf } from './decode.js';
import type { OperationName } from './operations.js';
import type { Query } from './request.js';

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

/** The one walk through pages. It ends with true when it has seen as many items as a steady count promised. */
export async function* pagesOf<T>(
  fetch: (page: number) => Promise<Page<T>>,
  keyOf: (item: T) => string,
  perPage = LISTING_PAGE_SIZE,
): AsyncGenerator<Page<T>, boolean> {
  const seen = new Set<string>();
  const counts = new Set<number>();
  for (let number = 1; ; number++) {
    const page = await fetch(number);
    const { items, item_count, page_count } = page;
    const fresh = items.filter((item) => seen.size < seen.add(keyOf(item)).size);
    counts.add(item_count);
    yield { ...page, items: fresh };
    // A reply with no count is counted by its length, so one full page proves nothing.
    const mayGoOn = items.length === perPage && item_count === perPage && fresh.length > 0;
    if (counts.size === 1 && seen.size >= item_count && !mayGoOn) return true;
    // The page size may be capped without notice, so `page_count` alone cannot end the walk.
    if (items.length === 0 || (fresh.length === 0 && number >= page_count)) return false;
  }
}

/** A short listing, whole. */
export async function everyPage<T>(
  api: Api,
  name: OperationName,
  query: Query,
  decode: Decoder<T>,
): Promise<T[]> {
  const fetch = (pag_atual: number): Promise<Page<T>> =>
    api.call(
      name,
      { query: { ...query, pag_atual, pag_tamanho: LISTING_PAGE_SIZE } },
      pageOf(decode, LISTING_PAGE_SIZE),
    );
  const all: T[] = [];
  for await (const { items } of pagesOf(fetch, (item) => JSON.stringify(item))) all.push(...items);
  return all;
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
    const counts = new Set<number>();
    const fetch = (page: number): Promise<Page<Saber>> =>
      (pass === 1 && page === 1 ? client : later).saberes.find({ ...query, page, perPage });
    for (const pages = pagesOf(fetch, ({ smid }) => smid, perPage); ;) {
      const step = await pages.next();
      if (step.done && step.value) return { isComplete: true };
      if (step.done) break;
      const { items, item_count } = step.value;
      const fresh = items.filter(({ smid }) => given.size < given.add(smid).size);
      if (fresh.length > 0 || (pass === 1 && counts.size === 0)) yield { items: fresh, item_count };
      counts.add(item_count);
    }
    // An order that varies between requests shows some items twice and others on a later pass.
    if (counts.size === 1 && counts.has(given.size)) return { isComplete: true };
  }
  return { isComplete: false };
}
