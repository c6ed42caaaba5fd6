import { Failure, isFailure, onFailure } from '../domain/failure.js';
import type { ItemLabel } from '../domain/import.js';
import { type Fields, refOf, type Saber, type SaberId, type SaberKind } from '../domain/saber.js';
import { HistoryEntry, type UndoMark } from '../store/history.js';
import { type Connection, withScope } from './connection.js';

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
 * take no files, so it starts as a draft. Call `setStatus` after its last file.
 */
export async function fieldsForCreate<F extends Fields>(
  { client }: Connection,
  kind: SaberKind,
  fields: F,
): Promise<F> {
  const startsAsDraft = fields.status === 'published' && (await client.saberes.hasPublishCall(kind));
  return startsAsDraft ? { ...fields, status: 'draft' } : fields;
}

/** With `wasDeleted`, an error that may mean absence needs no listing to confirm it. */
export type FindItem = (id: SaberId, wasDeleted?: boolean) => Promise<Saber | undefined>;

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
  const find: FindItem = async (id, wasDeleted) => {
    const item = await (wasDeleted ? connection.client.saberes.peek(id) : readIfExists(connection, id));
    if (typeof item === 'object') return item;
    const next = (broughtBack ??= itemsBroughtBack(connection)).get(id.smid);
    return next && find(next);
  };
  return find;
}
