import type { Concern, GalaxiaStatus, Status } from '../../features/network/status.js';
import type { DetailRow } from '../details.js';
import { explain } from '../explain.js';
import type { Words } from '../i18n.js';

export function statusRows(status: Status, server: string, words: Words): DetailRow[] {
  const { t, format } = words;
  const { pendingPedidos, oldestPedidoSeconds: seconds, census, lastBackup, recentFailures } = status;
  const pedidos = pendingPedidos === null ? t('monitor.unknown') : format.number(pendingPedidos);
  const commands = [...new Set(recentFailures.map(({ command }) => command))].join(', ');
  return [
    [t('field.mucua'), t(status.reachable ? 'monitor.reachable' : 'monitor.unreachable', { server })],
    [t('monitor.login'), t(`monitor.login.${status.login}`)],
    ...status.galaxias.map((galaxia): DetailRow => [galaxia.name, galaxiaText(galaxia, words)]),
    [t('monitor.syncing'), status.syncingSince && format.dateTime(status.syncingSince)],
    [t('monitor.pedidos'), seconds === null ? pedidos : `${pedidos}; ${t('monitor.oldest', { seconds })}`],
    [t('monitor.imports'), status.unfinishedImports.join(', ') || format.number(0)],
    [
      t('monitor.single'),
      census
        ? t('monitor.census', { count: census.none + census.one, files: census.files, time: census.at })
        : t('monitor.no_census'),
    ],
    [
      t('monitor.backup'),
      lastBackup
        ? t(lastBackup.isWhole ? 'monitor.backup_whole' : 'monitor.backup_partial', { time: lastBackup.at })
        : t('monitor.no_backup'),
    ],
    [
      t('monitor.failures'),
      commands && t('monitor.failed_commands', { count: recentFailures.length, commands }),
    ],
  ];
}

function galaxiaText({ last_sync, last_attempt, last_failure, rotas }: GalaxiaStatus, { t }: Words): string {
  return [
    last_sync ? t('monitor.synced', { time: last_sync }) : t('monitor.never'),
    ...(last_failure && last_attempt ? [t('monitor.attempt_failed', { time: last_attempt })] : []),
    ...(rotas === null ? [] : [t('monitor.rotas', { count: rotas })]),
  ].join('; ');
}

/** What is amiss, and what to do. */
export function concernText(concern: Concern, words: Words): string {
  const { t } = words;
  switch (concern.kind) {
    case 'stale': {
      const { name, last_sync } = concern.galaxia;
      return t(last_sync ? 'monitor.stale' : 'monitor.never_synced', { name, time: last_sync ?? '' });
    }
    case 'sync_failed': {
      const { name, failure, last_failure } = concern.galaxia;
      return t('monitor.sync_failed', {
        name,
        reason: failure ? explain(failure, words).message : (last_failure ?? ''),
      });
    }
    case 'no_rotas':
      return t('monitor.no_rotas', { name: concern.galaxia.name });
    case 'old_pedido':
      return t('monitor.old_pedido', { seconds: concern.seconds });
    case 'old_backup':
      return t(concern.at ? 'monitor.old_backup' : 'monitor.never_backed_up', { time: concern.at ?? '' });
    case 'pedidos_unknown':
    case 'backup_failed':
      return t(`monitor.${concern.kind}`);
    default:
      return t(`monitor.concern.${concern.kind}`, { count: concern.count });
  }
}
