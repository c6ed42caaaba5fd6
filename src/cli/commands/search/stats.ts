import { COUNTED_FIELDS, type CountedField } from '../../../domain/search.js';
import { chosen } from '../../../domain/text.js';
import { countItems } from '../../../features/search/stats.js';
import { statsLines } from '../../../present/search/stats.js';
import { awaitMucua } from '../../events.js';
import type { Invocation } from '../../invocation.js';
import { queryFrom, warnOfUnread } from '../../search-query.js';
import type { STATS_OPTIONS } from './definitions.js';

const ROWS_IN_OVERVIEW = 6;

export async function stats(invocation: Invocation<typeof STATS_OPTIONS>): Promise<void> {
  const { options, output, words, t } = invocation;
  const asked = options.by
    ?.flatMap((list) => list.split(','))
    .map((field) => chosen('--by', field.trim(), COUNTED_FIELDS));
  const fields: readonly CountedField[] = asked ? [...new Set(asked)] : COUNTED_FIELDS;
  const connection = await invocation.connection();
  const query = await queryFrom(connection, options);
  const { total, by, unread } = await awaitMucua(connection, countItems(connection, query, fields));
  warnOfUnread(invocation, unread);

  const counted = fields.map((field) => [field, by[field] ?? []] satisfies [CountedField, unknown]);
  // A field that no item has would only lengthen the overview.
  const telling = counted.filter(([, counts]) => asked ?? counts.some(({ value }) => value !== null));
  const bars = { width: output.width, mostRows: asked ? Infinity : ROWS_IN_OVERVIEW };
  await output.print({
    json: () => ({ total, by }),
    pipe: () => counted.flatMap(([field, counts]) => counts.map(({ value, count }) => [field, value, count])),
    terminal: () => [
      output.style.bold(t(`stats.total.${query.kind}`, { count: total })),
      ...statsLines(telling, bars, words, output.style),
    ],
  });
}
