/** Narrowing a search by choosing among counts, which follow the words and the other filters. */
import { MEDIA_TYPES } from '../../../domain/saber.js';
import type { CountedField } from '../../../domain/search.js';
import { offlineOnly } from '../../../engine/catalog/offline.js';
import type { Connection } from '../../../engine/connection.js';
import { type Count, countItems, type Stats } from '../../../features/search/stats.js';
import { valueLabel } from '../../../present/search/stats.js';
import type { App } from '../../app.js';
import { type Criteria, queryOf } from './result.js';

type Change = Partial<Criteria>;

/** The filter that keeps one value of each field. With no value, it takes the filter off. */
export const FILTER_BY = {
  type: (value?: string): Change => ({ type: MEDIA_TYPES.find((type) => type === value) }),
  year: (value?: string): Change => ({ year: value ? [Number(value), Number(value)] : undefined }),
  author: (author?: string): Change => ({ author }),
  tag: (tag?: string): Change => ({ tags: tag ? [tag] : undefined }),
  mocambo: (place?: string): Change => ({ place }),
} satisfies Partial<Record<CountedField, unknown>>;

export type BrowsedField = keyof typeof FILTER_BY;

export async function statsOf(
  app: App,
  connection: Connection,
  criteria: Criteria,
  fields: readonly CountedField[],
): Promise<Stats> {
  // A link that is known to be down may take half a minute to fail again.
  const asked = app.watch.standing.get().isOffline ? offlineOnly(connection) : connection;
  return countItems(asked, await queryOf(asked, criteria), fields);
}

export async function browse(app: App, criteria: Criteria): Promise<Change | undefined> {
  const { t } = app.words.get();
  const fields = (Object.keys(FILTER_BY) as BrowsedField[]).filter(
    (field) => field !== 'type' || criteria.kind === 'midia',
  );
  const options = fields.map((field) => ({ label: t(`stats.by.${field}`), value: field }));
  const field = await app.dialogs.choose(t('browse.title'), options);
  return field && chooseValue(app, criteria, field);
}

/** The field's own filter is left out of the counts, so that another value can be chosen. */
export async function chooseValue(
  app: App,
  criteria: Criteria,
  field: BrowsedField,
): Promise<Change | undefined> {
  const words = app.words.get();
  const { t, format } = words;
  const others = { ...criteria, ...FILTER_BY[field]() };
  const { total, by } = await app.wait((connection) => statsOf(app, connection, others, [field]));
  const optionOf = ({ value, count }: Count): { label: string; note: string; value: string }[] =>
    value === null ? [] : [{ label: valueLabel(field, value, words), note: format.number(count), value }];
  const any = { label: t('filter.any'), note: format.number(total), value: '', isUnfiltered: true };
  const value = await app.dialogs.choose(t(`stats.by.${field}`), [
    any,
    ...(by[field] ?? []).flatMap(optionOf),
  ]);
  return value === undefined ? undefined : FILTER_BY[field](value || undefined);
}
