/** Searching the catalogue, with no request. */
import { holdsAll, searchForm, termsOf } from '../../domain/match.js';
import type { Reference } from '../../domain/reference.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import {
  DEFAULT_PER_PAGE,
  lacks,
  orderOf,
  type Page,
  type SearchQuery,
  yearsIn,
} from '../../domain/search.js';
import { type Catalog, type CatalogEntry, withCatalog } from '../../engine/catalog/catalog.js';
import { storedWords } from '../../engine/catalog/texts.js';
import type { Connection } from '../../engine/connection.js';
import type { Answer } from '../../store/small-files.js';
import { type Summary, summaryFilter } from './filters.js';

/** Just enough to order a match and find it again, since there may be 200,000 of them. */
type Match = Pick<CatalogEntry, 'position' | 'length'> & { key: string };

/** The search form of each artigo's text, by the sum of its record, so that typing reads no file twice. */
const textForms = new WeakMap<Connection['memory'], Map<string, string>>();

/** The entries that fit the filters and hold the words. */
export function* entriesFor(
  connection: Connection,
  catalog: Catalog,
  query: SearchQuery,
): Generator<CatalogEntry> {
  const terms = termsOf(query.keywords);
  const fits = summaryFilter(query);
  const { missing = [] } = query;
  const hasTexts = catalog.kind === 'artigo' && terms.length > 0;
  const holdsWords = (form: string): boolean => holdsAll(form, terms);
  for (const entry of catalog.entries(hasTexts || terms.length === 0 ? undefined : holdsWords)) {
    if (!fits(entry.summary) || (hasTexts && !holdsWords(wholeForm(connection, catalog, entry)))) continue;
    if (missing.every((field) => lacks(catalog.itemAt(entry), field))) yield entry;
  }
}

/** An entry's form, with its text if it is an artigo's. */
export function wholeForm(connection: Connection, catalog: Catalog, entry: CatalogEntry): string {
  if (catalog.kind !== 'artigo') return entry.form;
  const forms = textForms.get(connection.memory) ?? new Map<string, string>();
  const key = `${entry.summary.smid} ${entry.summary.sum}`;
  const text = forms.get(key) || searchForm(storedWords(connection, catalog.itemAt(entry)));
  textForms.set(connection.memory, forms.set(key, text));
  return `${entry.form} ${text}`;
}

/** In the mucua's own order, which compares titles letter by letter and leaves ties oldest first. */
export function matchesIn(connection: Connection, catalog: Catalog, query: SearchQuery): Match[] {
  const keyOf = SORT_KEYS[query.sort ?? 'created'];
  const matches: Match[] = [];
  for (const { summary, position, length } of entriesFor(connection, catalog, query))
    matches.push({ key: keyOf(summary), position, length });
  if (query.sort === 'title') matches.reverse();
  const direction = orderOf(query) === 'desc' ? -1 : 1;
  matches.sort(
    ({ key: first }, { key: second }) => direction * (first < second ? -1 : Number(first > second)),
  );
  // What has no date comes last, in either direction.
  return query.sort === 'date'
    ? matches.sort((first, second) => Number(!first.key) - Number(!second.key))
    : matches;
}

const SORT_KEYS: Record<NonNullable<SearchQuery['sort']>, (item: Summary) => string> = {
  title: ({ title }) => title,
  created: ({ created }) => created ?? '',
  date: ({ date }) => /^\d{4}-\d\d(-\d\d)?(?!\d)/.exec(date ?? '')?.[0] ?? String(yearsIn(date)[0] ?? ''),
};

/** `newer` are records that the mucua has just given. They count in the place of the stored ones. */
export function catalogPage(
  connection: Connection,
  query: SearchQuery,
  newer: Saber[] = [],
): Answer<Page<Saber>> | undefined {
  const { page = 1, perPage = DEFAULT_PER_PAGE } = query;
  return answerFrom(connection, query.kind, (catalog) => {
    catalog.overlay(newer);
    const matches = matchesIn(connection, catalog, query);
    const items = matches.slice((page - 1) * perPage, page * perPage).map((match) => catalog.itemAt(match));
    return { items, item_count: matches.length, page_count: Math.ceil(matches.length / perPage) };
  });
}

export function catalogItem(
  connection: Connection,
  kind: SaberKind,
  { id }: Reference,
): Answer<Saber> | undefined {
  return answerFrom(connection, kind, (catalog) => {
    for (const entry of catalog.entries())
      if (entry.summary.smid === id || entry.summary.slug === id) return catalog.itemAt(entry);
    return undefined;
  });
}

export function answerFrom<T>(
  connection: Connection,
  kind: SaberKind,
  read: (catalog: Catalog) => T | undefined,
): Answer<T> | undefined {
  return withCatalog(connection, kind, (catalog) => {
    const value = read(catalog);
    return value === undefined ? undefined : { value, copiedAt: catalog.header.copiedAt };
  });
}
