import { holdsAll, searchForm, searchFormOf, termsOf } from '../../domain/match.js';
import type { Saber } from '../../domain/saber.js';
import { fitsFilters, lacks, type SearchQuery, type YearRange, yearsIn } from '../../domain/search.js';
import { storedWords } from '../../engine/catalog/texts.js';
import type { Connection } from '../../engine/connection.js';
import type { RowSummary } from '../../store/catalog-row.js';

export type Summary = Omit<RowSummary, 'sum'>;

/** Every filter but the words and `missing`, which need the whole record. */
export function summaryFilter(query: Partial<SearchQuery>): (item: Summary) => boolean {
  const { year, visibility, status, copy } = query;
  const [author, place] = [termsOf(query.author), termsOf(query.place)];
  const [since, until] = [Date.parse(query.since ?? ''), Date.parse(query.until ?? '')];
  return (item) =>
    fitsFilters(item, query) &&
    (author.length === 0 || holdsAll(searchForm(item.author ?? ''), author)) &&
    (place.length === 0 || holdsAll(searchForm(`${item.location ?? ''} ${item.mocambo ?? ''}`), place)) &&
    (!year || isInYears(item.date, year)) &&
    (!visibility || item.is_public === (visibility === 'public')) &&
    (!status || (item.status === 'published') === (status === 'published')) &&
    (!copy || item.is_local === (copy === 'local')) &&
    (!query.since || Date.parse(item.created ?? '') >= since) &&
    (!query.until || Date.parse(item.created ?? '') < until);
}

/** Every filter, and the words. An artigo's text counts once it has been fetched. */
export function itemFilter(connection: Connection, query: Partial<SearchQuery>): (item: Saber) => boolean {
  const fits = summaryFilter(query);
  const terms = query.isQuick ? [] : termsOf(query.keywords);
  return (item) =>
    fits(item) &&
    (query.missing ?? []).every((field) => lacks(item, field)) &&
    (terms.length === 0 ||
      holdsAll(`${searchFormOf(item)} ${searchForm(storedWords(connection, item))}`, terms));
}

/** A decade written as `198-` counts when all of it is in the range. */
function isInYears(date: string | null, [first, last]: YearRange): boolean {
  const decade = Number(/(?<!\d)([12]\d\d)[-?x]/i.exec(date ?? '')?.[1]) * 10;
  return (
    yearsIn(date).some((year) => year >= first && year <= last) || (decade >= first && decade + 9 <= last)
  );
}
