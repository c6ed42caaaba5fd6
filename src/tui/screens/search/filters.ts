import { parseSince, parseUntil } from '../../../domain/age.js';
import type { Named } from '../../../domain/directory.js';
import { onFailure } from '../../../domain/failure.js';
import { MEDIA_TYPES } from '../../../domain/saber.js';
import {
  clampPerPage,
  COPY_STATES,
  MISSABLE_FIELDS,
  orderOf,
  parseYears,
  SORT_FIELDS,
  SORT_ORDERS,
  STATUSES,
  type TagCount,
  VISIBILITIES,
} from '../../../domain/search.js';
import { offlineOnly } from '../../../engine/catalog/offline.js';
import type { Connection } from '../../../engine/connection.js';
import { directory, knownDirectory, placeFilter } from '../../../engine/places.js';
import { topTags } from '../../../features/search/stats.js';
import type { App } from '../../app.js';
import { chooseValue } from './browse.js';
import { type FilterName, filterTexts, hasFilters, NO_FILTERS } from './criteria.js';
import type { Criteria } from './result.js';

/** Asks for one change to a search. `undefined` when the question is dismissed. */
export type Filter = (app: App, criteria: Criteria) => Promise<Partial<Criteria> | undefined>;

const isOffline = ({ watch }: App): boolean => watch.standing.get().isOffline;

export const chooseTag: Filter = async (app, criteria) => {
  // The mucua's own count is one small request, but it knows no filter.
  if (criteria.keywords ?? hasFilters({ ...criteria, tags: undefined }))
    return chooseValue(app, criteria, 'tag');
  const { t, format } = app.words.get();
  const tagsOf = async (connection: Connection): Promise<TagCount[]> =>
    topTags(connection, criteria.kind, await placeFilter(connection, criteria));
  // A link that is known to be down may take half a minute to fail again.
  const copied =
    isOffline(app) && (await tagsOf(offlineOnly(app.connection)).catch(onFailure(['no_catalog'], undefined)));
  const tags = copied || (await app.busy(tagsOf(app.connection)));
  const options = tags.map(({ tag, count }) => ({ label: tag, note: format.number(count), value: tag }));
  const tag = await app.dialogs.choose(t('field.tags'), [{ label: t('filter.any'), value: '' }, ...options], {
    current: criteria.tags?.[0],
    typed: (text) => ({ label: text, value: text }),
  });
  return tag === undefined ? undefined : { tags: tag ? [tag] : undefined };
};

export const chooseOrder: Filter = (app, criteria) => {
  const { t } = app.words.get();
  const options = SORT_FIELDS.toReversed().flatMap((sort) =>
    (sort === 'title' ? SORT_ORDERS : SORT_ORDERS.toReversed()).map((order) => ({
      label: t(`sort.${sort}.${order}`),
      value: { sort, order },
    })),
  );
  const current = options.find(
    ({ value }) => value.sort === (criteria.sort ?? 'created') && value.order === orderOf(criteria),
  );
  return app.dialogs.choose(t('filter.order'), options, { current: current?.value });
};

function choosePlace(field: 'galaxia' | 'mucua'): Filter {
  return async (app, criteria) => {
    const { t } = app.words.get();
    const known = isOffline(app) ? knownDirectory(app.connection)[`${field}s`] : [];
    const places: Named[] =
      known.length > 0 ? known : (await app.busy(directory(app.connection)))[`${field}s`];
    const options = [
      { label: t('filter.any'), value: '' },
      ...places.map(({ name, smid }) => ({ label: name, value: smid })),
    ];
    const smid = await app.dialogs.choose(t(`field.${field}`), options, { current: criteria[field] });
    return smid === undefined ? undefined : { [field]: smid || undefined };
  };
}

/** A filter that is typed. Nothing typed takes it off. */
function askFor(
  name: 'creator' | 'author' | 'place' | 'year' | 'since' | 'until',
  read: (typed: string) => unknown = (typed) => typed,
): Filter {
  return async (app, criteria) => {
    const words = app.words.get();
    const [label, value] = filterTexts(criteria, undefined, words)[name];
    const initial = name === 'since' || name === 'until' ? '' : value;
    const typed = await app.dialogs.ask(label, initial, { text: words.t(`filter.${name}_hint`) });
    return typed === undefined ? undefined : { [name]: typed.trim() ? read(typed.trim()) : undefined };
  };
}

const askPerPage: Filter = async (app, { perPage }) => {
  const { t } = app.words.get();
  const typed = await app.dialogs.ask(t('filter.per_page'), String(perPage));
  if (typed === undefined) return undefined;
  if (/^\d*$/.test(typed.trim())) return { perPage: clampPerPage(Number(typed)) };
  app.say('bad', t('form.invalid', { field: t('filter.per_page') }));
  return undefined;
};

/** A filter with a few fixed values. */
function chooseAmong<Name extends FilterName>(name: Name, values: readonly Criteria[Name][]): Filter {
  return async (app, criteria) => {
    const words = app.words.get();
    const options = [undefined, ...values].map((value) => ({
      label: filterTexts({ ...criteria, [name]: value }, undefined, words)[name][1] ?? words.t('filter.any'),
      value: { [name]: value },
    }));
    const current = options.find(({ value }) => String(value[name]) === String(criteria[name]))?.value;
    return app.dialogs.choose(filterTexts(criteria, undefined, words)[name][0], options, { current });
  };
}

const FILTERS: Record<FilterName, Filter> = {
  tags: chooseTag,
  type: chooseAmong('type', MEDIA_TYPES),
  galaxia: choosePlace('galaxia'),
  mucua: choosePlace('mucua'),
  creator: askFor('creator'),
  author: askFor('author'),
  year: askFor('year', parseYears),
  place: askFor('place'),
  missing: chooseAmong(
    'missing',
    MISSABLE_FIELDS.map((field) => [field]),
  ),
  visibility: chooseAmong('visibility', VISIBILITIES),
  status: chooseAmong('status', STATUSES),
  copy: chooseAmong('copy', COPY_STATES),
  since: askFor('since', parseSince),
  until: askFor('until', parseUntil),
};

export const chooseFilter: Filter = async (app, criteria) => {
  const words = app.words.get();
  const { t } = words;
  const texts = filterTexts(criteria, knownDirectory(app.connection), words);
  const names = (Object.keys(FILTERS) as FilterName[]).filter(
    (name) => name !== 'type' || criteria.kind === 'midia',
  );
  const filter = await app.dialogs.choose<Filter>(t('filter.title'), [
    ...names.map((name) => ({ label: texts[name][0], note: texts[name][1], value: FILTERS[name] })),
    { label: t('filter.order'), value: chooseOrder },
    { label: t('filter.per_page'), note: String(criteria.perPage), value: askPerPage },
    {
      label: t('filter.clear'),
      value: () => Promise.resolve({ ...NO_FILTERS, galaxia: undefined, mucua: undefined }),
    },
  ]);
  return filter?.(app, criteria);
};
