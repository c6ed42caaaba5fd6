import { isPending, type Pedido } from '../../domain/copies.js';
import { nameOf } from '../../domain/directory.js';
import { type Failure, onFailure } from '../../domain/failure.js';
import type { Place } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import type { Connection } from '../../engine/connection.js';
import { knownDirectory } from '../../engine/places.js';
import { recordRun } from '../../engine/record.js';
import { writeAndConfirm } from '../../engine/write.js';
import { withLock } from '../../store/lock.js';
import { pedidoPlaces, pendingPedidos } from './pedidos.js';

export interface ProcessReport {
  /** Pedidos that were pending before and no longer are. `null` on a mucua that does not list them. */
  processed: number | null;
  pending: number | null;
  /** The galaxias, by name, that failed while others were done. */
  failures: { galaxia: string; failure: Failure }[];
}

/** One galaxia's pending pedidos, by smid, where the mucua lists them. */
interface GalaxiaResult {
  galaxia: string;
  before?: string[];
  after?: string[];
  isSkipped?: boolean;
  failure?: Failure;
}

/** Makes the mucua fetch the requested files, in `places` or everywhere. Fails as `locked` during another run. */
export async function processPedidos(connection: Connection, places?: Place[]): Promise<ProcessReport> {
  const results = await recordRun(
    connection,
    'pedidos process',
    (within) =>
      withLock(within.folders.state, 'pedidos', async () =>
        processEach(within, places ?? (await pedidoPlaces(within))),
      ),
    (all) =>
      all
        .filter(({ isSkipped }) => !isSkipped)
        .map(({ galaxia, failure }) => ({ subject: galaxia, failure })),
  );
  const failures = results.flatMap(({ galaxia, failure }) => (failure ? { galaxia, failure } : []));
  if (failures[0] && results.every(({ failure, isSkipped }) => failure ?? isSkipped))
    throw failures[0].failure;
  if (results.some(({ after, failure }) => !after && !failure))
    return { processed: null, pending: null, failures };

  // Some mucuas list every pedido under each galaxia.
  const processed = new Set(results.flatMap(({ before = [], after = before }) => without(before, after)));
  const pending = new Set(results.flatMap(({ before = [], after = before }) => without(after, processed)));
  return { processed: processed.size, pending: pending.size, failures };
}

function processEach(connection: Connection, places: Place[]): Promise<GalaxiaResult[]> {
  const { galaxias } = knownDirectory(connection);
  const listed = new Map<Place, string[] | undefined>();
  const resultAt = (place: Place): GalaxiaResult => ({
    galaxia: nameOf(galaxias, place.galaxia_smid),
    before: listed.get(place),
  });

  return runBatch<Place, GalaxiaResult>(connection, places, {
    step: 'pedidos',
    async work(place, _, index) {
      const isListing = [...listed.values()].some(Boolean);
      // The mucua may know of a galaxia without belonging to it.
      const before = isListing
        ? await connection.client.copies
            .pedidos(place)
            .then(pendingSmids, onFailure(['not_offered', 'not_allowed'], []))
        : await pendingAt(connection, place);
      listed.set(place, before);
      // The first place is always asked, in case the listing leaves something out.
      if (index > 0 && before?.length === 0) return { ...resultAt(place), after: [], isSkipped: true };
      await processAt(connection, place, before ?? []);
      return { ...resultAt(place), after: before && (await pendingAt(connection, place)) };
    },
    failed: (place, failure) => ({ ...resultAt(place), failure }),
  });
}

async function processAt(connection: Connection, place: Place, waiting: string[]): Promise<void> {
  await writeAndConfirm<unknown>(connection, {
    isSlow: true,
    send: () => connection.client.copies.process(place),
    async look(looking) {
      const pending = await pendingAt(looking, place);
      return pending !== undefined && without(waiting, pending).length === waiting.length;
    },
  });
}

async function pendingAt(connection: Connection, place: Place): Promise<string[] | undefined> {
  return (await pendingPedidos(connection, [place]))?.map(({ smid }) => smid);
}

function pendingSmids(pedidos: Pedido[]): string[] {
  return pedidos.filter(isPending).map(({ smid }) => smid);
}

function without(smids: string[], others: Iterable<string>): string[] {
  const excluded = new Set(others);
  return smids.filter((smid) => !excluded.has(smid));
}
