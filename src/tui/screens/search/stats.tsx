import type { ReactNode } from 'react';
import { COUNTED_FIELDS, type CountedField } from '../../../domain/search.js';
import { withListener } from '../../../engine/connection.js';
import type { Count } from '../../../features/search/stats.js';
import { barOf, valueLabel } from '../../../present/search/stats.js';
import { useKept, useScreen } from '../../kit/context.js';
import { eventText } from '../../kit/job-text.js';
import { ListScreen } from '../../kit/list-screen.js';
import { useLoad } from '../../kit/use-load.js';
import { useProgress } from '../../kit/use-progress.js';
import { FILTER_BY, statsOf } from './browse.js';
import type { Criteria } from './result.js';

const WHOLE_ARCHIVE: Criteria = { kind: 'midia', page: 1, perPage: 1 };

/** What the archive holds, one field at a time. Enter lists the items of a row. */
export function StatsScreen(): ReactNode {
  const { app, words, t, format, style, width } = useScreen();
  const [field, setField] = useKept<CountedField>('field', 'type');
  const [progress, tell] = useProgress();
  const load = useLoad('stats', (connection) => {
    const told = withListener(connection, (event) => tell(eventText(event, words)));
    return statsOf(app, told, WHOLE_ARCHIVE, COUNTED_FIELDS).finally(() => tell(undefined));
  });
  const counts = load.value?.by[field];
  const most = counts?.reduce((top, { count }) => Math.max(top, count), 1) ?? 1;
  const turn = (by: number) => () =>
    setField(COUNTED_FIELDS.at((COUNTED_FIELDS.indexOf(field) + by) % COUNTED_FIELDS.length) ?? field);
  async function choose(): Promise<void> {
    const options = COUNTED_FIELDS.map((value) => ({ label: t(`stats.by.${value}`), value }));
    setField((await app.dialogs.choose(t('browse.title'), options, { current: field })) ?? field);
  }

  return (
    <ListScreen<Count>
      key={field}
      title={load.value ? t('stats.total.midia', { count: load.value.total }) : t('route.stats')}
      intro={progress ? [style.dim(progress)] : []}
      load={{ ...load, value: counts }}
      empty={{ text: t('search.empty.midia') }}
      columns={[
        {
          header: t(`stats.by.${field}`),
          value: ({ value }) => valueLabel(field, value, words),
          flexible: true,
        },
        { header: t('tags.count'), value: ({ count }) => format.number(count), alignRight: true },
        // A full block would vanish in the selected row, whose colours are reversed.
        { header: '', value: ({ count }) => barOf(count, most, Math.floor(width / 2), '■') },
      ]}
      open={{
        label: t('key.list_items'),
        run: ({ value }) => app.navigation.go('archive', { filters: filtersFor(field, value) }),
      }}
      keys={() => [
        { keys: ['tab'], label: t('key.next_count'), hint: true, run: turn(1) },
        { keys: ['shift+tab'], run: turn(-1) },
        { keys: ['b'], label: t('key.browse'), hint: true, run: choose },
      ]}
    />
  );
}

function filtersFor(field: CountedField, value: string | null): Partial<Criteria> {
  if (field === 'visibility') return { visibility: value === 'public' ? 'public' : 'private' };
  if (field === 'copy') return { copy: value === 'local' ? 'local' : 'remote' };
  if (field === 'added') {
    const start = (year: number): string => new Date(year, 0).toISOString();
    return value ? { since: start(Number(value)), until: start(Number(value) + 1) } : {};
  }
  if (value === null && field !== 'type')
    return { missing: [field === 'year' ? 'date' : field === 'tag' ? 'tags' : field] };
  return field === 'rights' ? { keywords: value ?? undefined } : FILTER_BY[field](value ?? undefined);
}
