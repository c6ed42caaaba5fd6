import { onFailure } from '../../domain/failure.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import type { Page } from '../../domain/search.js';
import type { Client } from '../../sdk/client.js';
import { LISTING_PAGE_SIZE, pagesOf } from '../../sdk/listing.js';
import type { Change } from '../../store/catalog-changes.js';

/** Most updates find little or nothing, so the first page is tiny. */
const PROBE_SIZE = 4;
const MOST_FRESH_ITEMS = 5000;

/** By smid; `null` for an item that is gone. */
export type News = Map<string, Saber | null>;

export interface Known {
  sums: ReadonlyMap<string, number>;
  /** Items that bbx wrote to without seeing the result. */
  stale: Change[];
}

/**
 * Reads from the newest item down to those already known. `undefined` when that cannot be shown to be enough:
 * the mucua does not keep the order, or the counts disagree.
 */
export async function newsSince(
  client: Client,
  kind: SaberKind,
  known: Known,
  onProgress: (done: number, total: number) => void,
): Promise<News | undefined> {
  if (known.sums.size < PROBE_SIZE) return undefined;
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
  return countWith(known, news) === item_count ? news : undefined;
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

function isNewestFirst(items: Saber[]): boolean {
  return items.every(
    ({ created }, index) => created !== null && created >= (items[index + 1]?.created ?? ''),
  );
}

function countWith({ sums }: Known, news: News): number {
  let count = sums.size;
  for (const [smid, item] of news) count += Number(item !== null) - Number(sums.has(smid));
  return count;
}
