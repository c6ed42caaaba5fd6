import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { recoverable } from '../../../domain/failure.js';
import { type Saber, saberJson } from '../../../domain/saber.js';
import { DEFAULT_PER_PAGE, type SearchQuery } from '../../../domain/search.js';
import type { Connection } from '../../../engine/connection.js';
import { foundIn, searchPage } from '../../../features/search/search.js';
import { searchAll } from '../../../features/search/search-all.js';
import type { Column } from '../../../present/columns.js';
import { titleOf } from '../../../present/items/saber.js';
import { safeLine } from '../../../present/safe.js';
import { foundText } from '../../../present/search/found.js';
import { awaitMucua } from '../../events.js';
import type { Invocation } from '../../invocation.js';
import type { Listing, ListStream } from '../../printer.js';
import { nearMisses, queryFrom, warnOfUnread } from '../../search-query.js';
import type { SEARCH_OPTIONS } from './definitions.js';

const ARTIGOS_SHOWN = 5;

type Searching = Invocation<typeof SEARCH_OPTIONS>;

interface Printed {
  item_count: number;
  suggestions: string[];
  /** The link brought all that was needed, so the blog may be searched too. */
  hasRoom: boolean;
  mayLackItems?: boolean;
}

export async function search(invocation: Searching): Promise<ExitCode> {
  const { options, args, output, t } = invocation;
  const { page, quick: isQuick } = options;
  const perPage = options.perPage === 0 ? 1 : options.perPage;
  const connection = await invocation.connection();
  const query = { ...(await queryFrom(connection, options, args.join(' '))), page, perPage, isQuick };
  if (options.dublinCore) query.visibility ??= 'public';
  const isList = options.all ?? (!(page ?? perPage) && (output.format === 'pipe' || options.dublinCore));
  const printed = await (isList ? printAll : printPage)(invocation, connection, query);

  const inBlog = printed.hasRoom ? await showArtigos(invocation, connection, query, printed.item_count) : 0;
  if (inBlog === 0 && printed.item_count === 0) {
    const suggestions =
      printed.suggestions.length > 0 || !printed.hasRoom
        ? printed.suggestions
        : await nearMisses(connection, { ...query, kind: 'artigo' });
    if (suggestions.length > 0)
      output.note(t('search.did_you_mean', { words: safeLine(suggestions.join(', ')) }));
  }
  return isList && printed.mayLackItems ? EXIT.partial : EXIT.done;
}

export async function printPage(
  invocation: Searching,
  connection: Connection,
  query: SearchQuery,
): Promise<Printed> {
  const { output, settings, t } = invocation;
  const { page = 1, perPage = settings.perPage ?? DEFAULT_PER_PAGE } = query;
  const { items, item_count, page_count, source, isComplete, unread, ignoredFilter, mayLackItems } =
    await awaitMucua(
      connection,
      searchPage(connection, { ...query, perPage }, { mustBeLive: output.format === 'pipe' }),
    );
  warnOfUnread(invocation, unread, !isComplete);
  if (ignoredFilter) output.warn({ kind: 'search_ignored_filter' });
  if (mayLackItems) output.warn({ kind: 'search_incomplete' });

  const suggestions = item_count === 0 && isComplete ? await nearMisses(connection, query) : [];
  const isPastTheEnd = item_count > 0 && page > page_count;
  const empty = isPastTheEnd ? t('search.past_the_end', { page, pages: page_count }) : undefined;
  const list = await printerOf(invocation, connection, query, empty);
  await list.add(items);
  await list.end((items) => ({
    items,
    item_count,
    page_count,
    source,
    suggestions,
    is_complete: isComplete,
  }));

  const position = t('search.position', { count: item_count, page, pages: page_count });
  const more = page < page_count ? ` ${t('search.more', { next: page + 1 })}` : '';
  if (items.length > 0 && output.format === 'terminal') output.note(output.errorStyle.dim(position + more));
  // One page in a pipe must not pass for the whole result, even with --quiet.
  else if (items.length > 0 && output.format === 'pipe' && page_count > 1) output.say(position + more);
  return { item_count, suggestions, hasRoom: isComplete && !unread };
}

async function printAll(invocation: Searching, connection: Connection, query: SearchQuery): Promise<Printed> {
  const { output } = invocation;
  const list = await printerOf(invocation, connection, query);
  const { item_count, source, isComplete } = await searchAll(connection, query, async (items) => {
    await list.add(items);
    return !output.isClosed;
  });
  if (!isComplete) output.warn({ kind: 'search_incomplete' });
  const is_complete = !query.isQuick;
  const suggestions = item_count === 0 && is_complete ? await nearMisses(connection, query) : [];
  const page_count = Math.min(1, item_count);
  await list.end((items) => ({ items, item_count, page_count, source, suggestions, is_complete }));
  return { item_count, suggestions, hasRoom: is_complete, mayLackItems: !isComplete };
}

/**
 * People seldom remember whether it was a midia or an artigo, so a terminal also gets the blog's matches. A script
 * gets one kind, and hears of the blog only when it got nothing. Resolves to the blog's count.
 */
async function showArtigos(
  invocation: Searching,
  connection: Connection,
  query: SearchQuery,
  midias: number,
): Promise<number> {
  const { options, output, t } = invocation;
  const isTable = output.format === 'terminal' && !options.csv && !options.dublinCore;
  const isOpenToBlog =
    query.kind === 'midia' && !query.type && query.keywords?.trim() && (query.page ?? 1) === 1;
  if (!isOpenToBlog || (!isTable && midias > 0)) return 0;
  const blog: SearchQuery = { ...query, kind: 'artigo', perPage: ARTIGOS_SHOWN };
  const found = await searchPage(connection, blog).catch((error: unknown) => void recoverable(error));
  if (!found?.item_count) return 0;
  if (!isTable) output.warn({ kind: 'search_in_blog', count: found.item_count });
  else {
    await output.lines(['', output.style.bold(t('search.in_blog', { count: found.item_count }))]);
    await output.list({ ...listingOf(invocation, connection, blog), rows: found.items });
    if (found.page_count > 1) output.note(output.errorStyle.dim(t('search.more_in_blog')));
  }
  return found.item_count;
}

async function printerOf(
  invocation: Searching,
  connection: Connection,
  query: SearchQuery,
  empty?: string,
): Promise<ListStream<Saber>> {
  const { options, output, t } = invocation;
  if (options.csv ?? options.dublinCore)
    return (await import('./exports.js')).exportPrinter(
      invocation,
      connection,
      options.csv ? 'csv' : 'dublin_core',
    );
  return output.stream({
    ...listingOf(invocation, connection, query),
    empty: empty ?? t(`search.none.${query.kind}`),
  });
}

function listingOf({ words }: Invocation, connection: Connection, { keywords }: SearchQuery): Listing<Saber> {
  const { t, format } = words;
  const found: Column<Saber> = {
    header: t('search.found_in'),
    value: (item) => foundText(foundIn(connection, item, keywords), words),
    flexible: true,
  };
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
      ...(keywords?.trim() ? [found] : []),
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
  };
}
