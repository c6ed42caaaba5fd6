import { Failure } from '../domain/failure.js';
import { addIfNew } from '../domain/lists.js';
import type { Saber } from '../domain/saber.js';
import type { Page, SearchQuery } from '../domain/search.js';
import type { Api, Query } from './api.js';
import type { Client } from './client.js';
import { type Decoder, pageOf } from './decode.js';
import type { OperationName } from './operations.js';

export const LISTING_PAGE_SIZE = 100;
const MAX_PASSES = 3;
const MAX_ITEMS = 2_000_000;
/** For a mucua that gives no count. */
const MAX_UNCOUNTED_PAGES = 1000;
/** Beyond twice the pages that the first one promised. */
const SPARE_PAGES = 50;
const MAX_BARREN_PAGES = 5;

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
 * The one walk through pages, in order, with `width()` of them asked for at once. It ends with true when it has
 * seen as many items as a steady count promised, and fails as `listing_broken` on pages that repeat or never end.
 */
export async function* pagesOf<T>(
  fetch: (page: number) => Promise<Page<T>>,
  keyOf: (item: T) => string,
  perPage = LISTING_PAGE_SIZE,
  width = (): number => 1,
): AsyncGenerator<Page<T>, boolean> {
  const seen = new Set<string>();
  const counts = new Set<number>();
  const asked: Promise<Page<T>>[] = [];
  let promised = 0;
  let most = 1;
  let firstKeys = '';
  let barren = 0;
  let repeats = 0;
  for (let number = 1; number <= most; number++) {
    while (asked.length < Math.max(1, Math.min(width(), promised - number + 1))) {
      const reply = fetch(number + asked.length);
      // It is thrown in its turn, which may never come.
      reply.catch(() => undefined);
      asked.push(reply);
    }
    const page = await (asked.shift() as Promise<Page<T>>);
    const { items, item_count, page_count } = page;
    const keys = items.map(keyOf);
    const fresh = items.filter((_, at) => addIfNew(seen, keys[at] ?? ''));
    // A reply with no count is counted by its length, so one full page proves nothing.
    const mayGoOn = items.length === perPage && item_count === perPage && fresh.length > 0;
    if (number === 1) {
      // The page size may be capped without notice, so `page_count` cannot say where the walk ends.
      promised = Math.ceil(item_count / (items.length || Infinity));
      most = mayGoOn ? MAX_UNCOUNTED_PAGES : promised * 2 + SPARE_PAGES;
      firstKeys = keys.join();
    }
    barren = fresh.length === 0 ? barren + 1 : 0;
    repeats = barren > 0 && page_count > 1 && keys.join() === firstKeys ? repeats + 1 : 0;
    if (item_count > MAX_ITEMS || (repeats === MAX_BARREN_PAGES && items.length > 0)) break;
    counts.add(item_count);
    yield { ...page, items: fresh };
    if (counts.size === 1 && seen.size >= item_count && !mayGoOn) return true;
    if (items.length === 0) return false;
    if (repeats === 0 && (barren >= MAX_BARREN_PAGES || (barren > 0 && number >= page_count))) return false;
  }
  throw new Failure('listing_broken', {});
}

/** It changes with how the mucua is coping. */
function pagesAtOnce({ link, scope }: Api): () => number {
  return () => (scope.isBackground ? 1 : link.transport.traffic.width);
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
  for await (const { items } of pagesOf(
    fetch,
    (item) => JSON.stringify(item),
    LISTING_PAGE_SIZE,
    pagesAtOnce(api),
  ))
    all.push(...items);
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
    for (const pages = pagesOf(fetch, ({ smid }) => smid, perPage, pagesAtOnce(client.api)); ;) {
      const step = await pages.next();
      if (step.done && step.value) return { isComplete: true };
      if (step.done) break;
      const { items, item_count } = step.value;
      const fresh = items.filter(({ smid }) => addIfNew(given, smid));
      if (fresh.length > 0 || (pass === 1 && counts.size === 0)) yield { items: fresh, item_count };
      counts.add(item_count);
    }
    // An order that varies between requests shows some items twice and others on a later pass.
    if (counts.size === 1 && counts.has(given.size)) return { isComplete: true };
  }
  return { isComplete: false };
}
