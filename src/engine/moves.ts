/** An item that `undo` brings back has another smid. */
import { isFailure } from '../domain/failure.js';
import type { ItemLabel } from '../domain/import.js';
import type { Saber, SaberId } from '../domain/saber.js';
import { HistoryEntry, type UndoMark } from '../store/history.js';
import type { Connection } from './connection.js';
import { readIfExists } from './items.js';

export type FindItem = (id: SaberId) => Promise<Saber | undefined>;

/** What each item came back as, by its old smid. It makes no request. */
export function itemMoves({ folders }: Connection): Map<string, ItemLabel> {
  const marks = HistoryEntry.all(folders).flatMap(marksOf);
  return new Map(marks.flatMap(({ was, now }) => (was && now ? [[was, now] as const] : [])));
}

/** A damaged entry concerns only itself. */
function marksOf(entry: HistoryEntry): UndoMark[] {
  try {
    return entry.marks();
  } catch (error) {
    if (isFailure(error, 'store_damaged')) return [];
    throw error;
  }
}

/** Finds an item, also after it has come back. */
export function itemFollower(connection: Connection): FindItem {
  let moves: Map<string, ItemLabel> | undefined;
  const find: FindItem = async (id) => {
    const item = await readIfExists(connection, id);
    if (item) return item;
    const next = (moves ??= itemMoves(connection)).get(id.smid);
    return next && find(next);
  };
  return find;
}
