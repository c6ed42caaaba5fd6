import type { GalaxiaStatus, Status } from '../../../features/network/status.js';
import { wrap } from '../../../present/columns.js';
import { detailLines, type DetailRow } from '../../../present/details.js';
import type { Words } from '../../../present/i18n.js';
import type { Style } from '../../../present/style.js';
import { advise } from '../../kit/advice.js';
import { deedText } from '../history/deed.js';

const FAILURES_NAMED = 3;

/** Why a galaxia's last sync failed, and what else is amiss with it. */
export function troubleLines(galaxia: GalaxiaStatus, width: number, words: Words, style: Style): string[] {
  const { t } = words;
  const { failure, last_failure, last_attempt, rotas } = galaxia;
  const why = failure && advise(failure, words);
  const failed = `✗ ${t('status.failed_at', { time: last_attempt ?? '' })} ${why?.message ?? last_failure}`;
  return [
    ...(last_failure ? wrap(failed, width).map(style.bad) : []),
    ...(last_failure && why ? wrap(why.next, width).map(style.dim) : []),
    ...(rotas === 0 ? wrap(`! ${t('status.no_rotas')}`, width).map(style.accent) : []),
  ];
}

/** What concerns the whole mucua: single copies, the backup and the last day's failures. */
export function mucuaLines(status: Status, width: number, words: Words, style: Style): string[] {
  const { t, format } = words;
  const { census, lastBackup: backup, recentFailures, unfinishedImports, syncingSince } = status;
  const more = recentFailures.length - FAILURES_NAMED;
  const failures = recentFailures
    .slice(0, FAILURES_NAMED)
    .map((action) => `${format.ago(action.at)}: ${deedText(action, words)}`);
  const rows: DetailRow[] = [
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
