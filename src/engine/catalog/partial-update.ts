/** Updating the catalogue without reading the whole listing. */

import { onFailure } from '../../domain/failure.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import type { Page } from '../../domain/search.js';
import type { Client } from '../../sdk/client.js';
import { LISTING_PAGE_SIZE, pagesOf } from '../../sdk/listing.js';
import { fixedToken } from '../../sdk/scope.js';
import { readsAtOnce, runBatch } from '../batch.js';
import type { Connection } from '../connection.js';
import { readIfExists } from '../items.js';
import { type Catalog, memberOf } from './catalog.js';

/** Most updates find little or nothing, so the first page is tiny. */
const FIRST_PAGE_SIZE = 4;
const MOST_FRESH_ITEMS = 5000;

/** By smid; `null` for an item that is gone. */
export type ChangedItems = Map<string, Saber | null>;

/** The digests of the old catalogue's records, by smid. */
type Digests = ReadonlyMap<string, number>;

/**
 * Reads from the newest item down to those already known, and finds the rest by binary search if the counts differ.
 * `undefined` when a full listing is needed, as on a mucua that does not list the newest first.
 */
export async function readChangedItems(
  connection: Connection,
  old: Catalog,
  digests: Digests,
  onProgress: (done: number, total: number) => void,
): Promise<ChangedItems | undefined> {
  if (digests.size < FIRST_PAGE_SIZE) return undefined;
  const { client } = connection;
  const member = memberOf(connection);
  const { kind } = old;
  const changed: ChangedItems = new Map();
  const item_count = await readNewest(client, old, digests, changed, onProgress);
  if (item_count === undefined) return undefined;

  // Items that bbx wrote to without seeing the result.
  const unseen = [...old.changes.values()].filter(({ smid, isStale }) => isStale && !changed.has(smid));
  // With more than this, a full listing takes fewer requests.
  if (unseen.length > FIRST_PAGE_SIZE + item_count / LISTING_PAGE_SIZE) return undefined;
  for (const { galaxia_smid, mucua_smid, smid } of unseen) {
    const id = { kind, galaxia_smid, mucua_smid, smid };
    changed.set(smid, (await readIfExists(connection, id)) ?? null);
  }
  if (countAfterChanges(digests, changed) !== item_count) {
    const known = newestFirst(old, digests, changed);
    const found = await findByBinarySearch(connection, { kind, known, count: item_count });
    if (!found) return undefined;
    for (const item of found.read) changed.set(item.smid, item);
    for (const smid of found.gone) changed.set(smid, null);
  }
  const lacksPrivate = !old.isOwn && member !== null;
  if (!lacksPrivate) return changed;
  // One unseen private item and one deleted public item leave the total the same. A visitor's count shows that.
  const privateCount = [...changed.values()].filter((item) => item && !item.is_public).length;
  return (await visitorsCount(client, kind)) === item_count - privateCount ? changed : undefined;
}

function visitorsCount(client: Client, kind: SaberKind): Promise<number | undefined> {
  const { saberes } = client.using({ credentials: fixedToken(undefined), asMember: false });
  return saberes
    .find({ kind, perPage: 1 })
    .then(({ item_count }) => item_count, onFailure(['login_needed'], undefined));
}

function newestFirst(old: Catalog, digests: Digests, changed: ChangedItems): string[] {
  const times = new Map<string, string>();
  for (const [smid, item] of changed) if (item && !digests.has(smid)) times.set(smid, item.created ?? '');
  for (const { summary } of old.rows())
    if (changed.get(summary.smid) !== null) times.set(summary.smid, summary.created ?? '');
  return [...times]
    .sort(([, first], [, second]) => (first > second ? -1 : Number(first < second)))
    .map(([smid]) => smid);
}

/** Gives the mucua's count. */
async function readNewest(
  client: Client,
  { kind, changes }: Catalog,
  digests: Digests,
  changed: ChangedItems,
  onProgress: (done: number, total: number) => void,
): Promise<number | undefined> {
  const isUpToDate = ({ smid }: Saber): boolean => digests.has(smid) && !changes.get(smid)?.isStale;
  const counts = new Set<number>();

  async function* smallPageThenPages(): AsyncGenerator<Page<Saber>> {
    yield await client.saberes.find({ kind, perPage: FIRST_PAGE_SIZE });
    yield* pagesOf(
      (page) => client.saberes.find({ kind, page, perPage: LISTING_PAGE_SIZE }),
      ({ smid }) => smid,
    );
  }

  for await (const { items, item_count } of smallPageThenPages()) {
    counts.add(item_count);
    if (counts.size > 1 || !isNewestFirst(items) || changed.size > MOST_FRESH_ITEMS) break;
    for (const item of items) changed.set(item.smid, item);
    onProgress(changed.size, Math.max(changed.size, item_count - digests.size));
    const last = items.at(-1);
    if (!last || isUpToDate(last) || changed.size >= item_count) return item_count;
  }
  return undefined;
}

function countAfterChanges(digests: Digests, changed: ChangedItems): number {
  let count = digests.size;
  for (const [smid, item] of changed) count += Number(item !== null) - Number(digests.has(smid));
  return count;
}

/** When more than one page in this many must be read, a full listing costs about the same. */
const PAGES_FOR_ONE_READ = 4;

/** The pages from `first` up to `end`, counted from 0. */
type Span = [first: number, end: number];

export interface KnownListing {
  kind: SaberKind;
  /** The smids that are known, newest first. */
  known: string[];
  /** The mucua's count. */
  count: number;
}

export interface ListingDifference {
  read: Saber[];
  gone: string[];
}

/**
 * Finds added and removed items by asking for single items. When two of them are as far apart as in `known`,
 * nothing between them is read. `undefined` when a full listing is needed.
 */
export async function findByBinarySearch(
  connection: Connection,
  listing: KnownListing,
  pageSize = LISTING_PAGE_SIZE,
): Promise<ListingDifference | undefined> {
  const { kind, known, count } = listing;
  const pages = Math.ceil(count / pageSize);
  const ranks = new Map(known.map((smid, rank) => [smid, rank]));
  const counts = new Set([count]);
  const read = (numbers: number[], perPage: number): Promise<Saber[][]> =>
    runBatch(connection, numbers, {
      step: `listing_${kind}`,
      parallel: readsAtOnce(connection),
      async work(number) {
        const { items, item_count } = await connection.client.saberes.find({
          kind,
          page: number + 1,
          perPage,
        });
        counts.add(item_count);
        return items;
      },
    });

  // Each page's first item, and its rank among the known. A new item has none.
  const firstItems = new Map<number, Saber | undefined>();
  const rankAt = (page: number): number =>
    page === 0 ? 0 : page === pages ? known.length : (ranks.get(firstItems.get(page)?.smid ?? '') ?? NaN);
  const lengthOf = ([first, end]: Span): number => Math.min(count, end * pageSize) - first * pageSize;
  const present = new Set<string>();
  let suspect: Span[] = [[0, pages]];
  for (;;) {
    if (suspect.length * PAGES_FOR_ONE_READ > pages) return undefined;
    const halves = suspect.flatMap(halvesOf);
    if (halves.length === suspect.length) break;
    const middles = halves.map(([first]) => first).filter((page) => page > 0 && !firstItems.has(page));
    const replies = await read(
      middles.map((page) => page * pageSize),
      1,
    );
    middles.forEach((page, at) => firstItems.set(page, replies[at]?.[0]));
    if (replies.some(({ length }) => length !== 1)) return undefined;
    suspect = [];
    for (const span of halves) {
      const [from, to] = [rankAt(span[0]), rankAt(span[1])];
      if (to - from !== lengthOf(span)) suspect.push(span);
      else for (const smid of known.slice(from, to)) present.add(smid);
    }
  }

  const replies = await read(
    suspect.map(([page]) => page),
    pageSize,
  );
  const served = replies.find((items, at) => items.length !== lengthOf(suspect[at] as Span))?.length;
  // The mucua may give smaller pages than were asked for, and not say so.
  if (served !== undefined)
    return served > 0 && pageSize === LISTING_PAGE_SIZE && served < pageSize && counts.size === 1
      ? findByBinarySearch(connection, listing, served)
      : undefined;
  const inOrder = new Map([...firstItems].map(([page, head]) => [page, head ? [head] : []]));
  suspect.forEach(([page], at) => inOrder.set(page, replies[at] ?? []));
  const seen = [...inOrder].sort(([first], [second]) => first - second).flatMap(([, items]) => items);
  for (const { smid } of seen) present.add(smid);
  if (counts.size > 1 || present.size !== count || !isNewestFirst(seen)) return undefined;
  return { read: seen, gone: known.filter((smid) => !present.has(smid)) };
}

export function isNewestFirst(items: Saber[]): boolean {
  return items.every(
    ({ created }, index) => created !== null && created >= (items[index + 1]?.created ?? ''),
  );
}

function halvesOf([first, end]: Span): Span[] {
  const middle = Math.floor((first + end) / 2);
  return middle === first
    ? [[first, end]]
    : [
        [first, middle],
        [middle, end],
      ];
}
