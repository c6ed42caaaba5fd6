import { Failure, isFailure, onFailure } from '../domain/failure.js';
import type { ItemLabel } from '../domain/import.js';
import {
  type ContentItem,
  type Fields,
  refOf,
  type Saber,
  type SaberId,
  type SaberKind,
} from '../domain/saber.js';
import { thumbnailsOf } from '../sdk/decode.js';
import { HistoryEntry, type UndoMark } from '../store/history.js';
import { type Connection, withScope } from './connection.js';
import { writeAndConfirm } from './write.js';

/** As a visitor, a private item would look deleted. */
export function asMember(connection: Connection): Connection {
  return withScope(connection, { asMember: true });
}

/** The item as the mucua has it now. A write must start from this, never from a cached record. */
export async function readFresh(connection: Connection, id: SaberId): Promise<Saber> {
  const item = await readIfExists(asMember(connection), id);
  if (!item) throw new Failure('not_found', { what: refOf(id) });
  return item;
}

/** `undefined` only when the mucua itself says that the item is not there. */
export function readIfExists({ client }: Connection, id: SaberId): Promise<Saber | undefined> {
  return client.saberes.get(id).catch(onFailure(['not_found'], undefined));
}

/**
 * The fields to create an item with, when files will follow. Where publishing is a call of its own, a published item may
 * take no files, so it starts as a draft. Call `ensureStatus` after its last file.
 */
export async function fieldsForCreate<F extends Fields>(
  { client }: Connection,
  kind: SaberKind,
  fields: F,
): Promise<F> {
  const startsAsDraft = fields.status === 'published' && (await client.saberes.hasPublishCall(kind));
  return startsAsDraft ? { ...fields, status: 'draft' } : fields;
}

/** Writes the status if it differs. Gives the item as it is now, which shows whether the mucua stored it. */
export function ensureStatus(connection: Connection, id: SaberId, status: string): Promise<Saber> {
  return writeAndConfirm(connection, {
    async send() {
      const current = await readFresh(connection, id);
      return current.status === status ? current : connection.client.saberes.update(current, { status });
    },
    look: (looking) => readFresh(looking, id).then((now) => now.status === status && now),
    mayResend: true,
  });
}

/** Removes the item on every mucua. Ask first. */
export async function deleteItem(connection: Connection, id: SaberId): Promise<void> {
  const look = async (looking: Connection): Promise<boolean> => !(await readIfExists(asMember(looking), id));
  await writeAndConfirm<unknown>(connection, {
    send: () =>
      connection.client.saberes.delete(id).catch(async (error: unknown) => {
        if (!isFailure(error, 'not_found') || !(await look(connection))) throw error;
      }),
    look,
    mayResend: true,
  });
}

/** Removes a file by its checksum, so a duplicate in the item may go with it. Gives the item as it is now. */
export async function detachFile(
  connection: Connection,
  id: SaberId,
  { hash_sum }: Pick<ContentItem, 'hash_sum'>,
): Promise<Saber> {
  const before = await readFresh(connection, id);
  if (countFilesWith(before, hash_sum) === 0) return before;
  // The mucua's thumbnail shows the first file, and would look like an ordinary file if it came first.
  const thumbnailChecksums = (before.content[0]?.hash_sum === hash_sum ? thumbnailsOf(before) : [])
    .map((file) => file.hash_sum)
    .filter((checksum) => checksum && !before.content.some((file) => file.hash_sum === checksum));
  let item = before;
  for (const checksum of [...thumbnailChecksums, hash_sum])
    item = await removeByChecksum(connection, item, checksum);
  return item;
}

function removeByChecksum(connection: Connection, before: Saber, hash_sum: string): Promise<Saber> {
  const ifNotShown = (): Failure => new Failure('change_not_stored', { ref: before.ref });
  if (!hash_sum) throw ifNotShown();
  return writeAndConfirm(connection, {
    // "Not found" may mean that an earlier try worked. `look` decides.
    send: () =>
      connection.client.saberes.detach(before, hash_sum).then(() => before, onFailure(['not_found'], before)),
    look: (looking) =>
      readFresh(looking, before).then(
        (now) => countFilesWith(now, hash_sum) < countFilesWith(before, hash_sum) && now,
      ),
    mayResend: true,
    ifNotShown,
  });
}

function countFilesWith(item: Saber, hash_sum: string): number {
  return [...item.content, ...thumbnailsOf(item)].filter((file) => file.hash_sum === hash_sum).length;
}

/** An item that `undo` brings back has a new smid. */

export type FindItem = (id: SaberId) => Promise<Saber | undefined>;

/** The items that `undo` brought back, by their old smids. It makes no request. */
export function itemsBroughtBack({ folders }: Connection): Map<string, ItemLabel> {
  const marks = HistoryEntry.all(folders).flatMap(marksOf);
  return new Map(marks.flatMap(({ was, now }) => (was && now ? [[was, now] as const] : [])));
}

/** A damaged history entry is skipped, so that the others can still be read. */
function marksOf(entry: HistoryEntry): UndoMark[] {
  try {
    return entry.marks();
  } catch (error) {
    if (isFailure(error, 'store_damaged')) return [];
    throw error;
  }
}

/** Finds an item by its id, also when `undo` has brought it back under a new smid. */
export function itemFinderAfterUndo(connection: Connection): FindItem {
  let broughtBack: Map<string, ItemLabel> | undefined;
  const find: FindItem = async (id) => {
    const item = await readIfExists(connection, id);
    if (item) return item;
    const next = (broughtBack ??= itemsBroughtBack(connection)).get(id.smid);
    return next && find(next);
  };
  return find;
}
