import { wantedFiles } from '../../domain/census.js';
import { isPending, type Pedido } from '../../domain/copies.js';
import { nameOf } from '../../domain/directory.js';
import { Failure, onFailure, recoverable } from '../../domain/failure.js';
import { parseReference } from '../../domain/reference.js';
import type { Place, Saber } from '../../domain/saber.js';
import { type Many, runBatch } from '../../engine/batch.js';
import type { Connection } from '../../engine/connection.js';
import { destination, directory, knownDirectory } from '../../engine/places.js';
import { recordAction, recordRun, withoutHistory } from '../../engine/record.js';
import { writeAndConfirm } from '../../engine/write.js';
import { withLock } from '../../store/lock.js';
import { pedidosSeenFile } from '../../store/small-files.js';
import { lookUp, type Missing } from '../search/look-up.js';
import { select, type Selection } from '../search/select.js';
import { countCopiesOfEach } from './copies.js';

const MOST_TITLES = 20;

/** A pedido, and the place that listed it. */
export type PlacedPedido = Pedido & Place;

/** Every galaxia, the default first, since a pedido is filed with its item. `--galaxia` narrows it to one. */
export async function pedidoPlaces(connection: Connection): Promise<Place[]> {
  const { galaxia_smid, mucua_smid } = await destination(connection);
  const others = connection.choices.galaxia ? [] : (await directory(connection)).galaxias;
  const galaxias = new Set([galaxia_smid, ...others.map(({ smid }) => smid)]);
  return [...galaxias].map((smid) => ({ galaxia_smid: smid, mucua_smid }));
}

export async function listPedidos({ client }: Connection, places: Place[]): Promise<PlacedPedido[]> {
  const found = new Map<string, PlacedPedido>();
  for (const [index, place] of places.entries()) {
    const listing = client.copies.pedidos(place);
    // The mucua may know of a galaxia without belonging to it.
    const pedidos = await (index === 0
      ? listing
      : listing.catch(onFailure(['not_offered', 'not_allowed'], [])));
    for (const pedido of pedidos)
      if (!found.has(pedido.smid)) found.set(pedido.smid, { ...pedido, ...place });
  }
  return [...found.values()];
}

/** `undefined` on a mucua that does not list its pedidos. */
export function pendingPedidos(connection: Connection, places: Place[]): Promise<PlacedPedido[] | undefined> {
  return listPedidos(connection, places).then(
    (pedidos) => pedidos.filter(isPending),
    onFailure(['not_offered', 'ambiguous_call'], undefined),
  );
}

/**
 * The least time that each has waited. A pedido's date has no time zone, or is missing. So it is read as local time and
 * as UTC, and the later one is used. The result is never less than the time since bbx first saw the pedido.
 */
export function secondsWaited({ client, folders, choices }: Connection, pending: Pedido[]): number[] {
  const file = pedidosSeenFile(folders);
  const known = file.read()?.since ?? {};
  const now = Date.now();
  const since = Object.fromEntries(pending.map(({ smid }) => [smid, Math.min(now, known[smid] ?? now)]));
  const toSave = choices.galaxia ? { ...known, ...since } : since;
  if (JSON.stringify(toSave) !== JSON.stringify(known)) file.write({ since: toSave });
  return pending.map(({ smid, created }) => {
    const readings = [`${created}`, `${created}Z`].map((text) => Date.parse(text)).filter(Number.isFinite);
    const dated = readings.length > 0 ? Math.max(...readings) - (client.clockOffset ?? 0) : now;
    return Math.round((now - Math.min(dated, since[smid] ?? now)) / 1000);
  });
}

/** Titles by item smid, for the first few pedidos only: each costs a search of the mucua. */
export async function titlesOf(connection: Connection, pedidos: Pedido[]): Promise<Map<string, string>> {
  const titles = new Map<string, string>();
  const smids = new Set(pedidos.flatMap(({ saber_smid }) => saber_smid ?? []));
  for (const smid of [...smids].slice(0, MOST_TITLES)) {
    try {
      titles.set(smid, (await lookUp(connection, smid)).title);
    } catch (error) {
      if (recoverable(error).kind !== 'not_found') break;
    }
  }
  return titles;
}

/** What each id means: a pedido's own smid, or an item, for all of its pedidos. Any that means none fails. */
export function pedidosNamed(listed: PlacedPedido[], ids: string[]): PlacedPedido[] {
  const named = ids.flatMap((id) => {
    const own = listed.filter(({ smid }) => smid === id);
    const found =
      own.length > 0 ? own : listed.filter(({ saber_smid }) => saber_smid === parseReference(id).id);
    if (found.length === 0) throw new Failure('unknown_pedido', { id });
    return found;
  });
  return [...new Set(named)];
}

export async function removePedidos(connection: Connection, pedidos: PlacedPedido[]): Promise<void> {
  await recordAction(connection, 'pedidos remove', (within) =>
    runBatch(within, pedidos, { step: 'removing', work: (pedido) => removePedido(within, pedido) }),
  );
}

function removePedido(connection: Connection, pedido: PlacedPedido): Promise<unknown> {
  return writeAndConfirm<unknown>(connection, {
    about: { command: 'pedidos remove', subject: pedido.smid },
    ifNotShown: () => new Failure('change_not_shown', { operation: 'removePedido' }),
    send: () => connection.client.copies.withdraw(pedido, pedido),
    look: async ({ client }) =>
      !(await client.copies.pedidos(pedido)).some(
        (each) => each.smid === pedido.smid && each.status === pedido.status,
      ),
  });
}

export interface CopyRequest {
  ref: string;
  title: string | null;
  /** `pending`: it had been asked for already. `local`: the mucua has the files. `planned`: in a dry run. */
  result: 'requested' | 'planned' | 'pending' | 'local' | 'failed';
  failure?: Failure;
}

export interface RequestRules {
  /** Asks even when the record says that the files are here. */
  force?: boolean;
  /** Only for the files that have fewer trusted copies. */
  fewerThan?: number;
  dryRun?: boolean;
}

function lacksCopy(item: Saber): boolean {
  return !item.is_local && item.content.length > 0;
}

/** What to hand to `requestCopies`. Under `fewerThan`, an item's `content` holds only the files to ask for. */
export async function selectItemsToRequest(
  connection: Connection,
  selection: Selection,
  { force, fewerThan }: RequestRules,
): Promise<{ wanted: Many<Saber | Missing>; isComplete: boolean }> {
  const where = (item: Saber): boolean => (force ? item.content.length > 0 : lacksCopy(item));
  const { items, missing, isComplete } = await select(connection, { ...selection, where });
  if (fewerThan === undefined && missing.length === 0) return { wanted: items, isComplete };
  if (fewerThan === undefined) {
    // Results come in the order of the refs.
    const inOrder: (Saber | Missing)[] = [...items];
    for (const each of missing) inOrder.splice(selection.refs?.indexOf(each.ref) ?? 0, 0, each);
    return { wanted: inOrder, isComplete };
  }

  const wanted: (Saber | Missing)[] = [...missing];
  await countCopiesOfEach(connection, items, (item, files, failure) => {
    // An item that could not be counted fails: asking for all such items might fill the disk.
    if (failure) return wanted.push({ ref: item.ref, failure });
    const checksums = wantedFiles(item, files, fewerThan, force).map(({ hash_sum }) => hash_sum);
    const content = item.content.filter(({ hash_sum }) => checksums.includes(hash_sum));
    return content.length > 0 && wanted.push({ ...item, content });
  });
  return { wanted, isComplete };
}

/** Makes a pedido for each file that has none yet. One item that fails does not stop the rest. */
export async function requestCopies(
  connection: Connection,
  items: Many<Saber | Missing>,
  onResult?: (result: CopyRequest) => unknown,
  { force, dryRun }: RequestRules = {},
): Promise<CopyRequest[]> {
  if (items.length === 0) return [];
  const pending = await pendingPedidos(connection, await pedidoPlaces(connection));
  const asked = new Set(pending?.map(keyOfPedido));

  async function request(within: Connection, item: Saber): Promise<CopyRequest['result']> {
    if (item.is_local && !force) return 'local';
    const checksums = [...new Set(item.content.map(({ hash_sum }) => hash_sum).filter(Boolean))];
    if (checksums.length === 0) throw new Failure('nothing_to_copy', { title: item.title });
    const missing = checksums.filter(
      (hash_sum) => !asked.has(keyOfPedido({ saber_smid: item.smid, hash_sum })),
    );
    if (missing.length === 0) return 'pending';
    if (dryRun) return 'planned';
    for (const hash_sum of missing) asked.add(await requestFile(within, item, hash_sum));
    return 'requested';
  }

  return recordAction(
    connection,
    'pedidos add',
    (within) =>
      runBatch<Saber | Missing, CopyRequest>(within, items, {
        step: 'sending',
        async work(item) {
          if ('failure' in item) throw item.failure;
          return { ref: item.ref, title: item.title, result: await request(within, item) };
        },
        failed(item, failure) {
          if (items.length === 1) throw failure;
          return { ref: item.ref, title: 'title' in item ? item.title : null, result: 'failed', failure };
        },
        onResult,
      }),
    {
      outcomesOf: (results) => results.map(({ ref, title, failure }) => ({ subject: title ?? ref, failure })),
    },
  );
}

async function requestFile(connection: Connection, item: Saber, hash_sum: string): Promise<string> {
  const key = keyOfPedido({ saber_smid: item.smid, hash_sum });
  await writeAndConfirm<unknown>(connection, {
    about: { command: 'pedidos add', subject: item.title },
    send: () => connection.client.copies.request(item, hash_sum),
    look: async (looking) =>
      (await pendingPedidos(looking, await pedidoPlaces(looking)))?.map(keyOfPedido).includes(key) ?? false,
  });
  return key;
}

function keyOfPedido({ saber_smid, hash_sum }: Pick<Pedido, 'saber_smid' | 'hash_sum'>): string {
  return JSON.stringify([saber_smid, hash_sum]);
}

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

/** Makes the mucua look for these items' files, also among those that it was just sent. Gives the first failure. */
export async function fileAndProcessPedidos(given: Connection, items: Saber[]): Promise<Failure | undefined> {
  if (items.length === 0) return undefined;
  // These flags place new items. A pedido is filed in the galaxia of its own item.
  const connection = { ...given, choices: { ...given.choices, galaxia: undefined, mucua: undefined } };
  // Left out of the history, whose last entry must be the one that `undo` can take back.
  const requests = await requestCopies(withoutHistory(connection), items, undefined, { force: true });
  const { failures } = await processPedidos(connection);
  return [...requests, ...failures].find(({ failure }) => failure)?.failure;
}
