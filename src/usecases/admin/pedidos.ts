import { isPending, type Pedido } from '../../domain/copies.js';
import { Failure, onFailure, survivable } from '../../domain/failure.js';
import { parseReference } from '../../domain/reference.js';
import type { Place, Saber } from '../../domain/saber.js';
import { withLock } from '../../store/lock.js';
import { findSaber, type Missing } from '../catalog/index.js';
import { runBatch } from '../core/batch.js';
import type { Connection } from '../core/connection.js';
import { destination, directory } from '../core/places.js';
import { writeAndConfirm } from '../core/writes.js';

const MOST_TITLES = 20;

/** A pedido, and the place that listed it. */
export type PlacedPedido = Pedido & Place;

export interface Processing {
  /** Pedidos that were pending before and no longer are. `null` on a mucua that does not list them. */
  processed: number | null;
  pending: number | null;
}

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

/** Titles by item smid, for the first few pedidos only: each costs a search of the mucua. */
export async function titlesOf(connection: Connection, pedidos: Pedido[]): Promise<Map<string, string>> {
  const titles = new Map<string, string>();
  const smids = new Set(pedidos.flatMap(({ saber_smid }) => saber_smid ?? []));
  for (const smid of [...smids].slice(0, MOST_TITLES)) {
    try {
      titles.set(smid, (await findSaber(connection, smid)).title);
    } catch (error) {
      if (survivable(error).kind !== 'not_found') break;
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
  await runBatch(connection, pedidos, {
    step: 'removing',
    work: (pedido) => removePedido(connection, pedido),
  });
}

function removePedido(connection: Connection, pedido: PlacedPedido): Promise<unknown> {
  return writeAndConfirm<unknown>(connection, {
    ifNotShown: () => new Failure('change_not_shown', { operation: 'removePedido' }),
    send: () => connection.client.copies.withdraw(pedido, pedido),
    look: async ({ client }) =>
      !(await client.copies.pedidos(pedido)).some(
        (each) => each.smid === pedido.smid && each.status === pedido.status,
      ),
  });
}

/** Has the mucua fetch what was asked for. It fails as `locked` while another run does the same. */
export function processPedidos(connection: Connection, places: Place[]): Promise<Processing> {
  return withLock(connection.folders.state, 'pedidos', async () => {
    const before = await pendingPedidos(connection, places);
    await runBatch(connection, places, {
      step: 'pedidos',
      async work(place, _, index) {
        const waiting = before?.filter(({ galaxia_smid }) => galaxia_smid === place.galaxia_smid);
        // The first place is always asked, in case the listing leaves something out.
        if (index === 0 || waiting?.length !== 0) await processAt(connection, place, waiting ?? []);
      },
    });
    const after = before && (await pendingPedidos(connection, places));
    if (!before || !after) return { processed: null, pending: null };
    return { processed: before.length - among(before, after), pending: after.length };
  });
}

async function processAt(connection: Connection, place: Place, waiting: Pedido[]): Promise<void> {
  await writeAndConfirm<unknown>(connection, {
    isSlow: true,
    send: () => connection.client.copies.process(place),
    async look(looking) {
      const pending = await pendingPedidos(looking, [place]);
      return pending !== undefined && among(waiting, pending) === 0;
    },
  });
}

function among(pedidos: Pedido[], others: Pedido[]): number {
  const smids = new Set(others.map(({ smid }) => smid));
  return pedidos.filter(({ smid }) => smids.has(smid)).length;
}

export interface CopyRequest {
  ref: string;
  title: string | null;
  /** `pending`: it had been asked for already. `local`: the mucua has the files. */
  result: 'requested' | 'pending' | 'local' | 'failed';
  failure?: Failure;
}

export function lacksCopy(item: Saber): boolean {
  return !item.is_local && item.content.length > 0;
}

/** Makes a pedido for each file that has none yet. `force` asks even when the record says that it is here. */
export async function requestCopies(
  connection: Connection,
  items: (Saber | Missing)[],
  onResult?: (result: CopyRequest) => unknown,
  { force = false } = {},
): Promise<CopyRequest[]> {
  if (items.length === 0) return [];
  const pending = await pendingPedidos(connection, await pedidoPlaces(connection));
  const asked = new Set(pending?.map(keyOf));
  return runBatch<Saber | Missing, CopyRequest>(connection, items, {
    step: 'sending',
    async work(item) {
      if ('failure' in item) throw item.failure;
      return {
        ref: item.ref,
        title: item.title,
        result: item.is_local && !force ? 'local' : await requestFiles(connection, item, asked),
      };
    },
    failed(item, failure) {
      if (items.length === 1) throw failure;
      return { ref: item.ref, title: 'title' in item ? item.title : null, result: 'failed', failure };
    },
    onResult,
  });
}

async function requestFiles(
  connection: Connection,
  item: Saber,
  asked: Set<string>,
): Promise<CopyRequest['result']> {
  const sums = [...new Set(item.content.map(({ hash_sum }) => hash_sum).filter(Boolean))];
  if (sums.length === 0) throw new Failure('nothing_to_copy', { title: item.title });
  const missing = sums.filter((hash_sum) => !asked.has(keyOf({ saber_smid: item.smid, hash_sum })));
  for (const hash_sum of missing) {
    const key = keyOf({ saber_smid: item.smid, hash_sum });
    await writeAndConfirm<unknown>(connection, {
      send: () => connection.client.copies.request(item, hash_sum),
      look: async (looking) =>
        (await pendingPedidos(looking, await pedidoPlaces(looking)))?.map(keyOf).includes(key) ?? false,
    });
    asked.add(key);
  }
  return missing.length > 0 ? 'requested' : 'pending';
}

function keyOf({ saber_smid, hash_sum }: Pick<Pedido, 'saber_smid' | 'hash_sum'>): string {
  return JSON.stringify([saber_smid, hash_sum]);
}
