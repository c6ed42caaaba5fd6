import type { Reference } from '../../domain/reference.js';
import type { Place, Saber, SaberKind } from '../../domain/saber.js';
import {
  DEFAULT_PER_PAGE,
  DEFAULT_TAG_COUNT,
  fitsFilters,
  orderOf,
  type Page,
  type SearchQuery,
  type TagCount,
} from '../../domain/search.js';
import { fold, wordsOf } from '../../domain/text.js';
import type { Answer } from '../../store/catalog-answers.js';
import type { Connection } from '../connection.js';
import { type Copy, type Row, withCopy } from './copy.js';

/** Just enough to order a match and find it again, since there may be 200,000 of them. */
export interface Match {
  key: string;
  position: Row['position'];
  length: number;
}

/** In the mucua's own order, which compares titles letter by letter and leaves ties oldest first. */
export function matchesIn(copy: Copy, query: SearchQuery): Match[] {
  const matches: Match[] = [];
  const isByTitle = query.sort === 'title';
  for (const { summary, line, position } of filtered(copy, query)) {
    matches.push({ key: isByTitle ? summary.title : (summary.created ?? ''), position, length: line.length });
  }
  if (isByTitle) matches.reverse();
  const direction = orderOf(query) === 'desc' ? -1 : 1;
  return matches.sort(
    ({ key: first }, { key: second }) => direction * (first < second ? -1 : Number(first > second)),
  );
}

export function itemsAt(copy: Copy, matches: Match[]): Saber[] {
  return matches.map(({ position, length }) => copy.itemAt(position, length));
}

export function copiedPage(connection: Connection, query: SearchQuery): Answer<Page<Saber>> | undefined {
  const { page = 1, perPage = DEFAULT_PER_PAGE } = query;
  return answerFrom(connection, query.kind, (copy) => {
    const matches = matchesIn(copy, query);
    const items = itemsAt(copy, matches.slice((page - 1) * perPage, page * perPage));
    return { items, item_count: matches.length, page_count: Math.ceil(matches.length / perPage) };
  });
}

export function copiedTags(
  connection: Connection,
  kind: SaberKind,
  place: Partial<Place> = {},
  size: number = DEFAULT_TAG_COUNT,
): Answer<TagCount[]> | undefined {
  return answerFrom(connection, kind, (copy) => {
    const counts = new Map<string, number>();
    for (const { summary } of filtered(copy, { kind, ...place })) {
      for (const tag of summary.tags) counts.set(tag, (counts.get(tag) ?? 0) + 1);
    }
    return [...counts]
      .map(([tag, count]) => ({ tag, count }))
      .sort((first, second) => second.count - first.count || (first.tag < second.tag ? -1 : 1))
      .slice(0, size);
  });
}

export function copiedItem(
  connection: Connection,
  kind: SaberKind,
  { id }: Reference,
): Answer<Saber> | undefined {
  return answerFrom(connection, kind, (copy) => {
    for (const { summary, line } of copy.rows()) {
      if (summary.smid === id || summary.slug === id) return copy.itemIn(line);
    }
    return undefined;
  });
}

function* filtered(copy: Copy, query: SearchQuery): Generator<Row> {
  for (const row of copy.rows(wordsOf(fold(query.keywords ?? '')))) {
    if (fitsFilters(row.summary, query)) yield row;
  }
}

function answerFrom<T>(
  connection: Connection,
  kind: SaberKind,
  read: (copy: Copy) => T | undefined,
): Answer<T> | undefined {
  return withCopy(connection, kind, (copy) => {
    const value = read(copy);
    return value === undefined ? undefined : { value, copiedAt: copy.header.copiedAt };
  });
}
