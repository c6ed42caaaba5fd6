import type { Reference } from '../../domain/reference.js';
import type { Place, Saber, SaberKind } from '../../domain/saber.js';
import {
  DEFAULT_PER_PAGE,
  DEFAULT_TAG_COUNT,
  fitsFilters,
  fitsRecordFilters,
  hasRecordFilters,
  orderOf,
  type Page,
  type SearchQuery,
  type TagCount,
} from '../../domain/search.js';
import { fold, wordsOf } from '../../domain/text.js';
import { type Catalog, type CatalogRow, unlessDamaged, withCatalog } from '../../engine/catalog/catalog.js';
import type { Connection } from '../../engine/connection.js';
import type { Answer } from '../../store/small-files.js';

/** Just enough to order a match and find it again, since there may be 200,000 of them. */
export interface Match {
  key: string;
  position: CatalogRow['position'];
  length: number;
}

/** In the mucua's own order, which compares titles letter by letter and leaves ties oldest first. */
export function matchesIn(catalog: Catalog, query: SearchQuery): Match[] {
  const matches: Match[] = [];
  const isByTitle = query.sort === 'title';
  for (const { summary, line, position } of filtered(catalog, query)) {
    matches.push({ key: isByTitle ? summary.title : (summary.created ?? ''), position, length: line.length });
  }
  if (isByTitle) matches.reverse();
  const direction = orderOf(query) === 'desc' ? -1 : 1;
  return matches.sort(
    ({ key: first }, { key: second }) => direction * (first < second ? -1 : Number(first > second)),
  );
}

export function itemsAt(catalog: Catalog, matches: Match[]): Saber[] {
  return matches.map(({ position, length }) => catalog.itemAt(position, length));
}

export function catalogPage(connection: Connection, query: SearchQuery): Answer<Page<Saber>> | undefined {
  const { page = 1, perPage = DEFAULT_PER_PAGE } = query;
  return answerFrom(connection, query.kind, (catalog) => {
    const matches = matchesIn(catalog, query);
    const items = itemsAt(catalog, matches.slice((page - 1) * perPage, page * perPage));
    return { items, item_count: matches.length, page_count: Math.ceil(matches.length / perPage) };
  });
}

/** A mucua may match only the exact case and accents. Gives the catalogue's matches, if it has more than `found`. */
export function looseMatches(
  connection: Connection,
  query: SearchQuery,
  found: number,
): Page<Saber> | undefined {
  const page = unlessDamaged(() => catalogPage(connection, { ...query, page: 1 }))?.value;
  return page && page.item_count > found ? page : undefined;
}

export function catalogTags(
  connection: Connection,
  kind: SaberKind,
  place: Partial<Place> = {},
  size: number = DEFAULT_TAG_COUNT,
): Answer<TagCount[]> | undefined {
  return answerFrom(connection, kind, (catalog) => {
    const counts = new Map<string, number>();
    for (const { summary } of filtered(catalog, { kind, ...place })) {
      for (const tag of summary.tags) counts.set(tag, (counts.get(tag) ?? 0) + 1);
    }
    return [...counts]
      .map(([tag, count]) => ({ tag, count }))
      .sort((first, second) => second.count - first.count || (first.tag < second.tag ? -1 : 1))
      .slice(0, size);
  });
}

export function catalogItem(
  connection: Connection,
  kind: SaberKind,
  { id }: Reference,
): Answer<Saber> | undefined {
  return answerFrom(connection, kind, (catalog) => {
    for (const { summary, line } of catalog.rows()) {
      if (summary.smid === id || summary.slug === id) return catalog.itemIn(line);
    }
    return undefined;
  });
}

function* filtered(catalog: Catalog, query: SearchQuery): Generator<CatalogRow> {
  const needsRecord = hasRecordFilters(query);
  for (const row of catalog.rows(wordsOf(fold(query.keywords ?? '')))) {
    if (!fitsFilters(row.summary, query)) continue;
    if (!needsRecord || fitsRecordFilters(catalog.itemIn(row.line), query)) yield row;
  }
}

function answerFrom<T>(
  connection: Connection,
  kind: SaberKind,
  read: (catalog: Catalog) => T | undefined,
): Answer<T> | undefined {
  return withCatalog(connection, kind, (catalog) => {
    const value = read(catalog);
    return value === undefined ? undefined : { value, copiedAt: catalog.header.copiedAt };
  });
}
