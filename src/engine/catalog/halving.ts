import type { Saber, SaberKind } from '../../domain/saber.js';
import { LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import { readsAtOnce, runBatch } from '../batch.js';
import type { Connection } from '../connection.js';

/** With fewer pages than this, or more than one in so many to read, a whole pass is about as cheap. */
const PAGES_FOR_ONE_READ = 4;

/** The pages from `first` up to `end`, counted from 0. */
type Span = [first: number, end: number];

export interface Halving {
  kind: SaberKind;
  /** The smids that are known, newest first. */
  known: string[];
  /** The mucua's count. */
  count: number;
}

export interface Found {
  read: Saber[];
  gone: string[];
}

/**
 * Finds what came or went anywhere in the listing by asking for single items: where two of them lie as far apart as
 * in `known`, nothing between them is read. `undefined` when only a whole pass can tell.
 */
export async function findByHalving(
  connection: Connection,
  halving: Halving,
  size = LISTING_PAGE_SIZE,
): Promise<Found | undefined> {
  const { kind, known, count } = halving;
  const pages = Math.ceil(count / size);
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
  const heads = new Map<number, Saber | undefined>();
  const rankAt = (page: number): number =>
    page === 0 ? 0 : page === pages ? known.length : (ranks.get(heads.get(page)?.smid ?? '') ?? NaN);
  const lengthOf = ([first, end]: Span): number => Math.min(count, end * size) - first * size;
  const present = new Set<string>();
  let doubtful: Span[] = [[0, pages]];
  for (;;) {
    if (doubtful.length * PAGES_FOR_ONE_READ > pages) return undefined;
    const halves = doubtful.flatMap(halvesOf);
    if (halves.length === doubtful.length) break;
    const middles = halves.map(([first]) => first).filter((page) => page > 0 && !heads.has(page));
    const replies = await read(
      middles.map((page) => page * size),
      1,
    );
    middles.forEach((page, at) => heads.set(page, replies[at]?.[0]));
    if (replies.some(({ length }) => length !== 1)) return undefined;
    doubtful = [];
    for (const span of halves) {
      const [from, to] = [rankAt(span[0]), rankAt(span[1])];
      if (to - from !== lengthOf(span)) doubtful.push(span);
      else for (const smid of known.slice(from, to)) present.add(smid);
    }
  }

  const replies = await read(
    doubtful.map(([page]) => page),
    size,
  );
  const served = replies.find((items, at) => items.length !== lengthOf(doubtful[at] as Span))?.length;
  // The mucua caps its pages without notice.
  if (served !== undefined)
    return served > 0 && size === LISTING_PAGE_SIZE && served < size && counts.size === 1
      ? findByHalving(connection, halving, served)
      : undefined;
  const inOrder = new Map([...heads].map(([page, head]) => [page, head ? [head] : []]));
  doubtful.forEach(([page], at) => inOrder.set(page, replies[at] ?? []));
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
