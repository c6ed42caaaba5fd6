import { type Failure, isFailure } from '../../domain/failure.js';
import type { Directory } from '../../domain/network.js';
import { lockHolder } from '../../store/lock.js';
import { syncLogFile } from '../../store/sync-log.js';
import type { Connection } from '../core/connection.js';
import { directory, galaxiaIn, knownDirectory } from '../core/places.js';
import { unfinishedImports } from '../import/index.js';
import { pedidoPlaces, pendingPedidos } from './pedidos.js';
import { SYNC_LOCK } from './sync.js';

const CLOCK_SLACK_SECONDS = 300;

/** The syncs that were run from this account on this computer: the mucua keeps no record of them. */
export interface GalaxiaStatus {
  smid: string;
  name: string;
  last_sync: string | null;
  last_attempt: string | null;
  /** The kind of failure that ended the last attempt. */
  last_failure: string | null;
  stale: boolean;
}

export interface Status {
  reachable: boolean;
  /** Why the mucua, or its pedidos, could not be read. */
  failure?: Failure;
  galaxias: GalaxiaStatus[];
  /** `null` without a login that may list them. */
  pendingPedidos: number | null;
  /** The ids of those that were stopped, or ended with files that failed. */
  unfinishedImports: string[];
  syncingSince: string | null;
  isHealthy: boolean;
}

/** With `maxAgeSeconds`, a galaxia is stale when its last good sync is older than that. */
export async function readStatus(connection: Connection, maxAgeSeconds?: number): Promise<Status> {
  let listed: Directory | undefined;
  let pending: number | undefined;
  let failure: Failure | undefined;
  try {
    listed = await directory(connection);
    if (connection.session.username !== undefined)
      pending = (await pendingPedidos(connection, await pedidoPlaces(connection)))?.length;
  } catch (error) {
    if (!isFailure(error) || isFailure(error, 'interrupted', 'unknown_galaxia', 'unknown_mucua')) throw error;
    // An account without roles is enough to watch the syncs.
    if (!listed || error.kind !== 'not_allowed') failure = error;
  }
  const galaxias = galaxiaStatuses(connection, listed ?? knownDirectory(connection), maxAgeSeconds);
  return {
    reachable: listed !== undefined || isFailure(failure, 'wrong_password', 'session_ended', 'login_needed'),
    failure,
    galaxias,
    pendingPedidos: pending ?? null,
    unfinishedImports: unfinishedImports(connection),
    syncingSince: lockHolder(connection.folders.state, SYNC_LOCK)?.since ?? null,
    isHealthy: !failure && !galaxias.some(({ stale }) => stale),
  };
}

function galaxiaStatuses(
  { folders, choices }: Connection,
  listed: Directory,
  maxAgeSeconds?: number,
): GalaxiaStatus[] {
  const log = syncLogFile(folders).read()?.galaxias ?? {};
  const logged = Object.entries(log).map(([smid, { name }]) => ({ smid, name }));
  const isListed = listed.galaxias.length > 0;
  const galaxias = !isListed
    ? logged
    : choices.galaxia
      ? [galaxiaIn(listed, choices.galaxia)]
      : listed.galaxias;
  // A galaxia that nobody syncs from here is not overdue, unless none is synced at all.
  const watchesAll = galaxias.every(({ smid }) => !log[smid]);
  return galaxias.map(({ smid, name }) => {
    const entry = log[smid];
    return {
      smid,
      name,
      last_sync: entry?.lastGood ?? null,
      last_attempt: entry?.lastAttempt ?? null,
      last_failure: entry?.failure ?? null,
      stale:
        maxAgeSeconds !== undefined &&
        (watchesAll || entry !== undefined) &&
        !isWithin(entry?.lastGood, maxAgeSeconds),
    };
  });
}

/** A sync in the future means that the clock was reset, so its age is unknown. */
function isWithin(time: string | undefined, seconds: number): boolean {
  const age = (Date.now() - Date.parse(time ?? '')) / 1000;
  return age >= -CLOCK_SLACK_SECONDS && age <= seconds;
}
