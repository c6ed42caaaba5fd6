import { MEDIA_TYPES } from '../domain/saber.js';
import { type SearchQuery, SORT_FIELDS, SORT_ORDERS } from '../domain/search.js';
import type { Connection } from '../usecases/core/connection.js';
import { placeFilter } from '../usecases/core/places.js';
import type { Flags } from './flags.js';

/** The search that `FILTER_OPTIONS`, `--galaxia` and `--mucua` describe. */
export async function queryFrom(
  connection: Connection,
  flags: Flags,
  keywords?: string,
): Promise<SearchQuery> {
  return {
    kind: flags.has('blog') ? 'artigo' : 'midia',
    keywords,
    type: flags.choice('type', MEDIA_TYPES),
    tags: flags.list('tag').flatMap((tags) => tags.split(',').flatMap((tag) => tag.trim() || [])),
    creator: flags.text('creator'),
    sort: flags.choice('sort', SORT_FIELDS),
    order: flags.choice('order', SORT_ORDERS),
    ...(await placeFilter(connection, connection.choices)),
  };
}
