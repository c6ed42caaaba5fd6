import type { Galaxia } from '../../domain/directory.js';
import { Failure, recoverable } from '../../domain/failure.js';
import type { Rota } from '../../domain/rota.js';
import type { Place } from '../../domain/saber.js';
import type { Connection } from '../../engine/connection.js';
import { destination, directory } from '../../engine/places.js';
import { writeAndConfirm } from '../../engine/write.js';

export function listRotas({ client }: Connection, place: Place): Promise<Rota[]> {
  return client.rotas.list(place);
}

/** Those of every galaxia, unless one was chosen. */
export async function listAllRotas(connection: Connection): Promise<(Rota & { galaxia: string })[]> {
  const isChosen = connection.choices.galaxia ?? connection.host.env.BBX_GALAXIA;
  const galaxias = isChosen
    ? [(await destination(connection)).galaxia]
    : (await directory(connection)).galaxias;
  const lists = await Promise.all(
    galaxias.map(async (galaxia) => {
      const rotas = await listRotas(connection, await rotaPlace(connection, galaxia));
      return rotas.map((rota) => ({ ...rota, galaxia: galaxia.name }));
    }),
  );
  return lists.flat();
}

/** Where `rotas --galaxia` reads and writes a galaxia's rotas. */
export function rotaPlace(connection: Connection, galaxia: Galaxia): Promise<Place> {
  return destination(connection, { galaxia: galaxia.smid, mucua: connection.choices.mucua });
}

/** `null` when they cannot be listed, as for a visitor. */
export async function countRotas(connection: Connection, galaxia: Galaxia): Promise<number | null> {
  if (connection.session.username === undefined) return null;
  try {
    return (await listRotas(connection, await rotaPlace(connection, galaxia))).length;
  } catch (error) {
    recoverable(error);
    return null;
  }
}

/** The rota that already leads to this address. Fails if its name is taken by another address. */
export async function existingRota(
  connection: Connection,
  place: Place,
  rota: Rota,
): Promise<Rota | undefined> {
  const listed = await listRotas(connection, place);
  const sameName = listed.find(({ name }) => name === rota.name);
  if (sameName && sameName.uri !== rota.uri)
    throw new Failure('rota_exists', { name: sameName.name, uri: sameName.uri });
  return sameName ?? listed.find(({ uri }) => uri === rota.uri);
}

/** Takes what `parseRota` gave. An address that already has a rota, under any name, is left alone. */
export async function addRota(
  connection: Connection,
  place: Place,
  rota: Rota,
): Promise<{ rota: Rota; isNew: boolean }> {
  const existing = await existingRota(connection, place, rota);
  if (existing) return { rota: existing, isNew: false };

  const look = async (looking: Connection): Promise<boolean> =>
    (await listRotas(looking, place)).some(({ name, uri }) => name === rota.name || uri === rota.uri);
  await writeAndConfirm<unknown>(connection, {
    about: { command: 'rotas add', subject: rota.name },
    ifNotShown: () => new Failure('change_not_shown', { operation: 'addRota' }),
    send: () => connection.client.rotas.add(place, rota),
    look,
  });
  return { rota, isNew: true };
}

/** By name or address. Gives the rota that was removed, so that it can be added again. */
export async function removeRota(connection: Connection, place: Place, name: string): Promise<Rota> {
  const listed = await listRotas(connection, place);
  const rota =
    listed.find((each) => each.name.normalize() === name.normalize()) ??
    listed.find(({ uri }) => uri === name);
  if (!rota) throw new Failure('unknown_rota', { name });

  const look = async (looking: Connection): Promise<boolean> =>
    (await listRotas(looking, place)).every((each) => each.name !== rota.name);
  await writeAndConfirm<unknown>(connection, {
    about: { command: 'rotas remove', subject: rota.name },
    ifNotShown: () => new Failure('change_not_shown', { operation: 'removeRota' }),
    send: () => connection.client.rotas.remove(place, rota),
    look,
  });
  return rota;
}
