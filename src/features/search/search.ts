/** One page of a search: the mucua's own answer, merged with the catalogue's. `select.ts` gives whole lists. */
import { Failure } from '../../domain/failure.js';
import { type Found, searchedTexts, termsOf, whereFound } from '../../domain/match.js';
import type { Saber } from '../../domain/saber.js';
import {
  DEFAULT_PER_PAGE,
  fitsFilters,
  isBeyondMucua,
  needsRecords,
  type Page,
  type SearchQuery,
} from '../../domain/search.js';
import { memberOf, unlessDamaged } from '../../engine/catalog/catalog.js';
import { liveOrOffline, recentPage, saveRecentPage } from '../../engine/catalog/offline.js';
import { refreshCatalog, type Unread } from '../../engine/catalog/refresh.js';
import { storedWords } from '../../engine/catalog/texts.js';
import type { Connection } from '../../engine/connection.js';
import { storedHeader } from '../../store/catalog-file.js';
import type { Answer } from '../../store/small-files.js';
import { catalogPage } from './search-catalog.js';

export interface SearchResult extends Page<Saber> {
  source: 'live' | 'cache';
  /** When the catalogue was copied, if the result comes from it alone. */
  copiedAt?: string;
  /** False when only the mucua's own search was asked, and it may have missed a match. */
  isComplete: boolean;
  unread?: Unread;
  /** The mucua ignored a filter. What contradicts it was left out, so the counts are too high. */
  ignoredFilter?: boolean;
  /** The listing changed while it was read, so a match may be missing. */
  mayLackItems?: boolean;
}

export interface PageOptions {
  /** The caller keeps the catalogue in the background, so the page waits for it only if it must. */
  isKeptElsewhere?: boolean;
  /** In an outage, fail rather than answer from the catalogue. */
  mustBeLive?: boolean;
}

export function searchPage(
  connection: Connection,
  query: SearchQuery,
  { isKeptElsewhere, mustBeLive }: PageOptions = {},
): Promise<SearchResult> {
  const live = (): Promise<SearchResult> =>
    needsRecords(query) ? mergedPage(connection, query, isKeptElsewhere) : mucuasPage(connection, query);
  const copied = (): Answer<SearchResult> | undefined => {
    if (mustBeLive && !connection.choices.offline) return undefined;
    const whole = catalogPage(connection, query);
    const answer = whole ?? recentPage(connection, query);
    return answer && { ...answer, value: resultOf(answer, Boolean(whole) || !needsRecords(query)) };
  };
  return liveOrOffline(connection, live, copied, 'no_catalog');
}

/** What is already known for this search, with no request: the catalogue's page, or a newer one of the mucua's. */
export function knownPage(connection: Connection, query: SearchQuery): SearchResult | undefined {
  const recent = recentPage(connection, query);
  const copied = unlessDamaged(() => {
    const copiedAt = storedHeader(connection.folders, query.kind)?.copiedAt ?? '';
    const prefersRecent = recent && recent.copiedAt >= copiedAt && !needsRecords(query);
    return prefersRecent ? undefined : catalogPage(connection, query);
  });
  const answer = copied ?? recent;
  return answer && resultOf(answer, Boolean(copied) || !needsRecords(query));
}

/** Where an item holds the words. */
export function foundIn(
  connection: Connection,
  item: Saber,
  keywords: string | undefined,
): Found | undefined {
  return whereFound(searchedTexts(item, storedWords(connection, item)), termsOf(keywords));
}

function resultOf({ value, copiedAt }: Answer<Page<Saber>>, isComplete: boolean): SearchResult {
  return { ...value, source: 'cache', copiedAt, isComplete };
}

async function mergedPage(
  connection: Connection,
  query: SearchQuery,
  isKeptElsewhere = false,
): Promise<SearchResult> {
  const isAnswerable = !isBeyondMucua(query);
  const hasOwnCatalog = (): boolean =>
    storedHeader(connection.folders, query.kind)?.member === memberOf(connection);
  const [own, refreshed] = await Promise.all([
    isAnswerable ? mucuasPage(connection, query) : undefined,
    isKeptElsewhere && (isAnswerable || hasOwnCatalog())
      ? undefined
      : refreshCatalog(connection, query.kind, {
          hurry: isAnswerable ? 'always' : 'if_stored',
          withTexts: Boolean(query.keywords),
        }),
  ]);
  const unread = refreshed?.unread;
  const merged = hasOwnCatalog()
    ? unlessDamaged(() => catalogPage(connection, query, own?.items))?.value
    : undefined;
  // A catalogue that is behind may lack matches that the mucua has on its other pages.
  const isBehind = own && merged && (unread ?? !refreshed) && own.item_count > merged.item_count;
  if (merged && !isBehind)
    return {
      ...merged,
      source: 'live',
      isComplete: true,
      unread,
      mayLackItems: refreshed?.isSteady === false,
    };
  if (!own) throw new Failure(hasOwnCatalog() ? 'catalog_damaged' : 'catalog_withdrawn', {});
  return { ...own, unread };
}

async function mucuasPage(connection: Connection, query: SearchQuery): Promise<SearchResult> {
  const member = memberOf(connection);
  const page = await uncappedPage(connection, query);
  const unique = [...new Map(page.items.map((item) => [item.smid, item])).values()];
  const items = unique.filter((item) => fitsFilters(item, query));
  if (memberOf(connection) === member) saveRecentPage(connection, query, { ...page, items });
  const isComplete = !query.isQuick && !needsRecords(query);
  return { ...page, items, source: 'live', isComplete, ignoredFilter: items.length < unique.length };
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
