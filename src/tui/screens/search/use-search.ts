import { useEffect, useEffectEvent, useState } from 'react';
import { MEDIA_TYPES, type Saber, type SaberKind } from '../../../domain/saber.js';
import {
  clampPerPage,
  DEFAULT_PER_PAGE,
  needsRecords,
  SEARCH_DEBOUNCE_MS,
  searchesWhileTyping,
} from '../../../domain/search.js';
import { type Connection, withListener } from '../../../engine/connection.js';
import { useApp, useKept, useMemory } from '../../kit/context.js';
import { eventText } from '../../kit/job-text.js';
import { clamp } from '../../kit/lines.js';
import { type Cursor, useCursor } from '../../kit/list.js';
import { type Load, useLoad } from '../../kit/use-load.js';
import { useProgress } from '../../kit/use-progress.js';
import type { ScreenProps } from '../../routes/route.js';
import { backgroundOf } from './background.js';
import { type Criteria, knownResultPage, type ResultPage, resultPage } from './result.js';

export interface Search {
  criteria: Criteria;
  /** What is in the field, which the search follows after a pause. */
  text: string;
  load: Load<ResultPage>;
  cursor: Cursor<Saber>;
  /** The rows of this page. Keys move among them even while it loads. */
  length: number;
  /** How far the catalogue has got, for a filter that needs it. */
  progress: string | undefined;
  /** The rows are the catalogue's, and the mucua is asked once the typing pauses. */
  isHeld: boolean;
  type(text: string): void;
  /** Searches at once, from the first page unless `changes` names one. */
  refine(changes: Partial<Criteria>): void;
}

export function useSearch(kind: SaberKind, params: ScreenProps['params']): Search {
  const app = useApp();
  const { settings, words } = app;
  const [only] = useMemory<string[] | undefined>('only', () => undefined);
  const [filters] = useMemory<Partial<Criteria>>('filters', () => ({}));
  const [criteria, setCriteria] = useKept<Criteria>('criteria', {
    ...criteriaFrom(kind, params, settings.perPage),
    ...filters,
    only,
  });
  const [text, setText] = useState(criteria.keywords ?? '');
  /** The words came from the field, and the typing has not paused yet: only the catalogue is asked. */
  const [isHeld, setHeld] = useState(false);
  const [progress, tell] = useProgress();
  const ask = (connection: Connection): Promise<ResultPage> =>
    resultPage(
      withListener(connection, (event) => tell(eventText(event, words.get()))),
      criteria,
    ).finally(() => tell(undefined));
  const load = useLoad('results', ask, {
    request: criteria,
    isHeld,
    known: (connection) => knownResultPage(connection, criteria),
  });

  const { page, perPage } = criteria;
  const { item_count = 0, page_count = 1 } = load.value ?? {};
  const expected = (number: number): number => clamp(item_count - (number - 1) * perPage, 1, perPage);
  // While a new search loads, the last one's rows stay. Another page's would only mislead.
  const rows = load.value?.page === page ? load.value.items : undefined;
  const length = rows?.length ?? expected(page);
  const cursor = useCursor(rows ?? [], length);

  function turnPage(by: number, rowAmong: (length: number) => number): boolean {
    const next = clamp(page + by, 1, Math.max(1, page_count));
    if (next === page) return false;
    setCriteria({ ...criteria, page: next });
    cursor.moveTo(rowAmong(expected(next)));
    return true;
  }

  function refine(changes: Partial<Criteria>): void {
    setHeld(false);
    if ('keywords' in changes) setText(changes.keywords ?? '');
    change(changes);
  }

  function change(changes: Partial<Criteria>): void {
    const next = { ...criteria, page: 1, ...changes };
    next.keywords = next.keywords?.trim() || undefined;
    if (JSON.stringify(next) === JSON.stringify(criteria)) return;
    setCriteria('page' in changes ? next : { ...next, only: undefined });
    cursor.moveTo(0);
  }

  const background = backgroundOf(app);
  function type(typed: string): void {
    setText(typed);
    // Over a slow terminal, a new list at every key would cost more than the wait.
    const isLocal =
      typed.trim() !== '' && searchesWhileTyping(typed) && !app.isSlow && background.isReady(kind);
    if (!isLocal || typed.trim() === criteria.keywords) return;
    setHeld(true);
    change({ keywords: typed });
  }

  const isAhead = isHeld || text.trim() !== (criteria.keywords ?? '');
  const catchUp = useEffectEvent(() => refine({ keywords: text }));
  useEffect(() => {
    const timer =
      isAhead && searchesWhileTyping(text) ? setTimeout(() => catchUp(), SEARCH_DEBOUNCE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [text, isAhead]);

  // The catalogue is brought up to date behind the mucua's answer, and the list is then drawn again.
  const isBusy = load.isLoading && !isHeld;
  const wantsCatalog = !load.isLoading && !load.failure && needsRecords(criteria);
  const reload = useEffectEvent(() => needsRecords(criteria) && !isHeld && load.reload());
  useEffect(() => background.edition.subscribe(() => reload()), [background]);
  useEffect(() => (isBusy ? background.giveWay() : undefined), [background, isBusy]);
  useEffect(() => void (wantsCatalog && background.refresh(kind)), [background, wantsCatalog, kind]);

  const lastPage = load.isCurrent && !load.isLoading ? Math.max(1, load.value?.page_count ?? 1) : Infinity;
  const stepBack = useEffectEvent(() => refine({ page: lastPage }));
  useEffect(() => void (criteria.page > lastPage && stepBack()), [criteria.page, lastPage]);

  // Kept even while unchanged: the screens that step through the result read it from the visit.
  useEffect(() => setCriteria(criteria), [criteria, setCriteria]);

  return { criteria, text, load, cursor: { ...cursor, turnPage }, length, progress, isHeld, type, refine };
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
