import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { recoverable } from '../../../domain/failure.js';
import type { Target } from '../../../engine/target.js';
import { type AgeLimits, readStatus, type Status } from '../../../features/network/status.js';
import { errorOf, warningText } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { nagiosReport, prometheusLines, type Reading } from '../../../present/network/monitors.js';
import { concernWarning, statusRows } from '../../../present/network/status.js';
import type { Invocation } from '../../invocation.js';
import { profilesToBackUp, everyProfile, invocationFor } from '../../other-profiles.js';
import type { PipeRow } from '../../printer.js';
import { censusJson } from './copies.js';
import type { STATUS_OPTIONS } from './definitions.js';

type StatusInvocation = Invocation<typeof STATUS_OPTIONS>;

export async function status(invocation: StatusInvocation): Promise<ExitCode> {
  const { options, output, words } = invocation;
  if (options.format) return forMonitor(invocation);
  const connection = await invocation.connection();
  const found = await readStatus(connection, limitsOf(invocation, connection.target));
  const server = connection.site;

  await output.print({ json: () => jsonOf(found, server, words) });
  await output.result({
    pipe: () => pipeRows(found, server),
    terminal: () => output.details(statusRows(found, server, words)),
  });
  if (found.failure) output.fail(found.failure);
  for (const concern of found.concerns)
    if (isTrouble(concern) || !options.quiet) output.warnOfItem(concernWarning(concern, words));
  return found.isHealthy ? EXIT.done : EXIT.failed;
}

/** What cron should mail. */
function isTrouble({ level, kind }: Status['concerns'][number]): boolean {
  return level === 'fail' || kind.endsWith('_failed') || kind === 'mass_change' || kind === 'made_public';
}

/** Prometheus gets exit 0 whatever the metrics say, so that `&& mv` publishes the bad news too. */
async function forMonitor(invocation: StatusInvocation): Promise<ExitCode> {
  const { options, output, words } = invocation;
  const each = options.allProfiles
    ? everyProfile(invocation).map((name) => invocationFor(invocation, name))
    : [invocation];
  const readings = await Promise.all(
    each.map(async (own): Promise<Reading> => {
      const target = own.target();
      const read = async (): Promise<Status> =>
        readStatus(await own.silentConnection(), limitsOf(invocation, target));
      const found = await (target ? read().catch(recoverable) : read()).finally(() => own.close());
      return { profile: target?.name, server: target?.profile.server ?? '', status: found };
    }),
  );
  if (options.format === 'prometheus') {
    await output.lines(prometheusLines(readings));
    for (const { status: found } of readings) if (found instanceof Error) output.fail(found);
    return EXIT.done;
  }
  const { line, code } = nagiosReport(readings, words);
  await output.lines([line]);
  return code;
}

function limitsOf(invocation: StatusInvocation, target: Target | undefined): AgeLimits {
  const { options } = invocation;
  const isBackedUp = !options.allProfiles || profilesToBackUp(invocation).includes(target?.name ?? '');
  return isBackedUp ? options : { ...options, maxBackupAge: undefined };
}

function pipeRows(found: Status, server: string): PipeRow[] {
  const { galaxias, census, lastBackup } = found;
  return [
    ['mucua', server, found.reachable ? 'reachable' : 'unreachable'],
    ...galaxias.map(({ name, last_sync, stale }) => ['galaxia', name, last_sync, stale ? 'stale' : '']),
    ['pedidos', found.pendingPedidos],
    ['imports', found.unfinishedImports.length],
    ['login', found.login],
    ...galaxias.map(({ name, rotas }) => ['rotas', name, rotas]),
    ...galaxias.flatMap(({ name, last_attempt, last_failure }) =>
      last_failure ? [['sync_failed', name, last_attempt, last_failure]] : [],
    ),
    ...(found.syncingSince ? [['syncing', found.syncingSince]] : []),
    ['oldest_pedido', found.oldestPedidoSeconds],
    ['single_copies', census && census.none + census.one, census?.at],
    ['backup', lastBackup?.at, lastBackup && (lastBackup.isWhole ? 'whole' : 'partial')],
    ['failures', found.recentFailures.length],
  ];
}

function jsonOf(found: Status, server: string, words: Words): object {
  const { census, lastBackup: backup } = found;
  return {
    ok: found.isHealthy,
    server,
    reachable: found.reachable,
    problem: found.failure ? errorOf(found.failure, words) : null,
    login: found.login,
    galaxias: found.galaxias.map(({ failure, ...galaxia }) => galaxia),
    syncing_since: found.syncingSince,
    pending_pedidos: found.pendingPedidos,
    oldest_pedido_seconds: found.oldestPedidoSeconds,
    unfinished_imports: found.unfinishedImports,
    single_copies: census && census.none + census.one,
    census: census && { at: census.at, ...censusJson(census) },
    last_backup: backup && { at: backup.at, whole: backup.isWhole, whole_at: backup.wholeAt ?? null },
    recent_failures: found.recentFailures.map(({ id, at, command, result }) => ({ id, at, command, result })),
    concerns: found.concerns.map((each) => ({
      kind: each.kind,
      level: each.level,
      message: warningText(concernWarning(each, words), words),
    })),
  };
}
