import { resolve } from 'node:path';
import { keysToSeek, type Picture } from '../../domain/picture.js';
import type { Saber } from '../../domain/saber.js';
import type { Connection } from '../../engine/connection.js';
import { SECRETS, type WhyPrivate } from '../../engine/gate/verdict.js';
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
  const { is_public } = await hide(connection, stored, await readFresh(connection, item));
  entry.reason = { ...reason, isExposed: is_public, isPublic: is_public };
}

/** These speak of one upload, of other items, or of tags that the earlier copy may lack. */
const NOT_ABOUT_THE_PICTURE: WhyPrivate[] = [
  ...SECRETS,
  'asked',
  'draft',
  'galaxia',
  'copy',
  'was_private',
  'deleted',
  'unreadable',
  'withdrawn',
];

/** The same for a marked photo that is about to go, and that went before with other tags. */
export async function hideEarlierPicture(
  connection: Connection,
  { stored, sentBefore, wasLeftPublic }: Survey,
  { becomes, marks }: Sendable,
  picture: Picture | undefined,
): Promise<void> {
  const why = becomes?.verdict.whyPrivate ?? [];
  if (!marks?.includes('copy') && why.every((each) => NOT_ABOUT_THE_PICTURE.includes(each))) return;
  for (const { item, wasPrivate } of picture ? sentBefore.find(keysToSeek(picture)) : []) {
    const now = !wasPrivate && wasLeftPublic(item.smid) === undefined && (await stored.refresh(item));
    if (now && now.is_public) await hide(connection, stored, now);
  }
}

async function hide(connection: Connection, stored: Survey['stored'], item: Saber): Promise<Saber> {
  const { item: hidden } = await editFields(withOwnEntry(connection), item, { is_public: false });
  stored.remember(hidden, true);
  if (!hidden.is_public) connection.events.emit('aftermath', 'hidden_for_copy', item);
  return hidden;
}
