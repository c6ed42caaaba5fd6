import { MISSABLE_FIELDS, type SearchQuery } from '../domain/search.js';
import { chosen } from '../domain/text.js';
import type { Connection } from '../engine/connection.js';
import { placeFilter } from '../engine/places.js';
import type { OptionsOf } from './definition.js';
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
    since: options.since,
    sort: options.sort,
    order: options.order,
    ...(await placeFilter(connection, connection.choices)),
  };
}
