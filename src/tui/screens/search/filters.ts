import { onFailure } from '../../../domain/failure.js';
import type { Named } from '../../../domain/network.js';
import { clampPerPage, orderOf, SORT_FIELDS, SORT_ORDERS, type TagCount } from '../../../domain/search.js';
import { topTags } from '../../../usecases/browse/index.js';
import { offlineOnly } from '../../../usecases/catalog/index.js';
import type { Connection } from '../../../usecases/core/connection.js';
import { directory, knownDirectory, placeFilter } from '../../../usecases/core/places.js';
import type { App } from '../../app.js';
import type { Criteria } from './use-search.js';

/** Asks for one change to a search. `undefined` when the question is dismissed. */
export type Filter = (app: App, criteria: Criteria) => Promise<Partial<Criteria> | undefined>;

export const NO_FILTERS: Partial<Criteria> = {
  type: undefined,
  tags: undefined,
  creator: undefined,
  galaxia: undefined,
  mucua: undefined,
};

const isOffline = ({ watch }: App): boolean => watch.standing.get().isOffline;

export const chooseTag: Filter = async (app, criteria) => {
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

const askCreator: Filter = async (app, { creator }) => {
  const { t } = app.words.get();
  const typed = await app.dialogs.ask(t('field.creator'), creator, { text: t('filter.creator_hint') });
  return typed === undefined ? undefined : { creator: typed.trim() || undefined };
};

const askPerPage: Filter = async (app, { perPage }) => {
  const { t } = app.words.get();
  const typed = await app.dialogs.ask(t('filter.per_page'), String(perPage));
  if (typed === undefined) return undefined;
  if (/^\d*$/.test(typed.trim())) return { perPage: clampPerPage(Number(typed)) };
  app.say('bad', t('form.invalid', { field: t('filter.per_page') }));
  return undefined;
};

export const chooseFilter: Filter = async (app, criteria) => {
  const { t } = app.words.get();
  const filter = await app.dialogs.choose<Filter>(t('filter.title'), [
    { label: t('field.tags'), value: chooseTag },
    { label: t('field.galaxia'), value: choosePlace('galaxia') },
    { label: t('field.mucua'), value: choosePlace('mucua') },
    { label: t('field.creator'), value: askCreator },
    { label: t('filter.order'), value: chooseOrder },
    { label: t('filter.per_page'), note: String(criteria.perPage), value: askPerPage },
    { label: t('filter.clear'), value: () => Promise.resolve(NO_FILTERS) },
  ]);
  return filter?.(app, criteria);
};
