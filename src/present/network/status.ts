import type { Concern, GalaxiaStatus, Status } from '../../features/network/status.js';
import type { DetailRow } from '../columns.js';
import { explain, type Warning } from '../explain.js';
import type { Words } from '../i18n.js';
import { shellWord } from '../safe.js';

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
export function concernWarning(concern: Concern, words: Words): Warning {
  switch (concern.kind) {
    case 'stale': {
      const { name, last_sync } = concern.galaxia;
      return { kind: last_sync ? 'status_stale' : 'status_never_synced', name, time: last_sync ?? '' };
    }
    case 'sync_failed': {
      const { name, failure, last_failure } = concern.galaxia;
      const reason = failure ? explain(failure, words).message : (last_failure ?? '');
      return { kind: 'status_sync_failed', name, reason };
    }
    case 'no_rotas':
      return { kind: 'status_no_rotas', name: concern.galaxia.name };
    case 'old_backup':
      return { kind: concern.at ? 'status_old_backup' : 'status_never_backed_up', time: concern.at ?? '' };
    case 'made_public': {
      const { noun, items } = concern;
      const refs = items.map(({ smid }) => shellWord(smid)).join(' ');
      const command = `${words.bbx} ${noun} edit ${refs} --private --yes`;
      return { kind: 'status_made_public', cause: noun, count: items.length, command };
    }
    default:
      return { ...concern, kind: `status_${concern.kind}` };
  }
}
