import { type Saber, saberJson } from '../../../domain/saber.js';
import { DEFAULT_PER_PAGE, hasRecordFilters, type SearchQuery } from '../../../domain/search.js';
import type { Connection } from '../../../engine/connection.js';
import { searchAll, searchPage } from '../../../features/search/search.js';
import { looseMatches } from '../../../features/search/search-catalog.js';
import type { Words } from '../../../present/i18n.js';
import { titleOf } from '../../../present/items/saber.js';
import { safeLine } from '../../../present/safe.js';
import { awaitMucua } from '../../events.js';
import type { Invocation } from '../../invocation.js';
import type { Listing } from '../../printer.js';
import { queryFrom } from '../../search-query.js';
import type { SEARCH_OPTIONS } from './definitions.js';

const MATCHES_OFFERED = 5;

interface Found {
  item_count: number;
  source: 'live' | 'cache';
}

export async function search(invocation: Invocation<typeof SEARCH_OPTIONS>): Promise<void> {
  const { options, args } = invocation;
  const { page } = options;
  const perPage = options.perPage === 0 ? 1 : options.perPage;
  const connection = await invocation.connection();
  const query = { ...(await queryFrom(connection, options, args.join(' '))), page, perPage };
  const { item_count, source } = await (options.all ? printAll : printPage)(invocation, connection, query);
  if (source === 'live') offerLooseMatches(invocation, connection, query, item_count);
}

export async function printPage(
  invocation: Invocation<typeof SEARCH_OPTIONS>,
  connection: Connection,
  query: SearchQuery,
): Promise<Found> {
  const { output, words, settings, t } = invocation;
  const { page = 1, perPage = settings.perPage ?? DEFAULT_PER_PAGE } = query;
  const { items, item_count, page_count, source, ignoredFilter, mayLackItems } = await awaitMucua(
    connection,
    searchPage(connection, { ...query, perPage }),
  );
  if (ignoredFilter) output.warn({ kind: 'search_ignored_filter' });
  if (mayLackItems) output.warn({ kind: 'search_incomplete' });

  const isPastTheEnd = item_count > 0 && page > page_count;
  const empty = isPastTheEnd ? t('search.past_the_end', { page, pages: page_count }) : t('search.none');
  const printSheet = await sheetPrinterIfAsked(invocation, connection);
  const document = (list: unknown): object => ({ items: list, item_count, page_count, source });
  await (printSheet ? printSheet(items) : output.list({ ...listingOf(words), rows: items, empty }, document));
  if (items.length === 0 || output.format === 'json') return { item_count, source };
  const position = t('search.position', { count: item_count, page, pages: page_count });
  const more = page < page_count ? ` ${t('search.more', { next: page + 1 })}` : '';
  if (output.isTerminal) output.note(output.errorStyle.dim(position + more));
  // One page in a pipe must not pass for the whole result, even with --quiet.
  else if (page_count > 1) output.say(position + more);
  return { item_count, source };
}

async function printAll(
  invocation: Invocation<typeof SEARCH_OPTIONS>,
  connection: Connection,
  query: SearchQuery,
): Promise<Found> {
  const { output, words } = invocation;
  const printSheet = await sheetPrinterIfAsked(invocation, connection);
  const list = output.stream(listingOf(words));
  const { item_count, source, isComplete } = await searchAll(connection, query, async (items) => {
    await (printSheet ? printSheet(items) : list.add(items));
    return !output.isClosed;
  });
  if (!isComplete) output.warn({ kind: 'search_incomplete' });
  const rest = { item_count, page_count: Math.min(1, item_count), source };
  await (printSheet ? printSheet([]) : list.end((items) => ({ items, ...rest })));
  return { item_count, source };
}

/** A mucua may match words by their exact case and accents, which the catalogue ignores. */
function offerLooseMatches(
  { output, words, t }: Invocation,
  connection: Connection,
  query: SearchQuery,
  found: number,
): void {
  if (!query.keywords?.trim() || hasRecordFilters(query) || output.isClosed) return;
  const loose = looseMatches(connection, { ...query, perPage: MATCHES_OFFERED }, found);
  if (!loose) return found === 0 ? output.note(t('search.exact_hint')) : undefined;
  const titles = loose.items.map((item) => `\n  ${safeLine(titleOf(item, words))}`);
  output.warn({ kind: 'search_loose', count: loose.item_count, titles: found === 0 ? titles.join('') : '' });
}

async function sheetPrinterIfAsked(
  invocation: Invocation<typeof SEARCH_OPTIONS>,
  connection: Connection,
): Promise<((items: Saber[]) => Promise<void>) | undefined> {
  return invocation.options.csv
    ? (await import('./search-csv.js')).sheetPrinter(invocation, connection)
    : undefined;
}

function listingOf(words: Words): Listing<Saber> {
  const { t, format } = words;
  const title = (item: Saber): string =>
    [
      !item.is_public && `(${t('search.private')})`,
      !item.is_local && `(${t('saber.no_local_copy')})`,
      titleOf(item, words),
    ]
      .filter(Boolean)
      .join(' ');
  return {
    json: saberJson,
    columns: [
      { header: t('field.smid'), value: (item) => item.smid, dim: true },
      { header: t('field.type'), value: (item) => t(`type.${item.type}`) },
      { header: t('field.title'), value: title, flexible: true },
      {
        header: t('field.created'),
        value: (item) => format.date(item.created ?? ''),
        dim: true,
        optional: true,
      },
      {
        header: t('field.tags'),
        value: (item) => item.tags.join(', '),
        dim: true,
        optional: true,
        flexible: true,
      },
    ],
    fields: (item) => [
      item.ref,
      item.type,
      item.title,
      item.created,
      item.tags.join(','),
      item.is_local ? 'local' : 'remote',
    ],
    empty: t('search.none'),
  };
}
