/** `status` for Prometheus and for Nagios. */
import { countOf } from '../../features/history/alarms.js';
import { Failure, isFailure } from '../../domain/failure.js';
import type { Status } from '../../features/network/status.js';
import { explain, warningText } from '../explain.js';
import type { Words } from '../i18n.js';
import { safeLine } from '../safe.js';
import { concernWarning } from './status.js';

export interface Reading {
  profile?: string;
  server: string;
  /** A failure when bbx could not even ask. */
  status: Status | Failure;
}

type Value = number | boolean | null | undefined;
type Sample = [labels: Record<string, string>, value: Value];

/** Never is 0, so that an alert on the age fires. */
const timestamp = (time: string | null | undefined): number => Math.floor(Date.parse(time ?? '') / 1000) || 0;

const byGalaxia =
  (valueOf: (galaxia: Status['galaxias'][number]) => Value) =>
  ({ galaxias }: Status): Sample[] =>
    galaxias.map((each) => [{ galaxia: each.name, smid: each.smid }, valueOf(each)]);

/** The help is not translated: the textfile collector refuses two files that describe one metric differently. */
// prettier-ignore
const METRICS: [name: string, help: string, read: (status: Status) => Value | Sample[]][] = [
  ['up', 'Whether the mucua answers.', (status) => status.reachable],
  ['healthy', 'Whether a plain bbx status would exit 0.', (status) => status.isHealthy],
  ['logged_in', 'Whether the mucua accepted a login.', (status) => status.login === 'member'],
  ['login_failed', 'Whether the login has expired or is refused.', ({ login }) => login === 'expired' || login === 'refused'],
  ['status_timestamp_seconds', 'When this was read.', () => Math.floor(Date.now() / 1000)],
  ['sync_last_success_timestamp_seconds', 'The last good sync from here, or 0.', byGalaxia((each) => timestamp(each.last_sync))],
  ['sync_failed', 'Whether the last sync from here failed.', byGalaxia((each) => each.last_failure !== null)],
  ['sync_running', 'Whether a sync is running from here.', (status) => status.syncingSince !== null],
  ['rotas', 'Rotas of the galaxia.', byGalaxia((each) => each.rotas)],
  ['pedidos_pending', 'Pedidos that wait.', (status) => status.pendingPedidos],
  ['pedido_oldest_age_seconds', 'How long the oldest pedido has waited.', oldestPedido],
  ['imports_unfinished', 'Imports that were stopped or had failures.', (status) => status.unfinishedImports.length],
  ['recent_failures', 'Commands that failed in the last day.', (status) => status.recentFailures.length],
  ['mass_changed_items', 'Items that others deleted, emptied or overwrote, many at once, lately.', ({ massChange }) => countOf(massChange)],
  ['made_public_items', 'Private items that others made public lately, and that still are.', ({ exposed }) => exposed.length],
  ['backup_last_timestamp_seconds', 'The last backup, or 0.', (status) => timestamp(status.lastBackup?.at)],
  ['backup_last_whole_timestamp_seconds', 'The last backup of everything, or 0.', (status) => timestamp(status.lastBackup?.wholeAt)],
  ['census_last_timestamp_seconds', 'The last count of copies, or 0.', (status) => timestamp(status.census?.at)],
  ['single_copy_files', 'Files with fewer than two trusted copies at the last count.', singleCopies],
  ['uncounted_files', 'Files whose copies were unknown at the last count.', (status) => status.census?.unknown],
];

function oldestPedido({ pendingPedidos, oldestPedidoSeconds }: Status): number | null {
  return pendingPedidos === 0 ? 0 : oldestPedidoSeconds;
}

function singleCopies({ census }: Status): number | null {
  return census && census.none + census.one;
}

/** What is unknown has no sample, rather than a zero. */
export function prometheusLines(readings: Reading[]): string[] {
  return METRICS.flatMap(([name, help, read]) => {
    const lines = readings.flatMap(({ profile = '', server, status }) => {
      const found = status instanceof Failure ? (['up', 'healthy'].includes(name) ? 0 : null) : read(status);
      const samples: Sample[] = Array.isArray(found) ? found : [[{}, found]];
      return samples.flatMap(([labels, value]) =>
        value === null || value === undefined
          ? []
          : `bbx_${name}{${labelsOf({ profile, server, ...labels })}} ${Number(value)}`,
      );
    });
    return lines.length > 0 ? [`# HELP bbx_${name} ${help}`, `# TYPE bbx_${name} gauge`, ...lines] : [];
  });
}

function labelsOf(labels: Record<string, string>): string {
  return Object.entries(labels)
    .map(([name, value]) => `${name}="${safeLine(value).replace(/["\\]/g, '\\$&')}"`)
    .join(',');
}

const STATES = ['OK', 'WARNING', 'CRITICAL', 'UNKNOWN'] as const;
type NagiosCode = 0 | 1 | 2 | 3;
const WORST_FIRST = [2, 3, 1, 0] as const;

/** One line, and the plugin's exit code. With several mucuas, the worst decides and comes first. */
export function nagiosReport(readings: Reading[], words: Words): { line: string; code: NagiosCode } {
  const verdicts = readings
    .map((reading) => verdictOf(reading, words))
    .sort((first, second) => WORST_FIRST.indexOf(first.code) - WORST_FIRST.indexOf(second.code));
  const code = verdicts[0]?.code ?? 3;
  const text = safeLine(verdicts.map((each) => each.text).join(' ')).replaceAll('|', '/');
  const data = readings.flatMap(({ profile, status }) =>
    isFailure(status) ? [] : performanceData(status, readings.length > 1 ? `${profile}_` : ''),
  );
  return { code, line: `BBX ${STATES[code]} - ${text}${data.length > 0 ? ` | ${data.join(' ')}` : ''}` };
}

function verdictOf({ profile, server, status }: Reading, words: Words): { code: NagiosCode; text: string } {
  const named = (text: string): string => [profile ?? server, text].filter(Boolean).join(': ');
  if (isFailure(status)) return { code: 3, text: named(explain(status, words).message) };
  const concerns = ['fail', 'warn'].flatMap((level) =>
    status.concerns.filter((each) => each.level === level),
  );
  const texts = [
    ...(status.failure ? [explain(status.failure, words).message] : []),
    ...concerns.map((concern) => warningText(concernWarning(concern, words), words)),
  ];
  const code = !status.isHealthy ? 2 : texts.length > 0 ? 1 : 0;
  return { code, text: named(texts.join(' ') || words.t('monitor.fine')) };
}

function performanceData(status: Status, prefix: string): string[] {
  const ageOf = (time?: string | null): number | null =>
    time ? Math.max(0, Math.floor(Date.now() / 1000) - timestamp(time)) : null;
  const [oldestSync] = status.galaxias.flatMap(({ last_sync }) => last_sync ?? []).sort();
  const rotas = status.galaxias.flatMap((each) => each.rotas ?? []);
  const values: [label: string, value: number | null, unit?: string][] = [
    ['up', Number(status.reachable)],
    ['sync_age', ageOf(oldestSync), 's'],
    ['rotas', rotas.length > 0 ? rotas.reduce((sum, count) => sum + count) : null],
    ['pedidos', status.pendingPedidos],
    ['pedido_age', oldestPedido(status), 's'],
    ['unfinished_imports', status.unfinishedImports.length],
    ['backup_age', ageOf(status.lastBackup?.wholeAt), 's'],
    ['single_copies', singleCopies(status)],
  ];
  return values.flatMap(([label, value, unit = '']) =>
    value === null ? [] : `${prefix}${label}=${value}${unit}`,
  );
}
