import { type ReactNode, useEffect } from 'react';
import { forgetDirectory } from '../../../engine/places.js';
import { countOf } from '../../../features/history/alarms.js';
import { type GalaxiaStatus, readStatus, type Status } from '../../../features/network/status.js';
import { type Column, detailLines, type DetailRow, truncate, wrap } from '../../../present/columns.js';
import { warningText } from '../../../present/explain.js';
import { plainActionText } from '../../../present/history/history.js';
import type { Words } from '../../../present/i18n.js';
import { concernWarning } from '../../../present/network/status.js';
import type { Style } from '../../../present/style.js';
import { advise } from '../../kit/advice.js';
import { Beside, mainWidth, sideWidth } from '../../kit/beside.js';
import { useKeys, useScreen, useVisit } from '../../kit/context.js';
import { clamp, headingLine, Lines } from '../../kit/lines.js';
import { List, useCursor } from '../../kit/list.js';
import { forMembers } from '../../kit/members.js';
import { Pending } from '../../kit/notice.js';
import { useLoad } from '../../kit/use-load.js';
import { pathOf } from '../../routes/route.js';
import { switchProfile } from '../setup/profiles.js';
import { askAndSync, startCensus, startProcessing, startSync } from './jobs.js';

/** How the mucua stands, for whoever looks after it. */
export const StatusScreen = (): ReactNode => <LoadedBoard />;

/** The same board, which opens by asking what to sync. */
export const SyncScreen = (): ReactNode => <LoadedBoard asksToSync />;

function LoadedBoard({ asksToSync = false }): ReactNode {
  const { t } = useScreen();
  const load = useLoad('status', (connection) => {
    // The list of galaxias is what shows that the mucua answers.
    forgetDirectory(connection);
    return readStatus(connection);
  });
  useKeys([{ keys: ['r'], label: t('key.reload'), when: !load.failure, run: load.reload }]);
  return load.value && !load.failure ? (
    <Board status={load.value} isLoading={load.isLoading} asksToSync={asksToSync} />
  ) : (
    <Pending load={load} />
  );
}

interface BoardProps {
  status: Status;
  isLoading: boolean;
  asksToSync: boolean;
}

function Board({ status, isLoading, asksToSync }: BoardProps): ReactNode {
  const { app, words, t, style, width, height } = useScreen();
  const { navigation, connection } = app;
  const { memory } = useVisit();
  const rare = memory.get('rare') as string[] | undefined;
  const { galaxias } = status;
  const cursor = useCursor(galaxias);
  const { row } = cursor;
  useEffect(() => {
    if (asksToSync && !memory.has('asked')) void askAndSync(app, galaxias);
    memory.set('asked', true);
  });

  useKeys([
    {
      keys: ['s'],
      label: t('key.sync'),
      hint: true,
      when: Boolean(row),
      run: forMembers(app, () => row && startSync(app, [row])),
    },
    {
      keys: ['l'],
      label: t('key.rare_items'),
      hint: true,
      when: Boolean(rare?.length),
      run: () => navigation.go('archive', { only: rare }),
    },
    {
      keys: ['p'],
      label: t('pedidos.process').toLowerCase(),
      hint: true,
      run: forMembers(app, () => startProcessing(app)),
    },
    { keys: ['t'], label: t('status.switch').toLowerCase(), hint: true, run: () => switchProfile(app) },
    {
      keys: ['a'],
      label: t('key.sync_all'),
      when: galaxias.length > 1,
      run: forMembers(app, () => startSync(app, galaxias)),
    },
    {
      keys: ['c'],
      label: t('key.count_copies'),
      command: 'copies',
      run: () => startCensus(app, (refs) => memory.set('rare', refs)),
    },
    {
      keys: ['o'],
      label: t('status.rotas').toLowerCase(),
      when: Boolean(row),
      run: () => navigation.go(`rotas?galaxia=${row?.smid}`),
    },
    { keys: ['h'], label: t('status.failures').toLowerCase(), run: () => navigation.go('history?failed') },
    {
      keys: ['g'],
      label: t('key.galaxia_page'),
      when: Boolean(row),
      run: () => row && navigation.go(pathOf('galaxia', row.smid)),
    },
  ]);

  const why = status.failure && advise(status.failure, words);
  const top = [
    headingLine(t('route.status'), isLoading ? t('screen.loading') : connection.site, width, style),
    ...(why
      ? [...wrap(`✗ ${why.message}`, width).map(style.bad), style.dim(truncate(why.next, width))]
      : ['']),
  ];
  const [side, main] = [sideWidth(width), mainWidth(width)];
  const listHeight = clamp(galaxias.length, 1, Math.floor(height / (side ? 2 : 4))) + 1;
  const general = mucuaLines(status, side || width, words, style);
  const below = side ? [] : [style.dim('─'.repeat(width)), ...general];
  // Room for the longest, so that the rest stays put as the selection moves.
  const longest = Math.max(0, ...galaxias.map((each) => troubleLines(each, main, words, style).length));
  const troubleRows = Math.min(longest, Math.max(2, height - top.length - listHeight - below.length - 1));
  const details = (galaxia: GalaxiaStatus): Promise<void> =>
    app.dialogs.show(galaxia.name, (room) => [
      ...wrap(
        galaxia.last_sync ? t('status.synced_at', { time: galaxia.last_sync }) : t('monitor.never'),
        room,
      ),
      ...troubleLines(galaxia, room, words, style),
    ]);
  return (
    <>
      <Lines lines={top} />
      <Beside lines={side ? general : undefined} height={height - top.length}>
        <List
          cursor={cursor}
          width={side ? main : undefined}
          columns={columnsOf(words)}
          height={listHeight}
          open={{ label: t('key.details'), run: details }}
        />
        {row && troubleRows > 0 && (
          <Lines lines={['', ...troubleLines(row, main, words, style)]} height={troubleRows + 1} />
        )}
      </Beside>
      <Lines lines={below} />
    </>
  );
}

function columnsOf({ t, format }: Words): Column<GalaxiaStatus>[] {
  const counted = (count: number | null): string => (count === null ? '?' : format.number(count));
  return [
    { header: t('field.galaxia'), value: ({ name }) => name, flexible: true },
    {
      header: t('status.last_sync'),
      value: ({ last_failure, last_attempt, last_sync }) =>
        last_failure
          ? `✗ ${t('status.failed_ago', { time: last_attempt ?? '' })}`
          : last_sync
            ? `✓ ${format.ago(last_sync)}`
            : t('status.never'),
      tone: ({ last_failure, last_sync }) => (last_failure ? 'bad' : last_sync ? 'good' : undefined),
      flexible: true,
    },
    {
      header: t('status.rotas'),
      value: ({ rotas }) => (rotas === 0 ? '! 0' : counted(rotas)),
    },
    {
      header: t('job.kind.pedidos'),
      tone: ({ pending_pedidos }) => (pending_pedidos ? 'waiting' : undefined),
      value: ({ pending_pedidos, oldest_pedido_seconds: seconds }) =>
        counted(pending_pedidos) +
        (seconds === null ? '' : ` (${format.ago(new Date(Date.now() - seconds * 1000).toISOString())})`),
    },
  ];
}

const FAILURES_NAMED = 3;

/** Why a galaxia's last sync failed, and what else is amiss with it. */
function troubleLines(galaxia: GalaxiaStatus, width: number, words: Words, style: Style): string[] {
  const { t } = words;
  const { failure, last_failure, last_attempt, rotas, pending_pedidos } = galaxia;
  const why = failure && advise(failure, words);
  const failed = `✗ ${t('status.failed_at', { time: last_attempt ?? '' })} ${why?.message ?? last_failure}`;
  return [
    ...(last_failure ? wrap(failed, width).map(style.bad) : []),
    ...(last_failure && why ? wrap(why.next, width).map(style.dim) : []),
    ...(rotas === 0 ? wrap(`! ${t('status.no_rotas')}`, width).map(style.accent) : []),
    ...(pending_pedidos
      ? wrap(t('status.pending', { count: pending_pedidos }), width).map(style.waiting)
      : []),
  ];
}

/** What concerns the whole mucua: single copies, the backup and the last day's failures. */
function mucuaLines(status: Status, width: number, words: Words, style: Style): string[] {
  const { t, format } = words;
  const { census, lastBackup: backup, recentFailures, unfinishedImports, syncingSince } = status;
  const more = recentFailures.length - FAILURES_NAMED;
  const failures = recentFailures
    .slice(0, FAILURES_NAMED)
    .map((action) => `${format.ago(action.at)}: ${plainActionText(action, words)}`);
  const alarms = status.concerns.filter(({ kind }) => kind === 'needs_restore' || kind === 'made_public');
  const rows: DetailRow[] = [
    ...alarms.map((each): DetailRow => [t('field.status'), warningText(concernWarning(each, words), words)]),
    [t('route.changes'), countOf(status.massChange) > 0 ? t('changes.many', status.massChange) : undefined],
    [t('monitor.syncing'), syncingSince && format.dateTime(syncingSince)],
    [
      t('status.single_copies'),
      census
        ? t('status.counted', { count: census.none + census.one, files: census.files, time: census.at })
        : t('status.not_counted'),
    ],
    [
      t('status.backup'),
      backup
        ? [format.ago(backup.at), !backup.isWhole && t('status.partial'), backup.folder]
            .filter(Boolean)
            .join(' · ')
        : t('status.no_backup'),
    ],
    [
      t('monitor.imports'),
      unfinishedImports.length > 0 ? format.number(unfinishedImports.length) : undefined,
    ],
    [
      t('status.failures'),
      [...failures, ...(more > 0 ? [t('marks.more', { more })] : [])].join('\n') || t('status.no_failures'),
    ],
  ];
  return detailLines(rows, width, style);
}
