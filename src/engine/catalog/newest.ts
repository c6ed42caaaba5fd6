import { onFailure } from '../../domain/failure.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import type { Page } from '../../domain/search.js';
import type { Client } from '../../sdk/client.js';
import { LISTING_PAGE_SIZE, pagesOf } from '../../sdk/listing.js';
import { fixedToken } from '../../sdk/scope.js';
import type { Change } from '../../store/catalog-file.js';
import type { Connection } from '../connection.js';
import { findByHalving, isNewestFirst } from './halving.js';

/** Most updates find little or nothing, so the first page is tiny. */
const PROBE_SIZE = 4;
const MOST_FRESH_ITEMS = 5000;

/** By smid; `null` for an item that is gone. */
export type News = Map<string, Saber | null>;

export interface Known {
  sums: ReadonlyMap<string, number>;
  /** Items that bbx wrote to without seeing the result. */
  stale: Change[];
  /** A member is building on public items alone. */
  lacksPrivate: boolean;
  /** When each was created, in the order that they were listed. */
  times(): Iterable<Pick<Saber, 'smid' | 'created'>>;
}

/**
 * Reads from the newest item down to those already known, and seeks the rest by halving if the counts disagree.
 * `undefined` when that cannot be shown to be enough, as on a mucua that does not keep the order.
 */
export async function newsSince(
  connection: Connection,
  kind: SaberKind,
  known: Known,
  onProgress: (done: number, total: number) => void,
): Promise<News | undefined> {
  if (known.sums.size < PROBE_SIZE) return undefined;
  const { client } = connection;
  const news: News = new Map();
  const item_count = await readNewest(client, kind, known, news, onProgress);
  if (item_count === undefined) return undefined;

  const unseen = known.stale.filter(({ smid }) => !news.has(smid));
  // Past this, a whole pass takes fewer requests.
  if (unseen.length > PROBE_SIZE + item_count / LISTING_PAGE_SIZE) return undefined;
  for (const { galaxia_smid, mucua_smid, smid } of unseen) {
    const id = { kind, galaxia_smid, mucua_smid, smid };
    news.set(smid, await client.saberes.get(id).catch(onFailure(['not_found'], null)));
  }
  if (countWith(known, news) !== item_count) {
    const found = await findByHalving(connection, {
      kind,
      known: newestFirst(known, news),
      count: item_count,
    });
    if (!found) return undefined;
    for (const item of found.read) news.set(item.smid, item);
    for (const smid of found.gone) news.set(smid, null);
  }
  if (!known.lacksPrivate) return news;
  // A private item could hide behind a public one that is gone, but then a visitor's count would disagree.
  const privateCount = [...news.values()].filter((item) => item && !item.is_public).length;
  return (await visitorsCount(client, kind)) === item_count - privateCount ? news : undefined;
}

function visitorsCount(client: Client, kind: SaberKind): Promise<number | undefined> {
  const { saberes } = client.using({ credentials: fixedToken(undefined), asMember: false });
  return saberes
    .find({ kind, perPage: 1 })
    .then(({ item_count }) => item_count, onFailure(['login_needed'], undefined));
}

function newestFirst(known: Known, news: News): string[] {
  const times = new Map<string, string>();
  for (const [smid, item] of news) if (item && !known.sums.has(smid)) times.set(smid, item.created ?? '');
  for (const { smid, created } of known.times()) if (news.get(smid) !== null) times.set(smid, created ?? '');
  return [...times]
    .sort(([, first], [, second]) => (first > second ? -1 : Number(first < second)))
    .map(([smid]) => smid);
}

/** Gives the mucua's count. */
async function readNewest(
  client: Client,
  kind: SaberKind,
  known: Known,
  news: News,
  onProgress: (done: number, total: number) => void,
): Promise<number | undefined> {
  const stale = new Set(known.stale.map(({ smid }) => smid));
  const isSettled = ({ smid }: Saber): boolean => known.sums.has(smid) && !stale.has(smid);
  const counts = new Set<number>();

  async function* probeThenPages(): AsyncGenerator<Page<Saber>> {
    yield await client.saberes.find({ kind, perPage: PROBE_SIZE });
    yield* pagesOf(
      (page) => client.saberes.find({ kind, page, perPage: LISTING_PAGE_SIZE }),
      ({ smid }) => smid,
    );
  }

  for await (const { items, item_count } of probeThenPages()) {
    if (counts.add(item_count).size > 1 || !isNewestFirst(items) || news.size > MOST_FRESH_ITEMS) break;
    for (const item of items) news.set(item.smid, item);
    onProgress(news.size, Math.max(news.size, item_count - known.sums.size));
    const last = items.at(-1);
    if (!last || isSettled(last) || news.size >= item_count) return item_count;
  }
  return undefined;
}

function countWith({ sums }: Known, news: News): number {
  let count = sums.size;
  for (const [smid, item] of news) count += Number(item !== null) - Number(sums.has(smid));
  return count;
}
