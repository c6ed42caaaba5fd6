import { DAY_MS } from '../../domain/day.js';
import { type Directory, findNamed, type Galaxia } from '../../domain/directory.js';
import { Failure, isFailure, isOutage, onFailure, recoverable } from '../../domain/failure.js';
import { revived } from '../../domain/history.js';
import type { SaberId, SaberKind } from '../../domain/saber.js';
import { SABER_KINDS } from '../../engine/catalog/catalog.js';
import type { Connection } from '../../engine/connection.js';
import { directory, galaxiaIn, knownDirectory } from '../../engine/places.js';
import { lockHolder } from '../../store/lock.js';
import {
  type LastBackup,
  lastBackupFile,
  type LastCensus,
  lastCensusFile,
  syncLogFile,
} from '../../store/small-files.js';
import { type Alarms, countOf, type MassChange, readAlarms } from '../history/alarms.js';
import { listHistory, type PastAction } from '../history/list.js';
import { checkReachable } from '../setup/login.js';
import { unfinishedImports } from '../upload/imports.js';
import { backupToRestore, isRefusedForLoss } from './lost-disk.js';
import { pedidoPlaces, pendingPedidos, secondsWaited } from './pedidos.js';
import { countRotas } from './rotas.js';
import { SYNC_LOCK } from './sync.js';

const CLOCK_TOLERANCE_SECONDS = 300;

/** The attempts are those of this account on this computer. Of other syncs, only the galaxia's own stamp tells. */
export interface GalaxiaStatus {
  smid: string;
  name: string;
  last_sync: string | null;
  last_attempt: string | null;
  /** The kind of failure that ended the last attempt. */
  last_failure: string | null;
  /** The same with its facts, which older records lack. */
  failure?: Failure;
  stale: boolean;
  /** These three are `null` when they cannot be listed; the last also when there are none. */
  rotas: number | null;
  pending_pedidos: number | null;
  oldest_pedido_seconds: number | null;
}

/** A problem. `fail` makes the status unhealthy, `warn` is for a monitor to show, and `note` only for people. */
export type Concern = { level: 'fail' | 'warn' | 'note' } & (
  | { kind: 'stale' | 'no_rotas' | 'sync_failed'; galaxia: GalaxiaStatus }
  | { kind: 'old_pedido'; seconds: number }
  | { kind: 'old_backup'; at: string | undefined }
  | { kind: 'pedidos_unknown' | 'backup_failed' }
  | ({ kind: 'mass_change' } & MassChange)
  | { kind: 'made_public'; noun: SaberKind; items: SaberId[] }
  | { kind: 'needs_restore'; path: string }
  | { kind: 'single_copies' | 'uncounted'; count: number; time: string }
  | { kind: 'imports'; count: number }
);

export interface Status extends Alarms {
  reachable: boolean;
  /** Why the mucua, or its pedidos, could not be read. */
  failure?: Failure;
  login: 'member' | 'visitor' | 'expired' | 'refused' | 'unknown';
  galaxias: GalaxiaStatus[];
  /** `null` without a login that may list them. */
  pendingPedidos: number | null;
  oldestPedidoSeconds: number | null;
  /** The ids of those that were stopped, or ended with files that failed. */
  unfinishedImports: string[];
  syncingSince: string | null;
  census: LastCensus | null;
  lastBackup: LastBackup | null;
  /** The backup's folder, when the mucua has lost its disk or most of its items and is not restored yet. */
  restoreFrom?: string;
  /** Of the last day, the newest first. */
  recentFailures: PastAction[];
  concerns: Concern[];
  isHealthy: boolean;
}

interface MucuaAnswers {
  listed?: Directory;
  pending?: { galaxia_smid: string; seconds: number }[];
  /** By galaxia smid. */
  rotas: Map<string, number | null>;
  failure?: Failure;
}

/** The most seconds since the last good sync, the oldest pedido and the last whole backup. */
export interface AgeLimits {
  maxAge?: number;
  maxPedidoAge?: number;
  maxBackupAge?: number;
}

export async function readStatus(connection: Connection, limits: AgeLimits = {}): Promise<Status> {
  const { folders } = connection;
  const answers = await askMucua(connection);
  const reachable =
    answers.listed !== undefined || (!isOutage(answers.failure) && (await answersVisitors(connection)));
  const login = loginOf(connection, answers, reachable);
  const failure = answers.failure ?? (login === 'expired' ? new Failure('session_ended', {}) : undefined);
  const galaxias = galaxiaStatuses(connection, answers, limits.maxAge);
  const alarms = await readAlarms(connection, login === 'member');
  const signs = {
    hasNoRotas: galaxias.every(({ rotas }) => rotas === 0),
    hasLostItems: alarms.massChange.deleted > 0,
  };
  const facts = {
    reachable,
    failure,
    login,
    galaxias,
    pendingPedidos: answers.pending?.length ?? null,
    oldestPedidoSeconds: oldestOf(answers.pending),
    unfinishedImports: unfinishedImports(connection),
    syncingSince: lockHolder(folders.state, SYNC_LOCK)?.since ?? null,
    census: lastCensusFile(folders).read() ?? null,
    lastBackup: lastBackupFile(folders).read() ?? null,
    ...alarms,
    restoreFrom: await backupToRestore(connection, login === 'member' ? signs : undefined),
    recentFailures: listHistory(connection, { failed: true, since: new Date(Date.now() - DAY_MS) }),
  };
  const concerns = [...concernsOf(facts, limits)];
  return { ...facts, concerns, isHealthy: !failure && concerns.every(({ level }) => level !== 'fail') };
}

async function askMucua(connection: Connection): Promise<MucuaAnswers> {
  const answers: MucuaAnswers = { rotas: new Map() };
  try {
    answers.listed = await directory(connection);
    if (connection.session.username === undefined) return answers;
    const { galaxia: only } = connection.choices;
    const galaxias = only ? [galaxiaIn(answers.listed, only)] : answers.listed.galaxias;
    const [pending] = await Promise.all([
      pedidoPlaces(connection)
        .then((places) => pendingPedidos(connection, places))
        // An account without roles is enough to watch the syncs.
        .catch(onFailure(['not_allowed'], undefined)),
      ...galaxias.map(async (galaxia) =>
        answers.rotas.set(galaxia.smid, await countRotas(connection, galaxia)),
      ),
    ]);
    const waits = pending && secondsWaited(connection, pending);
    answers.pending = pending?.map(({ galaxia_smid }, index) => ({
      galaxia_smid,
      seconds: waits?.[index] ?? 0,
    }));
  } catch (error) {
    if (isFailure(error, 'unknown_galaxia', 'unknown_mucua')) throw error;
    answers.failure = recoverable(error);
  }
  return answers;
}

/** Shows whether the login failed, or the mucua itself. */
function answersVisitors(connection: Connection): Promise<boolean> {
  return checkReachable(connection).then(
    () => true,
    (error: unknown) => !recoverable(error),
  );
}

function loginOf(
  { session, store, target }: Connection,
  { listed, failure }: MucuaAnswers,
  reachable: boolean,
): Status['login'] {
  const { name, profile } = target;
  if (session.username === undefined)
    return name !== undefined && store.credentials.hasExpired(name, profile.server) ? 'expired' : 'visitor';
  if (isFailure(failure, 'session_ended')) return 'expired';
  if (listed) return 'member';
  return reachable && !session.current ? 'refused' : 'unknown';
}

function galaxiaStatuses(
  connection: Connection,
  answers: MucuaAnswers,
  maxAgeSeconds?: number,
): GalaxiaStatus[] {
  const { folders, choices } = connection;
  const listed = answers.listed ?? knownDirectory(connection);
  const log = syncLogFile(folders).read()?.galaxias ?? {};
  const logged = Object.entries(log).map(([smid, { name }]) => ({ smid, name }));
  let galaxias = logged;
  if (listed.galaxias.length > 0)
    galaxias = choices.galaxia ? [galaxiaIn(listed, choices.galaxia)] : listed.galaxias;
  const statuses = galaxias.map(({ smid, name }): GalaxiaStatus => {
    const { lastGood, lastAttempt, failure: kind, facts } = log[smid] ?? {};
    const pending = answers.pending?.filter(({ galaxia_smid }) => galaxia_smid === smid);
    return {
      smid,
      name,
      last_sync:
        syncedElsewhere(connection, findNamed(listed.galaxias, smid), lastAttempt) ?? lastGood ?? null,
      last_attempt: lastAttempt ?? null,
      last_failure: kind ?? null,
      failure: kind && facts ? revived({ kind, facts }) : undefined,
      stale: false,
      rotas: answers.rotas.get(smid) ?? null,
      pending_pedidos: pending?.length ?? null,
      oldest_pedido_seconds: oldestOf(pending),
    };
  });
  if (maxAgeSeconds !== undefined)
    for (const each of monitoredGalaxias(statuses)) each.stale = !isWithin(each.last_sync, maxAgeSeconds);
  return statuses;
}

/** When the mucua last touched the galaxia, if that was after our last attempt. A time with no zone is read as UTC. */
function syncedElsewhere(
  { client }: Connection,
  galaxia?: Galaxia,
  lastAttempt?: string,
): string | undefined {
  const stamp = galaxia?.last_update;
  if (!stamp || stamp === galaxia.raw.created) return undefined;
  const time =
    Date.parse(/(Z|[+-]\d\d:?\d\d)$/.test(stamp) ? stamp : `${stamp}Z`) - (client.clockOffset ?? 0);
  const tolerance = CLOCK_TOLERANCE_SECONDS * 1000;
  const isNew = !lastAttempt || time > Date.parse(lastAttempt) + tolerance;
  return isNew && time < Date.now() + tolerance ? new Date(time).toISOString() : undefined;
}

/** A galaxia that nobody syncs from here raises no alarm, unless none is synced at all. */
function monitoredGalaxias(galaxias: GalaxiaStatus[]): GalaxiaStatus[] {
  const tried = galaxias.filter(({ last_attempt }) => last_attempt);
  const synced = galaxias.filter(({ last_sync }) => last_sync);
  return [tried, synced].find(({ length }) => length > 0) ?? galaxias;
}

function* concernsOf(
  status: Omit<Status, 'concerns' | 'isHealthy'>,
  { maxPedidoAge, maxBackupAge }: AgeLimits,
): Generator<Concern> {
  const { galaxias, census, oldestPedidoSeconds: seconds, massChange, restoreFrom } = status;
  if (restoreFrom) yield { kind: 'needs_restore', level: 'fail', path: restoreFrom };
  for (const galaxia of galaxias) {
    if (galaxia.stale) yield { kind: 'stale', level: 'fail', galaxia };
    if (galaxia.last_failure) yield { kind: 'sync_failed', level: 'warn', galaxia };
    // The restore puts the rotas back, and must come before any sync.
    if (galaxia.rotas === 0 && !restoreFrom)
      yield {
        kind: 'no_rotas',
        level: monitoredGalaxias(galaxias).includes(galaxia) ? 'warn' : 'note',
        galaxia,
      };
  }
  if (maxPedidoAge !== undefined) {
    if (status.pendingPedidos === null && !status.failure) yield { kind: 'pedidos_unknown', level: 'fail' };
    if (seconds !== null && seconds > maxPedidoAge) yield { kind: 'old_pedido', level: 'fail', seconds };
  }
  const { at = '', wholeAt } = status.lastBackup ?? {};
  if (maxBackupAge !== undefined && !isWithin(wholeAt ?? null, maxBackupAge))
    yield { kind: 'old_backup', level: 'fail', at: wholeAt };
  if (
    status.recentFailures.some(
      (each) => each.command === 'backup create' && each.at >= at && (restoreFrom || !isRefusedForLoss(each)),
    )
  )
    yield { kind: 'backup_failed', level: 'warn' };
  if (countOf(massChange) > 0 && !restoreFrom) yield { kind: 'mass_change', level: 'warn', ...massChange };
  for (const noun of SABER_KINDS) {
    const items = status.exposed.filter(({ kind }) => kind === noun);
    if (items.length > 0) yield { kind: 'made_public', level: 'warn', noun, items };
  }
  const { length } = status.unfinishedImports;
  if (length > 0) yield { kind: 'imports', level: 'warn', count: length };
  if (!census) return;
  const counts = [
    ['single_copies', census.none + census.one],
    ['uncounted', census.unknown],
  ] as const;
  for (const [kind, count] of counts) if (count > 0) yield { kind, level: 'warn', count, time: census.at };
}

function oldestOf(pending: MucuaAnswers['pending']): number | null {
  return pending?.length ? pending.reduce((most, { seconds }) => Math.max(most, seconds), 0) : null;
}

/** A sync in the future means that the clock was reset, so its age is unknown. */
function isWithin(time: string | null, seconds: number): boolean {
  const age = (Date.now() - Date.parse(time ?? '')) / 1000;
  return age >= -CLOCK_TOLERANCE_SECONDS && age <= seconds;
}
