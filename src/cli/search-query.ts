import { MISSABLE_FIELDS, type SearchQuery } from '../domain/search.js';
import { chosen } from '../domain/text.js';
import type { Unread } from '../engine/catalog/refresh.js';
import type { Connection } from '../engine/connection.js';
import { placeFilter } from '../engine/places.js';
import type { OptionsOf } from './definition.js';
import type { Invocation } from './invocation.js';
import type { FILTER_OPTIONS } from './search-flags.js';

/** The search that `FILTER_OPTIONS`, `--galaxia` and `--mucua` describe. */
export async function queryFrom(
  connection: Connection,
  options: OptionsOf<typeof FILTER_OPTIONS>,
  keywords?: string,
): Promise<SearchQuery> {
  return {
    kind: options.blog ? 'artigo' : 'midia',
    keywords,
    type: options.type,
    tags: (options.tag ?? []).flatMap((tags) => tags.split(',').flatMap((tag) => tag.trim() || [])),
    creator: options.creator,
    author: options.author,
    missing: options.missing
      ?.flatMap((fields) => fields.split(','))
      .map((field) => chosen('--missing', field.trim(), MISSABLE_FIELDS)),
    visibility: options.visibility,
    status: options.status,
    copy: options.copy,
    year: options.year,
    place: options.place,
    since: options.since,
    until: options.until,
    sort: options.sort,
    order: options.order,
    ...(await placeFilter(connection, connection.choices)),
  };
}

/** Says what a slow link left unsearched, and what searching it would cost. */
export function warnOfUnread(
  { output, words }: Invocation,
  unread: Unread | undefined,
  isMucuaOnly = false,
): void {
  if (!unread) return;
  const { count, bytes, fullPassAt } = unread;
  const cost = { records: count, size: words.format.bytes(bytes) };
  if (isMucuaOnly) output.warn({ kind: 'search_partial', ...cost });
  else if (fullPassAt) output.warn({ kind: 'catalog_old', fullPassAt, ...cost });
  else output.warn({ kind: 'search_texts_unread' });
}

export async function nearMisses(connection: Connection, query: SearchQuery): Promise<string[]> {
  return query.keywords
    ? (await import('../features/search/suggest.js')).suggestionsFor(connection, query)
    : [];
}
