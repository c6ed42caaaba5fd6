import { type Failure, isOutage, stopsBatch } from '../../domain/failure.js';
import type { SaberId } from '../../domain/saber.js';
import { type Connection, scoped } from '../core/connection.js';
import { lookUp } from '../core/items.js';

/** Whether a download failed because of that file. One that a bad disk always cuts looks like an outage, but its record still answers. */
export async function isFilesOwnFault(
  connection: Connection,
  item: SaberId,
  failure: Failure,
): Promise<boolean> {
  if (!isOutage(failure)) return !stopsBatch(failure);
  return lookUp(scoped(connection, { waitSeconds: 0 }), item).then(Boolean, () => false);
}
