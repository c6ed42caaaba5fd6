import { type Directory, nameOf } from '../../../domain/directory.js';
import { yearsText } from '../../../domain/search.js';
import type { Words } from '../../../present/i18n.js';
import type { Criteria } from './result.js';

/** The filters that Esc clears. A place stays, since it may be the screen's own. */
export const NO_FILTERS = {
  type: undefined,
  tags: undefined,
  creator: undefined,
  author: undefined,
  year: undefined,
  place: undefined,
  missing: undefined,
  visibility: undefined,
  status: undefined,
  copy: undefined,
  since: undefined,
  until: undefined,
} satisfies Partial<Criteria>;

export type FilterName = keyof typeof NO_FILTERS | 'galaxia' | 'mucua';

export function hasFilters(criteria: Criteria): boolean {
  return Object.keys(NO_FILTERS).some((name) => criteria[name as FilterName]);
}

/** Each filter's label, and its value where it is in force. */
export function filterTexts(
  criteria: Criteria,
  places: Directory | undefined,
  { t, format }: Words,
): Record<FilterName, [label: string, value: string | undefined]> {
  const { type, tags, creator, galaxia, mucua, author, year, place } = criteria;
  const { missing, visibility, status, copy, since, until } = criteria;
  return {
    type: [t('field.type'), type && t(`type.${type}`)],
    tags: [t('field.tags'), tags?.map((tag) => `#${tag}`).join(' ')],
    galaxia: [t('field.galaxia'), galaxia && nameOf(places?.galaxias ?? [], galaxia)],
    mucua: [t('field.mucua'), mucua && nameOf(places?.mucuas ?? [], mucua)],
    creator: [t('field.creator'), creator],
    author: [t('field.author'), author],
    year: [t('stats.by.year'), year && yearsText(year)],
    place: [t('filter.place'), place],
    missing: [t('filter.missing'), missing?.map((field) => t(`field.${field}`).toLowerCase()).join(', ')],
    visibility: [
      t('field.visibility'),
      visibility && t(visibility === 'public' ? 'saber.public' : 'badge.private'),
    ],
    status: [t('field.status'), status && t(`field.status.${status}`)],
    copy: [t('field.copy'), copy && t(copy === 'local' ? 'saber.local' : 'saber.no_local_copy')],
    since: [t('filter.since'), since && format.date(since)],
    until: [t('filter.until'), until && format.date(new Date(Date.parse(until) - 1).toISOString())],
  };
}
