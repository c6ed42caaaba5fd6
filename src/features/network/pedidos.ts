import { isPending, type Pedido } from '../../domain/copies.js';
import { Failure, onFailure, recoverable } from '../../domain/failure.js';
import { parseReference } from '../../domain/reference.js';
import type { Place } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import type { Connection } from '../../engine/connection.js';
import { destination, directory } from '../../engine/places.js';
import { recordAction } from '../../engine/record.js';
import { writeAndConfirm } from '../../engine/write.js';
import { pedidosSeenFile } from '../../store/small-files.js';
import { lookUp } from '../search/look-up.js';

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
