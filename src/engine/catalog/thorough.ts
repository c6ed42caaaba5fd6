/** The listing that the gate and the search for duplicates rest on. A partial pass misses a file that joined an old item. */
import { DAY_MS } from '../../domain/day.js';
import { Failure, onFailure } from '../../domain/failure.js';
import type { SaberKind } from '../../domain/saber.js';
import { type Connection, withListener } from '../connection.js';
import { catalogStatus } from './catalog.js';
import { SHORT_LISTING, updateCatalog } from './update.js';

/** Where a whole listing would take minutes, one of the last day serves. */
const SLOW_LISTING = { items: 20_000, seconds: 120 };

export interface ThoroughUpdate {
  isComplete: boolean;
  /** Every record was read just now. */
  isFresh: boolean;
  /** It is good enough to publish something by. */
  isWhole: boolean;
}

/** Without `mustBeWhole`, only a short listing is read whole. */
export async function updateThoroughly(
  connection: Connection,
  kind: SaberKind,
  { mustBeWhole = true } = {},
): Promise<ThoroughUpdate> {
  const { count = 0, fullPassAt = '', isOwn } = catalogStatus(connection)[kind] ?? {};
  const isRecent = Boolean(isOwn) && Math.abs(Date.now() - Date.parse(fullPassAt)) < DAY_MS;
  const isTooLong = isRecent && count > SLOW_LISTING.items;
  const full = count <= SHORT_LISTING || (mustBeWhole && !isTooLong);
  const kinds = [kind];
  const update =
    (await updateCatalog(isRecent && full ? unlessSlow(connection) : connection, { kinds, full }).catch(
      onFailure(['catalog_slow'], undefined),
    )) ?? (await updateCatalog(connection, { kinds }));
  const isFresh = update.kinds.every(({ pass }) => pass === 'full');
  return { isComplete: update.isComplete, isFresh, isWhole: isFresh || isTooLong };
}

function unlessSlow(connection: Connection): Connection {
  return withListener(connection, (event) => {
    const seconds = (event.is === 'progress' && event.secondsLeft) || 0;
    if (seconds > SLOW_LISTING.seconds) throw new Failure('catalog_slow', { seconds });
    connection.onEvent(event);
  });
}
