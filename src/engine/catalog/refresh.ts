/** Keeping the catalogue fresh enough for a page of results, with nobody asking. */
import { Failure, isFailure } from '../../domain/failure.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import type { Page } from '../../domain/search.js';
import { LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import { lineOf, summaryIn } from '../../store/catalog-row.js';
import { type Connection, withListener } from '../connection.js';
import { type Catalog, unlessDamaged, withCatalog } from './catalog.js';
import { fetchCatalogTexts } from './texts.js';
import { updateCatalog, type UpdateOptions } from './update.js';

/** Only a whole pass sees what was edited elsewhere. A page may rest on one of this age. */
const RECENT_PASS_MS = 15 * 60_000;
const NEWEST_ITEMS = 2;
/** A link that takes this long for two records cannot bring a listing in a moment. */
const SLOW_REPLY_MS = 1100;
const MOMENT_MS = 6000;
/** The first pages say too little about the speed. */
const TRIAL_MS = 1500;

/** What was left unread, because reading it would have taken more than a moment. */
export interface Unread {
  count: number;
  /** Before any compression. */
  bytes: number;
  /** When the old catalogue that serves meanwhile was last read whole. */
  fullPassAt?: string;
}

export interface Refreshed {
  hasChanged: boolean;
  /** False when the listing changed while it was read. */
  isSteady: boolean;
  unread?: Unread;
}

export interface RefreshOptions extends Pick<UpdateOptions, 'onPage'> {
  /** Give up on what takes more than a moment: always, or only if an old catalogue can serve. */
  hurry?: 'always' | 'if_stored';
  withTexts?: boolean;
}

/** Costs one small request when nothing is new and the last whole pass is recent. */
export async function refreshCatalog(
  connection: Connection,
  kind: SaberKind,
  { hurry, withTexts, onPage }: RefreshOptions = {},
): Promise<Refreshed> {
  const asked = performance.eventLoopUtilization();
  const newest = await connection.client.saberes.find({ kind, perPage: NEWEST_ITEMS });
  // Only the waiting counts: a busy computer is no slow link.
  const isSlow = performance.eventLoopUtilization(asked).idle > SLOW_REPLY_MS;
  const stored = unlessDamaged(() =>
    withCatalog(connection, kind, (catalog) =>
      catalog.isOwn ? { ...catalog.header, agrees: agreesWith(catalog, newest) } : undefined,
    ),
  );
  const age = Date.now() - Date.parse(stored?.fullPassAt ?? '');
  const isRecent = age >= 0 && age < RECENT_PASS_MS && stored?.isComplete === true;
  const isHurried = hurry === 'always' || (hurry === 'if_stored' && stored !== undefined);
  const isOnePage = newest.item_count <= LISTING_PAGE_SIZE && !isSlow;
  const skipsPass = isHurried && isSlow && newest.item_count > NEWEST_ITEMS;
  const full = (!isRecent || isOnePage) && !skipsPass;
  const unread = { count: newest.item_count, bytes: listingBytes(newest), fullPassAt: stored?.fullPassAt };
  const result: Refreshed = { hasChanged: false, isSteady: true };
  if (skipsPass && !stored) return { ...result, unread };

  const limited = isHurried ? forAMoment(connection) : connection;
  try {
    if (full || !stored?.agrees) {
      const update = await updateCatalog(limited, { kinds: [kind], full, onPage });
      result.hasChanged = !stored || update.added + update.changed + update.removed > 0;
      result.isSteady = update.isComplete;
    }
    if (withTexts && kind === 'artigo' && (await fetchCatalogTexts(limited)) > 0) result.hasChanged = true;
  } catch (error) {
    if (!isFailure(error, 'catalog_slow')) throw error;
    return { ...result, unread };
  }
  return skipsPass && !isRecent ? { ...result, unread } : result;
}

/** The same count, and the same newest records, which a catalogue holds near its start. */
function agreesWith(catalog: Catalog, { items, item_count }: Page<Saber>): boolean {
  const sums = new Set(items.map((item) => summaryIn(lineOf(item)).sum));
  let rowsLeft = LISTING_PAGE_SIZE + catalog.changes.size;
  for (const { summary } of catalog.rows()) {
    sums.delete(summary.sum);
    if (sums.size === 0 || --rowsLeft === 0) break;
  }
  const hasUnseenWrites = [...catalog.changes.values()].some(({ isStale }) => isStale);
  return sums.size === 0 && !hasUnseenWrites && catalog.count() === item_count;
}

function listingBytes({ items, item_count }: Page<Saber>): number {
  return Math.round((JSON.stringify(items.map(({ raw }) => raw)).length / (items.length || 1)) * item_count);
}

/** Its work fails as `catalog_slow` once its progress shows that it will take longer. */
function forAMoment(connection: Connection): Connection {
  const started = performance.now();
  return withListener(connection, (event) => {
    const elapsed = performance.now() - started;
    if (event.is === 'progress' && event.total && event.done > 0 && event.done < event.total) {
      const whole = (elapsed * event.total) / event.done;
      if (elapsed > TRIAL_MS && whole > MOMENT_MS)
        throw new Failure('catalog_slow', { seconds: whole / 1000 });
    }
    connection.onEvent(event);
  });
}
