/** A search's result, as the list, a detail and the gallery move through it. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Saber } from '../../../domain/saber.js';
import type { SearchQuery } from '../../../domain/search.js';
import { unlessDamaged } from '../../../engine/catalog/catalog.js';
import type { Connection } from '../../../engine/connection.js';
import { placeFilter, type PlaceNames } from '../../../engine/places.js';
import { lookUpMany } from '../../../features/search/look-up.js';
import { knownPage, searchPage, type SearchResult } from '../../../features/search/search.js';
import { catalogPage } from '../../../features/search/search-catalog.js';
import { select, type Selected } from '../../../features/search/select.js';
import type { App } from '../../app.js';
import { alreadyLoaded, stillLoaded } from '../../kit/use-load.js';
import type { Visit } from '../../state/navigation.js';

/** Keys typed after a step wait for it this long, and no longer: Esc must work on a dead link. */
const STEP_PATIENCE_MS = 2000;

/** A search as the screen holds it. The places may be slugs, as they come in a web address. */
export type Criteria = Omit<SearchQuery, 'galaxia_smid' | 'mucua_smid'> &
  PlaceNames & {
    page: number;
    perPage: number;
    /** These refs instead of a search, such as the items of an upload. */
    only?: string[];
  };

export type ResultPage = SearchResult & {
  page: number;
  /** Near misses, when nothing was found. */
  suggestions?: string[];
  /** The words, with the first suggestion in the place of its slip. */
  corrected?: string;
  /** How many artigos hold the words that the archive was searched for. */
  inBlog?: number;
};

export async function resultPage(connection: Connection, criteria: Criteria): Promise<ResultPage> {
  const { page, perPage, only } = criteria;
  if (only) {
    const { items } = await lookUpMany(connection, only.slice((page - 1) * perPage, page * perPage));
    const page_count = Math.ceil(only.length / perPage);
    return { items, page, page_count, item_count: only.length, source: 'live', isComplete: true };
  }
  const query = await queryOf(connection, criteria);
  const result = await searchPage(connection, query, { isKeptElsewhere: true });
  if (!query.keywords) return { ...result, page };
  const isOpenToBlog = query.kind === 'midia' && !query.type;
  const blog = isOpenToBlog
    ? unlessDamaged(() => catalogPage(connection, { ...query, kind: 'artigo', perPage: 1 }))
    : undefined;
  const inBlog = blog?.value.item_count;
  if (result.item_count > 0 || inBlog) return { ...result, page, inBlog };
  const { suggestionsFor, withSuggestion } = await import('../../../features/search/suggest.js');
  const suggestions = suggestionsFor(connection, query);
  return {
    ...result,
    page,
    suggestions,
    corrected: suggestions[0] && withSuggestion(query.keywords, suggestions[0]),
  };
}

export async function knownResultPage(
  connection: Connection,
  criteria: Criteria,
): Promise<ResultPage | undefined> {
  const known = !criteria.only && knownPage(connection, await queryOf(connection, criteria));
  return known ? { ...known, page: criteria.page } : undefined;
}

export async function wholeResult(connection: Connection, criteria: Criteria): Promise<Selected> {
  const { page, perPage, ...query } = await queryOf(connection, criteria);
  return select(connection, criteria.only ? { refs: criteria.only } : { queries: [query], mayBeOld: true });
}

export async function queryOf(
  connection: Connection,
  { galaxia, mucua, only, ...query }: Criteria,
): Promise<SearchQuery> {
  return { ...query, ...(await placeFilter(connection, { galaxia, mucua })) };
}

export interface Stop {
  item: Saber;
  /** From 1, in the whole result. */
  position: number;
  total: number;
}

/** The list that the screen on view was opened from. */
export function listBehind({ navigation: { behind } }: App): Visit | undefined {
  return behind?.kept.criteria ? behind : undefined;
}

/**
 * Moves the selection of `list` to the next item that `fits`, turning its pages as needed. Without `from`, the
 * selected item itself may be the one.
 */
export async function walk(
  app: App,
  list: Visit,
  by: 1 | -1,
  from: Saber | undefined,
  fits: (item: Saber) => boolean = () => true,
): Promise<Stop | undefined> {
  const edition = app.edition.get();
  const pageOf = async (criteria: Criteria): Promise<ResultPage> =>
    stillLoaded(list, 'results', edition, criteria) ?? app.busy(resultPage(app.connection, criteria));

  let criteria = list.kept.criteria as Criteria;
  let result = await pageOf(criteria);
  const at = result.items.findIndex(({ smid }) => smid === from?.smid);
  // An item that has left the result has given its row to the next one.
  let row = at >= 0 ? at + by : Number(list.kept.row ?? 0) + Math.min(0, from ? by : 0);
  for (; ; row += by) {
    while (row < 0 || row >= result.items.length) {
      criteria = { ...criteria, page: criteria.page + by };
      if (criteria.page < 1 || criteria.page > result.page_count) return undefined;
      result = await pageOf(criteria);
      row = by > 0 ? 0 : result.items.length - 1;
    }
    const item = result.items[row];
    if (!item || !fits(item)) continue;
    Object.assign(list.kept, { criteria, row });
    list.memory.set('results', alreadyLoaded(result, edition, criteria));
    app.rememberPlace();
    return { item, position: (criteria.page - 1) * criteria.perPage + row + 1, total: result.item_count };
  }
}

/** A key's `walk`. `arrive` is not called once the screen has been left, and the result's end is said. */
export async function step(
  app: App,
  walking: Promise<Stop | undefined>,
  arrive: (stop: Stop) => void,
): Promise<void> {
  const screen = app.navigation.current.get();
  app.keyboard.hold(Promise.race([walking, sleep(STEP_PATIENCE_MS, undefined, { ref: false })]));
  const stop = await walking;
  if (app.navigation.current.get() !== screen) return;
  if (stop) arrive(stop);
  else app.say('plain', app.words.get().t('search.no_more'));
}
