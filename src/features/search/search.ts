import { Failure } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import {
  DEFAULT_PER_PAGE,
  fitsFilters,
  hasRecordFilters,
  type Page,
  type SearchQuery,
} from '../../domain/search.js';
import { Catalog, memberOf, unlessDamaged } from '../../engine/catalog/catalog.js';
import { liveOrOffline, recentPage, saveRecentPage } from '../../engine/catalog/offline.js';
import { updateCatalog } from '../../engine/catalog/update.js';
import type { Connection } from '../../engine/connection.js';
import { listAll, LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import { storedHeader } from '../../store/catalog-file.js';
import type { Answer } from '../../store/small-files.js';
import { catalogPage, itemsAt, matchesIn } from './search-catalog.js';

/** A full listing is used again for this long, so that typing or turning pages does not wait for a new one. */
const FULL_LISTING_VALID_MS = 60_000;
const fullListingTimes = new WeakMap<Connection['memory'], Map<string, number>>();

export interface SearchResult extends Page<Saber> {
  source: 'live' | 'cache';
  /** When the catalogue was copied, if the result comes from it. */
  copiedAt?: string;
  /** The mucua ignored a filter. What contradicts it was left out, so the counts are too high. */
  ignoredFilter: boolean;
  /** The listing changed while it was read, so a match may be missing. */
  mayLackItems?: boolean;
}

export interface SearchEnd {
  item_count: number;
  source: 'live' | 'cache';
  copiedAt?: string;
  /** False when the listing changed while it was read, so an item may have been missed. */
  isComplete: boolean;
}

type TakePage = (items: Saber[]) => Promise<boolean> | boolean;

export function searchPage(connection: Connection, query: SearchQuery): Promise<SearchResult> {
  const copied = (): Answer<SearchResult> | undefined => {
    const answer = catalogPage(connection, query) ?? recentPage(connection, query);
    return answer && { ...answer, value: resultOf(answer) };
  };
  const live = hasRecordFilters(query) ? filteredPage : livePage;
  return liveOrOffline(connection, () => live(connection, query), copied, 'no_catalog');
}

/** What is already known for this search, with no request: a recent page or the catalogue, whichever is newer. */
export function knownPage(connection: Connection, query: SearchQuery): Promise<SearchResult | undefined> {
  const recent = recentPage(connection, query);
  const copied = unlessDamaged(() => {
    const copiedAt = storedHeader(connection.folders, query.kind)?.copiedAt ?? '';
    return recent && recent.copiedAt >= copiedAt ? undefined : catalogPage(connection, query);
  });
  const answer = copied ?? recent;
  return Promise.resolve(answer && resultOf(answer));
}

/**
 * Hands every match to `take`, a page at a time, and stops fetching when it answers false. With `mustBeLive`, an
 * outage is a failure: in the catalogue, an item may still look public.
 */
export async function searchAll(
  connection: Connection,
  query: SearchQuery,
  take: TakePage,
  mustBeLive = false,
): Promise<SearchEnd> {
  const mayCopy = connection.choices.offline === true || !(mustBeLive || query.visibility);
  let hasBegun = false;
  const live = (): Promise<SearchEnd> =>
    (hasRecordFilters(query) ? takeFiltered : takeLive)(connection, query, (items) => {
      hasBegun = true;
      return take(items);
    });
  const copied = (): Answer<Catalog> | undefined => {
    // Live and copied items are never mixed in one list.
    const catalog =
      hasBegun || !mayCopy ? undefined : Catalog.open(connection.folders, query.kind, memberOf(connection));
    return catalog && { value: catalog, copiedAt: catalog.header.copiedAt };
  };
  const result = await liveOrOffline<SearchEnd | Catalog>(connection, live, copied, 'no_catalog');
  return result instanceof Catalog ? takeOffline(result, query, take).finally(() => result.close()) : result;
}

async function takeLive({ client }: Connection, query: SearchQuery, take: TakePage): Promise<SearchEnd> {
  const pages = listAll(client, query);
  for (let item_count = 0; ;) {
    const step = await pages.next();
    if (step.done) return { item_count, source: 'live', ...step.value };
    const items = step.value.items.filter((item) => fitsFilters(item, query));
    item_count += items.length;
    if (!(await take(items))) return { item_count, source: 'live', isComplete: true };
  }
}

/** Only a full listing shows what was edited elsewhere, such as an item that was made private. */
async function takeFiltered(connection: Connection, query: SearchQuery, take: TakePage): Promise<SearchEnd> {
  const { isComplete } = await updateCatalog(connection, { kinds: [query.kind], full: true });
  const catalog = Catalog.open(connection.folders, query.kind, memberOf(connection));
  if (!catalog) throw new Failure('catalog_withdrawn', {});
  const { item_count } = await takeOffline(catalog, query, take).finally(() => catalog.close());
  return { item_count, source: 'live', isComplete };
}

async function filteredPage(connection: Connection, query: SearchQuery): Promise<SearchResult> {
  const ended = fullListingTimes.get(connection.memory) ?? new Map<string, number>();
  const key = JSON.stringify([query.kind, memberOf(connection)]);
  const isRecent = performance.now() - (ended.get(key) ?? -Infinity) < FULL_LISTING_VALID_MS;
  let mayLackItems = false;
  if (!isRecent || !storedHeader(connection.folders, query.kind)) {
    mayLackItems = !(await updateCatalog(connection, { kinds: [query.kind], full: true })).isComplete;
    if (!mayLackItems) fullListingTimes.set(connection.memory, ended.set(key, performance.now()));
  }
  const answer = catalogPage(connection, query);
  if (!answer) throw new Failure('catalog_withdrawn', {});
  return { ...answer.value, source: 'live', ignoredFilter: false, mayLackItems };
}

async function takeOffline(catalog: Catalog, query: SearchQuery, take: TakePage): Promise<SearchEnd> {
  const matches = matchesIn(catalog, query);
  for (let start = 0; start < matches.length; start += LISTING_PAGE_SIZE) {
    if (!(await take(itemsAt(catalog, matches.slice(start, start + LISTING_PAGE_SIZE))))) break;
  }
  const { copiedAt, isComplete } = catalog.header;
  return { item_count: matches.length, source: 'cache', copiedAt, isComplete };
}

function resultOf({ value, copiedAt }: Answer<Page<Saber>>): SearchResult {
  return { ...value, source: 'cache', copiedAt, ignoredFilter: false };
}

async function livePage(connection: Connection, query: SearchQuery): Promise<SearchResult> {
  const member = memberOf(connection);
  const page = await uncappedPage(connection, query);
  const unique = [...new Map(page.items.map((item) => [item.smid, item])).values()];
  const items = unique.filter((item) => fitsFilters(item, query));
  if (memberOf(connection) === member) saveRecentPage(connection, query, { ...page, items });
  return { ...page, items, source: 'live', ignoredFilter: items.length < unique.length };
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
