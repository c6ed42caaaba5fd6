import { findNamed, type Galaxia } from '../../domain/directory.js';
import { EXIT } from '../../domain/exit.js';
import { Failure, isFailure, onFailure, recoverable } from '../../domain/failure.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import type { Page } from '../../domain/search.js';
import { runBatch } from '../../engine/batch.js';
import { SABER_KINDS } from '../../engine/catalog/catalog.js';
import { type Connection, requireLogin } from '../../engine/connection.js';
import { destination, directory, forgetDirectory, galaxiaIn, knownDirectory } from '../../engine/places.js';
import { recordRun } from '../../engine/record.js';
import { writeAndConfirm } from '../../engine/write.js';
import { withLock } from '../../store/lock.js';
import { syncLogFile } from '../../store/small-files.js';
import { faultOfNeighbours } from './neighbours.js';
import { processPedidos, type ProcessReport } from './pedidos.js';

const NEWEST_COUNT = 10;

export const SYNC_LOCK = 'sync';

export interface SyncRequest {
  /** By name, slug or smid. None means the default galaxia. */
  galaxias?: string[] | 'all';
  /** Then process the pedidos of the galaxias that synced, or may have. */
  pedidos?: boolean;
  /** After a failure, logs in to the saved neighbours to see which of them lacks this mucua's key. */
  checksKeys?: boolean;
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
  pedidos?: ProcessReport | Failure;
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
  { galaxias: names = [], pedidos, checksKeys }: SyncRequest,
  onResult?: (sync: GalaxiaSync) => unknown,
): Promise<SyncReport> {
  const galaxias = await chosenGalaxias(connection, names).catch((error: unknown) => {
    recordFailedStart(connection, names, recoverable(error));
    throw error;
  });
  // The token may expire during a long sync, and the next sync needs it.
  const stopRefreshing = connection.session.keepAlive();
  try {
    const syncs = await runBatch(connection, galaxias, {
      step: 'syncing',
      nameOf: ({ name }) => name,
      work: (galaxia) => syncOne(connection, galaxia, checksKeys),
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

async function syncOne(connection: Connection, galaxia: Galaxia, checksKeys?: boolean): Promise<GalaxiaSync> {
  const started = performance.now();
  const seconds = (): number => Math.round(performance.now() - started) / 1000;
  try {
    const [stamp, before] = await Promise.all([
      lastUpdateOf(connection, galaxia),
      tryReadNewestItems(connection, galaxia),
    ]);
    await writeAndConfirm<unknown>(connection, {
      isSlow: true,
      send: () => connection.client.sync.galaxia(galaxia.smid),
      async look(looking) {
        // Both times come from the mucua, so our clock does not matter. Some mucuas never update this time.
        if (![stamp, null].includes(await lastUpdateOf(looking, galaxia))) return true;
        return before !== null && hasArrivals(before, await readNewestItems(looking, galaxia));
      },
    });
    const after = before && (await tryReadNewestItems(connection, galaxia));
    const arrived = after && arrivalsBetween(before, after, galaxia);
    return { galaxia, result: 'synced', seconds: seconds(), arrived };
  } catch (error) {
    const failure = recoverable(error);
    const ended = { galaxia, seconds: seconds(), arrived: null };
    if (!isFailure(failure, 'outcome_unknown'))
      return {
        ...ended,
        result: 'failed',
        failure: await withCause(connection, galaxia, failure, checksKeys),
      };
    const facts = { galaxia: galaxia.name, code: failure.facts.code };
    return { ...ended, result: 'unknown', failure: new Failure('sync_unconfirmed', facts) };
  }
}

/** A mucua answers only 500 when a rota leads nowhere. */
async function withCause(
  connection: Connection,
  galaxia: Galaxia,
  failure: Failure,
  checksKeys?: boolean,
): Promise<Failure> {
  if (failure.kind !== 'server_error') return failure;
  const cause = await faultOfNeighbours(connection, galaxia, checksKeys).catch(
    (error: unknown) => void recoverable(error),
  );
  return cause ?? failure;
}

async function lastUpdateOf({ client }: Connection, { smid }: Galaxia): Promise<string | null> {
  const galaxia =
    (await client.galaxias.get(smid).catch(onFailure(['not_found', 'not_offered'], undefined))) ??
    (await client.galaxias.list()).find((listed) => listed.smid === smid);
  return galaxia?.last_update ?? null;
}

function tryReadNewestItems(connection: Connection, galaxia: Galaxia): Promise<NewestItems | null> {
  return readNewestItems(connection, galaxia).catch((error: unknown) => {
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

/** bbx's own record of each galaxia's syncs: the mucua has none. */

export function recordSync({ folders }: Connection, { smid, name }: Galaxia, failure?: Failure): void {
  const log = syncLogFile(folders);
  const galaxias = log.read()?.galaxias ?? {};
  const now = new Date().toISOString();
  const lastGood = failure ? galaxias[smid]?.lastGood : now;
  const record = { name, lastGood, lastAttempt: now, failure: failure?.kind, facts: failure?.facts };
  log.merge({ galaxias: { ...galaxias, [smid]: record } });
}

/** For a sync that failed before it knew its galaxias. They are taken from what was listed last time. */
export function recordFailedStart(connection: Connection, names: string[] | 'all', failure: Failure): void {
  if (![EXIT.failed, EXIT.login, EXIT.tryLater].some((code) => code === failure.exitCode)) return;
  const { choices, host, target, folders } = connection;
  const { galaxias } = knownDirectory(connection);
  const usual =
    choices.galaxia ?? (host.env.BBX_GALAXIA || target.profile.galaxia) ?? syncLogFile(folders).read()?.usual;
  const meant = names.length > 0 ? names : usual ? [usual] : 'all';
  for (const galaxia of galaxias)
    if (meant === 'all' || meant.some((name) => findNamed([galaxia], name)))
      recordSync(connection, galaxia, failure);
}

/** The count and the newest few of each kind. Comparing them before and after a sync shows what it brought. */
export type NewestItems = Record<SaberKind, Page<Saber>>;

/** How the number of items changed; removals elsewhere make it negative. */
export interface Arrivals extends Record<SaberKind, number> {
  /** Those that surely were not there before. What was created long ago is counted, but may not be named. */
  titles: string[];
}

/** A mucua that ignores the filter counts every galaxia, which leaves the difference the same. */
export async function readNewestItems({ client }: Connection, { smid }: Galaxia): Promise<NewestItems> {
  const newest = (kind: SaberKind): Promise<Page<Saber>> =>
    client.saberes.find({ kind, galaxia_smid: smid, perPage: NEWEST_COUNT });
  const [midia, artigo] = await Promise.all([newest('midia'), newest('artigo')]);
  return { midia, artigo };
}

export function arrivalsBetween(before: NewestItems, after: NewestItems, { smid }: Galaxia): Arrivals {
  const fresh = [...newItems(before.midia, after.midia), ...newItems(before.artigo, after.artigo)];
  return {
    midia: after.midia.item_count - before.midia.item_count,
    artigo: after.artigo.item_count - before.artigo.item_count,
    titles: fresh.filter((item) => item.galaxia_smid === smid && item.title).map(({ title }) => title),
  };
}

/** Whether something came from elsewhere. What was uploaded here meanwhile has its files, and proves no sync. */
export function hasArrivals(before: NewestItems, after: NewestItems): boolean {
  return SABER_KINDS.some((kind) => {
    const fresh = newItems(before[kind], after[kind]);
    const madeHere = fresh.filter(({ is_local }) => is_local).length;
    return fresh.length > madeHere || after[kind].item_count - before[kind].item_count > madeHere;
  });
}

/** A removal lets an old item onto the page, so only one that would have been on it before is new. */
function newItems(before: Page<Saber>, after: Page<Saber>): Saber[] {
  const unseen = after.items.filter((item) => !before.items.some(({ smid }) => smid === item.smid));
  if (before.items.length >= before.item_count) return unseen;
  const times = before.items.map(({ created }) => created ?? '');
  const isNewestFirst = times.join() === times.toSorted().reverse().join();
  const oldest = times.at(-1);
  return isNewestFirst && oldest ? unseen.filter(({ created }) => (created ?? '') > oldest) : [];
}
