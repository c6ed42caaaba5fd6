import type { Galaxia } from '../../domain/directory.js';
import { Failure, isFailure, onFailure, recoverable } from '../../domain/failure.js';
import { runBatch } from '../../engine/batch.js';
import { type Connection, requireLogin } from '../../engine/connection.js';
import { destination, directory, forgetDirectory, galaxiaIn } from '../../engine/places.js';
import { recordRun } from '../../engine/record.js';
import { writeAndConfirm } from '../../engine/write.js';
import { withLock } from '../../store/lock.js';
import { syncLogFile } from '../../store/small-files.js';
import { type Arrivals, arrivalsBetween, type Glimpse, glimpse, hasArrivals } from './arrivals.js';
import { type Processing, processPedidos } from './process.js';
import { recordFalseStart, recordSync } from './sync-record.js';

export const SYNC_LOCK = 'sync';

export interface SyncRequest {
  /** By name, slug or smid. None means the default galaxia. */
  galaxias?: string[] | 'all';
  /** Then process the pedidos of the galaxias that synced, or may have. */
  pedidos?: boolean;
}

export interface GalaxiaSync {
  galaxia: Galaxia;
  /** `unknown`: the reply was lost, and the galaxia does not show the sync yet. */
  result: 'synced' | 'failed' | 'unknown';
  seconds: number;
  /** `null` when the archive could not be read. */
  arrived: Arrivals | null;
  failure?: Failure;
}

export interface SyncReport {
  syncs: GalaxiaSync[];
  pedidos?: Processing | Failure;
}

/** One galaxia after another; one that fails does not stop the rest. Fails as `locked` while another run syncs. */
export function syncGalaxias(
  connection: Connection,
  request: SyncRequest,
  onResult?: (sync: GalaxiaSync) => unknown,
): Promise<SyncReport> {
  return recordRun(
    connection,
    'sync',
    (within) => withLock(within.folders.state, SYNC_LOCK, () => syncEach(within, request, onResult)),
    ({ syncs }) => syncs.map(({ galaxia, failure }) => ({ subject: galaxia.name, failure })),
  );
}

async function syncEach(
  connection: Connection,
  { galaxias: names = [], pedidos }: SyncRequest,
  onResult?: (sync: GalaxiaSync) => unknown,
): Promise<SyncReport> {
  const galaxias = await chosenGalaxias(connection, names).catch((error: unknown) => {
    recordFalseStart(connection, names, recoverable(error));
    throw error;
  });
  // One sync may outlast the token that the next one needs.
  const stopRefreshing = connection.session.keepAlive();
  try {
    const syncs = await runBatch(connection, galaxias, {
      step: 'syncing',
      nameOf: ({ name }) => name,
      work: (galaxia) => syncOne(connection, galaxia),
      onResult(sync) {
        recordSync(connection, sync.galaxia, sync.failure);
        return onResult?.(sync);
      },
    });
    return { syncs, pedidos: pedidos ? await processAfter(connection, syncs) : undefined };
  } finally {
    stopRefreshing();
    forgetDirectory(connection);
  }
}

async function chosenGalaxias(connection: Connection, names: string[] | 'all'): Promise<Galaxia[]> {
  await requireLogin(connection);
  if (names.length === 0) {
    const { galaxia } = await destination(connection);
    if (!connection.choices.galaxia) syncLogFile(connection.folders).merge({ usual: galaxia.smid });
    return [galaxia];
  }
  const listed = await directory(connection);
  return names === 'all' ? listed.galaxias : [...new Set(names.map((name) => galaxiaIn(listed, name)))];
}

async function syncOne(connection: Connection, galaxia: Galaxia): Promise<GalaxiaSync> {
  const started = performance.now();
  const seconds = (): number => Math.round(performance.now() - started) / 1000;
  try {
    const [stamp, before] = await Promise.all([
      lastUpdateOf(connection, galaxia),
      glimpseIfAble(connection, galaxia),
    ]);
    await writeAndConfirm<unknown>(connection, {
      isSlow: true,
      send: () => connection.client.sync.galaxia(galaxia.smid),
      async look(looking) {
        // Only the mucua's own stamps are compared, so neither clock matters. Some mucuas never stamp a sync.
        if (![stamp, null].includes(await lastUpdateOf(looking, galaxia))) return true;
        return before !== null && hasArrivals(before, await glimpse(looking, galaxia));
      },
    });
    const after = before && (await glimpseIfAble(connection, galaxia));
    const arrived = after && arrivalsBetween(before, after, galaxia);
    return { galaxia, result: 'synced', seconds: seconds(), arrived };
  } catch (error) {
    const failure = recoverable(error);
    const ended = { galaxia, seconds: seconds(), arrived: null };
    if (!isFailure(failure, 'outcome_unknown')) return { ...ended, result: 'failed', failure };
    const facts = { galaxia: galaxia.name, code: failure.facts.code };
    return { ...ended, result: 'unknown', failure: new Failure('sync_unconfirmed', facts) };
  }
}

async function lastUpdateOf({ client }: Connection, { smid }: Galaxia): Promise<string | null> {
  const galaxia =
    (await client.galaxias.get(smid).catch(onFailure(['not_found', 'not_offered'], undefined))) ??
    (await client.galaxias.list()).find((listed) => listed.smid === smid);
  return galaxia?.last_update ?? null;
}

function glimpseIfAble(connection: Connection, galaxia: Galaxia): Promise<Glimpse | null> {
  return glimpse(connection, galaxia).catch((error: unknown) => {
    recoverable(error);
    return null;
  });
}

async function processAfter(connection: Connection, syncs: GalaxiaSync[]): Promise<SyncReport['pedidos']> {
  const synced = syncs.filter(({ result }) => result !== 'failed');
  if (synced.length === 0) return undefined;
  try {
    const { mucua_smid } = await destination(connection);
    const places = synced.map(({ galaxia }) => ({ galaxia_smid: galaxia.smid, mucua_smid }));
    return await processPedidos(connection, places);
  } catch (error) {
    return recoverable(error);
  }
}
