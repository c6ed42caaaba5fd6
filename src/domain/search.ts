import { Failure } from './failure.js';
import type { MediaType, Saber, SaberKind } from './saber.js';
import { fold } from './text.js';

export const DEFAULT_PER_PAGE = 30;
export const MAX_PER_PAGE = 1000;
export const DEFAULT_TAG_COUNT = 30;
const SEARCH_MIN_CHARACTERS = 3;
export const SEARCH_DEBOUNCE_MS = 800;
export const SORT_FIELDS = ['title', 'date', 'created'] as const;
export const SORT_ORDERS = ['asc', 'desc'] as const;
const PAGINATOR_PAGES = 3;

export const VISIBILITIES = ['public', 'private'] as const;
export const STATUSES = ['draft', 'published'] as const;
export const COPY_STATES = ['local', 'remote'] as const;
export const MISSABLE_FIELDS = [
  'title',
  'description',
  'tags',
  'author',
  'date',
  'rights',
  'publisher',
  'contributor',
  'relation',
  'location',
  'language',
  'mocambo',
  'files',
] as const;
export const RECORD_FILTERS = [
  'author',
  'year',
  'place',
  'missing',
  'visibility',
  'status',
  'copy',
  'since',
  'until',
] as const;
export const COUNTED_FIELDS = [
  'type',
  'year',
  'added',
  'author',
  'tag',
  'mocambo',
  'rights',
  'visibility',
  'copy',
] as const;

export type MissableField = (typeof MISSABLE_FIELDS)[number];
export type CountedField = (typeof COUNTED_FIELDS)[number];
export type YearRange = [first: number, last: number];
export type SortField = (typeof SORT_FIELDS)[number];
export type SortOrder = (typeof SORT_ORDERS)[number];

/** What the mucua cannot search by. Only a whole record answers these. */
export interface RecordFilters {
  /** Part of the author's name, in any case and without accents. */
  author?: string;
  /** Of the work's own date. */
  year?: YearRange;
  /** Part of the location or of the mocambo. */
  place?: string;
  /** Fields that must all be empty. */
  missing?: MissableField[];
  visibility?: (typeof VISIBILITIES)[number];
  status?: (typeof STATUSES)[number];
  copy?: (typeof COPY_STATES)[number];
  /** Created at this ISO 8601 time or later. */
  since?: string;
  /** Created before this ISO 8601 time. */
  until?: string;
}

export interface SearchQuery extends RecordFilters {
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
  /** Words and tags are left to the mucua's own search, which may mind accents and know few fields. */
  isQuick?: boolean;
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
  query: Partial<SearchQuery>,
): boolean {
  return (
    (!query.type || item.type === query.type) &&
    (!query.creator || fold(item.creator ?? '') === fold(query.creator)) &&
    (!query.galaxia_smid || item.galaxia_smid === query.galaxia_smid) &&
    (!query.mucua_smid || item.mucua_smid === query.mucua_smid) &&
    (!query.tags?.length || hasTags(item.tags, query.tags))
  );
}

/** `Campinas, SP` may have been typed as two tags, or as one. */
function hasTags(tags: string[], wanted: string[]): boolean {
  const has = (one: string): boolean => tags.some((tag) => isSameTag(tag, one));
  return wanted.every(has) || (wanted.length > 1 && has(wanted.join(', ')));
}

/** Accents may be left out, but `avô` is not `avó`. */
function isSameTag(first: string, second: string): boolean {
  const spellings = [first, second].map((tag) => tag.normalize('NFC').toLowerCase());
  const plain = fold(first);
  return plain === fold(second) && (spellings[0] === spellings[1] || spellings.includes(plain));
}

export function hasRecordFilters(filters: RecordFilters): boolean {
  return RECORD_FILTERS.some((name) => filters[name]?.length);
}

export function lacks(item: Saber, field: MissableField): boolean {
  return field === 'files' ? item.content.length === 0 : [item[field] ?? ''].flat().join('').trim() === '';
}

/** Whether the mucua's own search may miss a match, or cannot give this order. */
export function needsRecords(query: SearchQuery): boolean {
  const hasWords = Boolean(query.keywords?.trim() || query.tags?.length);
  return (hasWords && !query.isQuick) || isBeyondMucua(query);
}

/** Whether the mucua's own search is of no use. */
export function isBeyondMucua(query: SearchQuery): boolean {
  return hasRecordFilters(query) || query.sort === 'date';
}

/** The years written in a date, which may be as loose as `c. 1950` or `1980-1985`. */
export function yearsIn(date: string | null): number[] {
  return date?.match(/(?<!\d)[12]\d{3}(?!\d)/g)?.map(Number) ?? [];
}

/** `1987`, `1980..1989`, `..1950` or `2000..`. */
export function parseYears(value: string): YearRange {
  const [, from, dots, to] = /^(\d{4})?(\.\.|-)?(\d{4})?$/.exec(value.replace(/\s/g, '')) ?? [];
  const range: YearRange = [Number(from ?? 0), Number((dots ? to : from) ?? 9999)];
  if (!(from ?? to) || (to && !dots) || range[0] > range[1]) throw new Failure('bad_years', { value });
  return range;
}

export function yearsText([first, last]: YearRange): string {
  return first === last ? String(first) : `${first || ''}..${last === 9999 ? '' : last}`;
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
