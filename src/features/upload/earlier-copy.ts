import { resolve } from 'node:path';
import type { Connection } from '../../engine/connection.js';
import { readFresh } from '../../engine/items.js';
import { withOwnEntry } from '../../engine/record.js';
import { pathKey, type SentRecord } from '../../store/journal-sent.js';
import { editFields } from '../items/edit.js';
import type { Sendable } from './entry.js';
import type { Survey } from './survey.js';

/**
 * A mark on any copy hides them all, whichever went first. So an item that this computer sent from another path, and
 * whose visibility nobody chose, is hidden now. Any other is only named.
 */
export async function hideEarlierCopy(
  connection: Connection,
  { stored, sentBefore, wasLeftPublic }: Survey,
  entry: Sendable,
  { keys, cwd }: { keys: string[]; cwd: string },
): Promise<void> {
  const { reason, item, path } = entry;
  if (!item || !reason || !('isExposed' in reason) || !reason.isExposed) return;
  const sentUnder = (each: string[]): SentRecord | undefined =>
    sentBefore.find(each).find((sent) => sent.item.smid === item.smid);
  const sent = sentUnder(keys);
  if (!sent || sent.wasPrivate || wasLeftPublic(item.smid) !== undefined) return;
  if (sentUnder([pathKey(resolve(cwd, path))])) return;
  const now = await readFresh(connection, item);
  const { item: hidden } = await editFields(withOwnEntry(connection), now, { is_public: false });
  stored.remember(hidden, true);
  entry.reason = { ...reason, isExposed: hidden.is_public, isPublic: hidden.is_public };
  if (!hidden.is_public) connection.events.emit('aftermath', 'hidden_for_copy', item);
}
