import { Failure, onFailure } from '../../domain/failure.js';
import type { Saber, SaberId } from '../../domain/saber.js';
import { type Connection, scoped } from './connection.js';
import { seenDespite } from './writes.js';

/** As a visitor, a private item would look deleted. */
export function asMember(connection: Connection): Connection {
  return scoped(connection, { asMember: true });
}

/** The item as it is now, which is all that a write may rest on. */
export async function readFresh(connection: Connection, id: SaberId & { ref: string }): Promise<Saber> {
  const item = await lookUp(asMember(connection), id);
  if (!item) throw new Failure('not_found', { what: id.ref });
  return item;
}

/** For a write that ended in `error`: passes if the item shows that the mucua did it all the same. */
export async function confirmDespite(
  error: unknown,
  connection: Connection,
  id: SaberId,
  isDone: (now: Saber | undefined) => boolean,
): Promise<void> {
  await seenDespite(connection, error, (looking) => lookUp(asMember(looking), id).then(isDone));
}

/** `undefined` only when the mucua itself says that the item is not there. */
export function lookUp({ client }: Connection, id: SaberId): Promise<Saber | undefined> {
  return client.saberes.get(id).catch(onFailure(['not_found'], undefined));
}
