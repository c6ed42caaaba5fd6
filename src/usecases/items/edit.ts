import { Failure } from '../../domain/failure.js';
import { changedFields, type FieldName, unstoredFields } from '../../domain/fields.js';
import type { Fields, Saber } from '../../domain/saber.js';
import type { Connection } from '../core/connection.js';
import { confirmDespite, readFresh } from '../core/lookup.js';

export interface Edited {
  item: Saber;
  /** Sent and stored. Both lists are empty when there was nothing to change. */
  changed: FieldName[];
  /** Sent, and dropped by the mucua without a word. */
  unstored: FieldName[];
}

/** Changes the given fields and keeps every other as the mucua has it now. */
export async function editFields(connection: Connection, item: Saber, wanted: Fields): Promise<Edited> {
  if (wanted.title?.trim() === '') throw new Failure('title_needed', {});
  const current = await readFresh(connection, item);
  const changes = changedFields(current, wanted);
  const names = Object.keys(changes) as FieldName[];
  if (names.length === 0) return { item: current, changed: [], unstored: [] };

  const showsAny = (now?: Saber): boolean =>
    now !== undefined && Object.keys(changedFields(now, changes)).length < names.length;
  const stored = await connection.client.saberes.update(current, changes).catch(async (error: unknown) => {
    await confirmDespite(error, connection, current, showsAny);
    return readFresh(connection, current);
  });
  const unstored = unstoredFields(changes, stored);
  return { item: stored, changed: names.filter((name) => !unstored.includes(name)), unstored };
}

/** Removes the item on every mucua. Ask first. */
export async function deleteSaber(connection: Connection, item: Saber): Promise<void> {
  await connection.client.saberes
    .delete(item)
    .catch((error: unknown) => confirmDespite(error, connection, item, (now) => !now));
}
