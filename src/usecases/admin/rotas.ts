import { Failure } from '../../domain/failure.js';
import type { Rota } from '../../domain/rota.js';
import type { Place } from '../../domain/saber.js';
import type { Connection } from '../core/connection.js';
import { writeAndConfirm } from '../core/writes.js';

export function listRotas({ client }: Connection, place: Place): Promise<Rota[]> {
  return client.rotas.list(place);
}

/** Takes what `parseRota` gave. An address that already has a rota, under any name, is left alone. */
export async function addRota(
  connection: Connection,
  place: Place,
  rota: Rota,
): Promise<{ rota: Rota; isNew: boolean }> {
  const listed = await listRotas(connection, place);
  const namesake = listed.find(({ name }) => name === rota.name);
  if (namesake && namesake.uri !== rota.uri)
    throw new Failure('rota_exists', { name: namesake.name, uri: namesake.uri });
  const existing = namesake ?? listed.find(({ uri }) => uri === rota.uri);
  if (existing) return { rota: existing, isNew: false };

  const look = async (looking: Connection): Promise<boolean> =>
    (await listRotas(looking, place)).some(({ name, uri }) => name === rota.name || uri === rota.uri);
  await writeAndConfirm<unknown>(connection, {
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
    ifNotShown: () => new Failure('change_not_shown', { operation: 'removeRota' }),
    send: () => connection.client.rotas.remove(place, rota),
    look,
  });
  return rota;
}
