import { EXIT, type ExitCode } from '../../../domain/exit.js';
import type { DetailRow } from '../../../present/details.js';
import { errorOf } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { type GalaxiaStatus, readStatus, type Status } from '../../../usecases/admin/index.js';
import type { Invocation } from '../../invocation.js';
import { tabSeparated } from '../../output.js';
import type { STATUS_OPTIONS } from './definitions.js';

export async function status(invocation: Invocation<typeof STATUS_OPTIONS>): Promise<ExitCode> {
  const { options, output, words, t } = invocation;
  const connection = await invocation.connection();
  const found = await readStatus(connection, options.maxAge);
  const server = connection.site;

  if (output.mode.json || (output.isTerminal && !output.mode.quiet))
    await output.details(rowsOf(found, server, words), jsonOf(found, server, words));
  else if (!output.mode.quiet) await output.lines(linesOf(found, server));
  if (found.failure) output.fail(found.failure);
  for (const { name, last_sync } of found.galaxias.filter(({ stale }) => stale))
    output.warn(t(last_sync ? 'monitor.stale' : 'monitor.never_synced', { name, time: last_sync ?? '' }));
  return found.isHealthy ? EXIT.done : EXIT.failed;
}

function rowsOf(found: Status, server: string, { t, format }: Words): DetailRow[] {
  const syncOf = ({ last_sync, last_attempt, last_failure }: GalaxiaStatus): string =>
    [
      last_sync ? t('monitor.synced', { time: last_sync }) : t('monitor.never'),
      ...(last_failure && last_attempt ? [t('monitor.attempt_failed', { time: last_attempt })] : []),
    ].join('; ');
  return [
    [t('field.mucua'), t(found.reachable ? 'monitor.reachable' : 'monitor.unreachable', { server })],
    ...found.galaxias.map((galaxia): DetailRow => [galaxia.name, syncOf(galaxia)]),
    [t('monitor.syncing'), found.syncingSince && format.dateTime(found.syncingSince)],
    [
      t('monitor.pedidos'),
      found.pendingPedidos === null ? t('monitor.unknown') : format.number(found.pendingPedidos),
    ],
    [t('monitor.imports'), found.unfinishedImports.join(', ') || format.number(0)],
  ];
}

function linesOf(found: Status, server: string): string[] {
  return [
    ['mucua', server, found.reachable ? 'reachable' : 'unreachable'],
    ...found.galaxias.map(({ name, last_sync, stale }) => ['galaxia', name, last_sync, stale ? 'stale' : '']),
    ['pedidos', found.pendingPedidos],
    ['imports', found.unfinishedImports.length],
  ].map(tabSeparated);
}

function jsonOf(found: Status, server: string, words: Words): object {
  return {
    ok: found.isHealthy,
    server,
    reachable: found.reachable,
    problem: found.failure ? errorOf(found.failure, words) : null,
    galaxias: found.galaxias,
    syncing_since: found.syncingSince,
    pending_pedidos: found.pendingPedidos,
    unfinished_imports: found.unfinishedImports,
  };
}
