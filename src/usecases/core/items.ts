import { Failure, isFailure, onFailure } from '../../domain/failure.js';
import { type ContentItem, refOf, type Saber, type SaberId } from '../../domain/saber.js';
import { type Connection, scoped } from './connection.js';
import { writeAndConfirm } from './writes.js';

/** As a visitor, a private item would look deleted. */
export function asMember(connection: Connection): Connection {
  return scoped(connection, { asMember: true });
}

/** The item as it is now, which is all that a write may rest on. */
export async function readFresh(connection: Connection, id: SaberId): Promise<Saber> {
  const item = await lookUp(asMember(connection), id);
  if (!item) throw new Failure('not_found', { what: refOf(id) });
  return item;
}

/** `undefined` only when the mucua itself says that the item is not there. */
export function lookUp({ client }: Connection, id: SaberId): Promise<Saber | undefined> {
  return client.saberes.get(id).catch(onFailure(['not_found'], undefined));
}

/** Removes the item on every mucua. Ask first. */
export async function deleteItem(connection: Connection, id: SaberId): Promise<void> {
  const look = async (looking: Connection): Promise<boolean> => !(await lookUp(asMember(looking), id));
  await writeAndConfirm<unknown>(connection, {
    send: () =>
      connection.client.saberes.delete(id).catch(async (error: unknown) => {
        if (!isFailure(error, 'not_found') || !(await look(connection))) throw error;
      }),
    look,
    mayResend: true,
  });
}

/** Removes a file by its sum, so any other with the same bytes may go with it. Gives the item as it now stands. */
export async function detachFile(
  connection: Connection,
  id: SaberId,
  { hash_sum }: Pick<ContentItem, 'hash_sum'>,
): Promise<Saber> {
  const countIn = ({ content }: Saber): number => content.filter((file) => file.hash_sum === hash_sum).length;
  const before = await readFresh(connection, id);
  if (countIn(before) === 0) return before;
  const ifNotShown = (): Failure => new Failure('change_not_stored', { ref: before.ref });
  if (!hash_sum) throw ifNotShown();
  return writeAndConfirm(connection, {
    send: () => connection.client.saberes.detach(before, hash_sum).then(() => before),
    look: (looking) => readFresh(looking, id).then((now) => countIn(now) < countIn(before) && now),
    mayResend: true,
    ifNotShown,
  });
}
