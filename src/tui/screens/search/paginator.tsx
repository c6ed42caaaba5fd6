import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { orderOf, paginatorPages } from '../../../domain/search.js';
import { truncate, widthOf } from '../../../present/columns.js';
import { Busy } from '../../kit/busy.js';
import { useScreen } from '../../kit/context.js';
import type { Screenful } from '../../kit/screenful.js';
import type { Search } from './use-search.js';

interface PaginatorProps {
  search: Search;
  shown: Screenful;
  marked: number;
}

/** The last line of a search: what is on view, and at most three page numbers. */
export function Paginator({ search: { criteria, load }, shown, marked }: PaginatorProps): ReactNode {
  const { t, style, width } = useScreen();
  const { page, perPage, sort = 'created' } = criteria;
  const result = load.value;
  if (!result || result.item_count === 0 || (load.failure && !load.isCurrent)) return null;

  const numbers = paginatorPages(page, result.page_count).map((each) =>
    each === page ? style.accent(style.bold(`[${each}]`)) : ` ${each} `,
  );
  const pages = `${page > 1 ? '‹' : ' '}${numbers.join('')}${page < result.page_count ? '›' : ' '}`;
  const before = (page - 1) * perPage;
  const range = {
    first: before + shown.start + 1,
    last: before + Math.min(result.items.length, shown.start + shown.size),
  };
  const summary = [
    result.items.length > 0 && t('search.range', { ...range, count: result.item_count }),
    marked > 0 && t('search.marked', { count: marked }),
    result.ignoredFilter && t('search.filtered_here'),
    load.failure && t('search.not_updated'),
    t(`sort.${sort}.${orderOf(criteria)}`).toLowerCase(),
  ].filter(Boolean);

  return (
    <Box height={1} flexShrink={0} justifyContent="space-between">
      {load.isLoading ? (
        <Busy label={t('search.searching')} />
      ) : (
        <Text>{`  ${style.dim(truncate(summary.join(' · '), width - widthOf(pages) - 4))}`}</Text>
      )}
      {result.page_count > 1 && <Text>{pages}</Text>}
    </Box>
  );
}
