import type { Mocambola, Named } from '../../domain/directory.js';
import type { ProfileLabel } from '../../domain/history.js';
import type { JsonObject } from '../../domain/json.js';
import type { Connection } from '../../engine/connection.js';
import type { Editable } from './edit.js';
import { withNamed } from './galaxias-and-mucuas.js';
import { editableMocambola, findAccount } from './mocambolas.js';

/** Gives `work` the calls that change the galaxia, mucua or mocambola that the history names. */
export async function withProfile<T>(
  connection: Connection,
  label: ProfileLabel,
  work: (target: Editable<Named | Mocambola, JsonObject>) => Promise<T>,
): Promise<T> {
  if (label.kind !== 'mocambola') return withNamed(connection, label, work);
  return work(editableMocambola(connection, await findAccount(connection, label.id)));
}
