import type { Place, SaberKind } from '../../domain/saber.js';
import {
  type CountedField,
  DEFAULT_TAG_COUNT,
  type SearchQuery,
  type TagCount,
  yearsIn,
} from '../../domain/search.js';
import { liveOrOffline } from '../../engine/catalog/offline.js';
import { refreshCatalog, type Unread } from '../../engine/catalog/refresh.js';
import { Failure } from '../../domain/failure.js';
import type { Connection } from '../../engine/connection.js';
import type { Answer } from '../../store/small-files.js';
import type { Summary } from './filters.js';
import { answerFrom, entriesFor } from './search-catalog.js';

export interface Count {
  /** `null` for the items that have none. */
  value: string | null;
  count: number;
}

export interface Stats {
  total: number;
  by: Partial<Record<CountedField, Count[]>>;
  unread?: Unread;
}

const VALUES: Record<CountedField, (item: Summary) => string | null | undefined | string[]> = {
  type: ({ type }) => type,
  year: ({ date }) => yearsIn(date)[0]?.toString(),
  added: ({ created }) => created?.slice(0, 4),
  author: ({ author }) => author,
  tag: ({ tags }) => tags,
  mocambo: ({ mocambo }) => mocambo,
  rights: ({ rights }) => rights,
  visibility: ({ is_public }) => (is_public ? 'public' : 'private'),
  copy: ({ is_local }) => (is_local ? 'local' : 'remote'),
};

/** Counts a search's matches by each of `fields`. Like a page, it may rest on a recent pass. */
export function countItems(
  connection: Connection,
  query: SearchQuery,
  fields: readonly CountedField[],
): Promise<Stats> {
  const stored = (): Answer<Stats> | undefined => catalogStats(connection, query, fields);
  async function live(): Promise<Stats> {
    const withTexts = Boolean(query.keywords);
    const { unread } = await refreshCatalog(connection, query.kind, { hurry: 'if_stored', withTexts });
    const answer = stored();
    if (!answer) throw new Failure('catalog_withdrawn', {});
    return { ...answer.value, unread };
  }
  return liveOrOffline(connection, live, stored, 'no_catalog');
}

/** With no request. Years come newest first, other values most used first, and `null` last. */
export function catalogStats(
  connection: Connection,
  query: SearchQuery,
  fields: readonly CountedField[],
): Answer<Stats> | undefined {
  return answerFrom(connection, query.kind, (catalog) => {
    const tallies = fields.map((field) => ({ field, tally: new Map<string, number>() }));
    let total = 0;
    for (const { summary } of entriesFor(connection, catalog, query)) {
      total++;
      for (const { field, tally } of tallies) {
        const values = VALUES[field](summary) ?? '';
        if (typeof values === 'string') addOne(tally, values);
        else
          for (const value of values.length > 0
            ? values.filter((tag, at) => values.indexOf(tag) === at)
            : [''])
            addOne(tally, value);
      }
    }
    return {
      total,
      by: Object.fromEntries(tallies.map(({ field, tally }) => [field, countsOf(field, tally)])),
    };
  });
}

function addOne(tally: Map<string, number>, value: string): void {
  tally.set(value, (tally.get(value) ?? 0) + 1);
}

/** Spellings that differ only in case are one value, under the commonest. Accents keep `avô` and `avó` apart. */
function countsOf(field: CountedField, tally: Map<string, number>): Count[] {
  const merged = new Map<string, Count>();
  for (const [spelling, count] of [...tally].sort(([, first], [, second]) => second - first)) {
    const value = spelling.trim().normalize('NFC');
    const same = merged.get(value.toLowerCase());
    if (same) same.count += count;
    else merged.set(value.toLowerCase(), { value: value || null, count });
  }
  const isYear = field === 'year' || field === 'added';
  return [...merged.values()].sort(
    (first, second) =>
      Number(first.value === null) - Number(second.value === null) ||
      (isYear ? Number(second.value) - Number(first.value) : second.count - first.count) ||
      (String(first.value) < String(second.value) ? -1 : 1),
  );
}

/** The mucua's own count, which is one small request. */
export function topTags(
  connection: Connection,
  kind: SaberKind,
  place?: Partial<Place>,
  size = DEFAULT_TAG_COUNT,
): Promise<TagCount[]> {
  return liveOrOffline(
    connection,
    () => connection.client.saberes.topTags(kind, place, size),
    () => catalogTags(connection, kind, place, size),
    'no_catalog',
  );
}

export function catalogTags(
  connection: Connection,
  kind: SaberKind,
  place: Partial<Place> | undefined,
  size: number,
): Answer<TagCount[]> | undefined {
  const answer = catalogStats(connection, { kind, ...place }, ['tag']);
  const tags =
    answer?.value.by.tag?.flatMap(({ value, count }) => (value ? { tag: value, count } : [])) ?? [];
  return answer && { ...answer, value: tags.slice(0, size) };
}
