import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { orderOf, paginatorPages } from '../../../domain/search.js';
import { truncate, widthOf } from '../../../present/columns.js';
import { Busy } from '../../kit/busy.js';
import { useScreen } from '../../kit/context.js';
import { Lines } from '../../kit/lines.js';
import { screenfulOf } from '../../kit/screenful.js';
import type { Search } from './use-search.js';

/** The line under a search's `rows`: what is on view, and at most three page numbers. A page is a screenful. */
export function Paginator({
  search,
  rows,
  width,
}: {
  search: Search;
  rows: number;
  width: number;
}): ReactNode {
  const { t, style } = useScreen();
  const { criteria, load, cursor, length } = search;
  const { page, perPage, sort = 'created' } = criteria;
  const result = load.value;
  if (!result || result.item_count === 0 || (load.failure && !load.isCurrent)) return <Lines lines={['']} />;

  const shown = screenfulOf(cursor.index, length, rows);
  const screenfulsIn = (items: number): number =>
    Math.floor(items / perPage) * Math.ceil(perPage / rows) + Math.ceil((items % perPage) / rows);
  const before = (page - 1) * perPage;
  const [current, count] = [screenfulsIn(before) + shown.number, screenfulsIn(result.item_count)];
  const numbers = paginatorPages(current, count).map((each) =>
    each === current ? style.accent(style.bold(`[${each}]`)) : ` ${each} `,
  );
  const pages =
    count > 1 ? `${current > 1 ? '‹' : ' '}${numbers.join('')}${current < count ? '›' : ' '}` : '';
  const range = {
    first: before + shown.start + 1,
    last: before + Math.min(length, shown.start + shown.size),
  };
  const facts = [
    length > 0 && t('search.range', { ...range, count: result.item_count }),
    result.isLoose && t('search.from_copy'),
    result.moreOffline && t('search.more_offline', { more: result.moreOffline }),
    result.ignoredFilter && t('search.filtered_here'),
    load.failure && t('search.not_updated'),
    !criteria.only && t(`sort.${sort}.${orderOf(criteria)}`).toLowerCase(),
  ];
  const summary = truncate(facts.filter(Boolean).join(' · '), width - widthOf(pages) - 4);
  const rule = '─'.repeat(Math.max(0, width - widthOf(summary + pages) - 4));

  return (
    <Box height={1} width={width} flexShrink={0} justifyContent="space-between">
      {load.isLoading ? (
        <Busy label={search.progress ?? t('search.searching')} />
      ) : (
        <Text>{style.dim(`─ ${summary} ${rule}`)}</Text>
      )}
      <Text>{pages}</Text>
    </Box>
  );
}
