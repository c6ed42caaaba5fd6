/** Every match of a search. The list is complete and current, or it fails. */
import { Failure } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import { needsRecords, orderOf, type SearchQuery } from '../../domain/search.js';
import { Catalog, memberOf } from '../../engine/catalog/catalog.js';
import { liveOrOffline } from '../../engine/catalog/offline.js';
import { fetchCatalogTexts, fetchTexts } from '../../engine/catalog/texts.js';
import { updateCatalog } from '../../engine/catalog/update.js';
import type { Connection } from '../../engine/connection.js';
import { listAll, LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import type { Answer } from '../../store/small-files.js';
import { itemFilter } from './filters.js';
import { matchesIn } from './search-catalog.js';

export interface SearchEnd {
  item_count: number;
  source: 'live' | 'cache';
  /** False when the listing changed while it was read, so an item may have been missed. */
  isComplete: boolean;
}

/** Answers false to stop the listing. */
type TakePage = (items: Saber[]) => Promise<boolean> | boolean;

class ReaderLeft extends Error {}

/**
 * Hands the matches to `take` as the listing arrives. The catalogue answers only with `--offline`, or in an outage
 * if the list `mayBeOld`: there, an item may still look public, or look like a spare copy.
 */
export async function searchAll(
  connection: Connection,
  query: SearchQuery,
  take: TakePage,
  mayBeOld = false,
): Promise<SearchEnd> {
  let item_count = 0;
  async function give(items: Saber[]): Promise<void> {
    item_count += items.length;
    if (!(await take(items))) throw new ReaderLeft();
  }
  const copied = (): Answer<Catalog> | undefined => {
    // Live and copied items are never mixed in one list.
    const catalog = item_count === 0 && (mayBeOld || connection.choices.offline) && open(connection, query);
    return catalog ? { value: catalog, copiedAt: catalog.header.copiedAt } : undefined;
  };
  let source: SearchEnd['source'] = 'live';
  let isComplete = true;
  try {
    const live = (): Promise<boolean> => giveLive(connection, query, give);
    const result = await liveOrOffline<boolean | Catalog>(connection, live, copied, 'no_catalog');
    if (result instanceof Catalog) source = 'cache';
    isComplete = result instanceof Catalog ? await giveStored(connection, result, query, give) : result;
  } catch (error) {
    if (!(error instanceof ReaderLeft)) throw error;
  }
  return { item_count, source, isComplete };
}

type Give = (items: Saber[]) => Promise<void>;

/** Resolves to whether the listing held still. */
async function giveLive(connection: Connection, query: SearchQuery, give: Give): Promise<boolean> {
  const { kind, type, creator, galaxia_smid, mucua_smid, sort = 'created', isQuick } = query;
  const needsTexts = Boolean(query.keywords?.trim()) && !isQuick;
  if (sort === 'date') {
    // The mucua cannot list in this order, so nothing can be given before the end.
    await updateCatalog(connection, { kinds: [kind], full: true });
    if (needsTexts && kind === 'artigo') await fetchCatalogTexts(connection);
    const catalog = open(connection, query);
    if (!catalog) throw new Failure('catalog_withdrawn', {});
    return giveStored(connection, catalog, query, give);
  }

  const fits = itemFilter(connection, query);
  async function onPage(items: Saber[]): Promise<void> {
    if (needsTexts) await fetchTexts(connection, items);
    await give(items.filter(fits));
  }
  // This is the listing that the catalogue is made of, so it is kept on the way.
  const isWholeListing =
    !(isQuick ?? type ?? creator ?? galaxia_smid ?? mucua_smid) &&
    sort === 'created' &&
    orderOf(query) === 'desc';
  if (isWholeListing && needsRecords(query))
    return (await updateCatalog(connection, { kinds: [kind], full: true, onPage })).isComplete;

  const pages = listAll(
    connection.client,
    isQuick ? query : { ...query, keywords: undefined, tags: undefined },
  );
  for (let step = await pages.next(); ; step = await pages.next()) {
    if (step.done) return step.value.isComplete;
    await onPage(step.value.items);
  }
}

async function giveStored(
  connection: Connection,
  catalog: Catalog,
  query: SearchQuery,
  give: Give,
): Promise<boolean> {
  try {
    const matches = matchesIn(connection, catalog, query);
    for (let start = 0; start < matches.length; start += LISTING_PAGE_SIZE)
      await give(matches.slice(start, start + LISTING_PAGE_SIZE).map((match) => catalog.itemAt(match)));
    return catalog.header.isComplete;
  } finally {
    catalog.close();
  }
}

function open(connection: Connection, { kind }: SearchQuery): Catalog | undefined {
  return Catalog.open(connection.folders, kind, memberOf(connection));
}
