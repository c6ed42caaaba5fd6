import { useEffect, useEffectEvent, useState } from 'react';
import { MEDIA_TYPES, type SaberKind } from '../../../domain/saber.js';
import {
  clampPerPage,
  DEFAULT_PER_PAGE,
  SEARCH_DEBOUNCE_MS,
  searchesWhileTyping,
  type SearchQuery,
} from '../../../domain/search.js';
import { knownPage, searchPage, type SearchResult } from '../../../usecases/catalog/index.js';
import type { Connection } from '../../../usecases/core/connection.js';
import { placeFilter, type PlaceNames } from '../../../usecases/core/places.js';
import { useApp } from '../../kit/context.js';
import { type Cursor, useCursor } from '../../kit/list.js';
import { type Load, useLoad } from '../../kit/use-load.js';
import { useKept } from '../../kit/use-memory.js';
import type { ScreenProps } from '../../routes/route.js';

/** A search as the screen holds it. The places may be slugs, as they come in a web address. */
export type Criteria = Omit<SearchQuery, 'galaxia_smid' | 'mucua_smid'> &
  PlaceNames & { page: number; perPage: number };

export interface Search {
  criteria: Criteria;
  /** What is in the field, which the search follows after a pause. */
  text: string;
  load: Load<SearchResult>;
  cursor: Cursor<SearchResult['items'][number]>;
  type(text: string): void;
  /** Searches at once, from the first page unless `changes` names one. */
  refine(changes: Partial<Criteria>): void;
}

export function useSearch(kind: SaberKind, params: ScreenProps['params']): Search {
  const { settings } = useApp();
  const [criteria, setCriteria] = useKept('criteria', criteriaFrom(kind, params, settings.perPage));
  const [text, setText] = useState(criteria.keywords ?? '');
  const load = useLoad(
    'results',
    async (connection) => searchPage(connection, await queryOf(connection, criteria)),
    {
      request: criteria,
      known: async (connection) => knownPage(connection, await queryOf(connection, criteria)),
    },
  );
  const cursor = useCursor(load.value?.items ?? []);

  function refine(changes: Partial<Criteria>): void {
    const next = { ...criteria, page: 1, ...changes };
    if ('keywords' in changes) setText(changes.keywords ?? '');
    next.keywords = next.keywords?.trim() || undefined;
    if (JSON.stringify(next) === JSON.stringify(criteria)) return;
    setCriteria(next);
    cursor.moveTo(0);
  }

  const isAhead = text.trim() !== (criteria.keywords ?? '');
  const catchUp = useEffectEvent(() => refine({ keywords: text }));
  useEffect(() => {
    const timer =
      isAhead && searchesWhileTyping(text) ? setTimeout(() => catchUp(), SEARCH_DEBOUNCE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [text, isAhead]);

  const lastPage = load.isCurrent && !load.isLoading ? Math.max(1, load.value?.page_count ?? 1) : Infinity;
  const stepBack = useEffectEvent(() => refine({ page: lastPage }));
  useEffect(() => void (criteria.page > lastPage && stepBack()), [criteria.page, lastPage]);

  return { criteria, text, load, cursor, type: setText, refine };
}

async function queryOf(connection: Connection, { galaxia, mucua, ...query }: Criteria): Promise<SearchQuery> {
  return { ...query, ...(await placeFilter(connection, { galaxia, mucua })) };
}

/** The website's own parameters. */
function criteriaFrom(
  kind: SaberKind,
  params: ScreenProps['params'],
  usualPerPage = DEFAULT_PER_PAGE,
): Criteria {
  return {
    kind,
    keywords: params.searchkeys,
    type: kind === 'midia' ? MEDIA_TYPES.find((type) => type === params.types) : undefined,
    creator: params.creator || undefined,
    galaxia: params.galaxia,
    mucua: params.mucua,
    page: Math.max(1, Math.trunc(Number(params.pag_atual)) || 1),
    perPage: params.pag_tamanho === undefined ? usualPerPage : clampPerPage(Number(params.pag_tamanho)),
  };
}
