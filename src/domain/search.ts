import type { MediaType, Saber, SaberKind } from './saber.js';
import { fold } from './text.js';

export const DEFAULT_PER_PAGE = 30;
export const MAX_PER_PAGE = 1000;
export const DEFAULT_TAG_COUNT = 30;
const SEARCH_MIN_CHARACTERS = 3;
export const SEARCH_DEBOUNCE_MS = 800;
export const SORT_FIELDS = ['title', 'created'] as const;
export const SORT_ORDERS = ['asc', 'desc'] as const;
const PAGINATOR_PAGES = 3;

export type SortField = (typeof SORT_FIELDS)[number];
export type SortOrder = (typeof SORT_ORDERS)[number];

export interface SearchQuery {
  kind: SaberKind;
  keywords?: string;
  type?: MediaType;
  tags?: string[];
  creator?: string;
  galaxia_smid?: string;
  mucua_smid?: string;
  /** `created` unless given. */
  sort?: SortField;
  /** Newest first, or A to Z, unless given. */
  order?: SortOrder;
  page?: number;
  perPage?: number;
}

export interface Page<T> {
  items: T[];
  item_count: number;
  page_count: number;
}

export interface TagCount {
  tag: string;
  count: number;
}

export function orderOf(query: Pick<SearchQuery, 'sort' | 'order'>): SortOrder {
  return query.order ?? (query.sort === 'title' ? 'asc' : 'desc');
}

/** Keywords are left out: a mucua may match them against text that the record does not carry. */
export function fitsFilters(
  item: Pick<Saber, 'type' | 'creator' | 'galaxia_smid' | 'mucua_smid' | 'tags'>,
  query: SearchQuery,
): boolean {
  return (
    (!query.type || item.type === query.type) &&
    (!query.creator || fold(item.creator ?? '') === fold(query.creator)) &&
    (!query.galaxia_smid || item.galaxia_smid === query.galaxia_smid) &&
    (!query.mucua_smid || item.mucua_smid === query.mucua_smid) &&
    (query.tags ?? []).every((wanted) => item.tags.some((tag) => fold(tag) === fold(wanted)))
  );
}

/** Whether a pause in typing should start a search. */
export function searchesWhileTyping(text: string): boolean {
  const length = [...text.trim()].length;
  return length === 0 || length >= SEARCH_MIN_CHARACTERS;
}

/** Zero or nothing means one. */
export function clampPerPage(value: number): number {
  return Math.min(MAX_PER_PAGE, Math.max(1, Math.trunc(value) || 1));
}

/** The page numbers to offer: at most three, around the current one. */
export function paginatorPages(page: number, pageCount: number): number[] {
  const length = Math.min(PAGINATOR_PAGES, Math.max(1, pageCount));
  const first = Math.max(1, Math.min(page - 1, pageCount - length + 1));
  return Array.from({ length }, (_, index) => first + index);
}
