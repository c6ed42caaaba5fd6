/** What a sync brought, judged by a look at the archive before and after. */
import type { Galaxia } from '../../domain/directory.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import type { Page } from '../../domain/search.js';
import type { Connection } from '../../engine/connection.js';

const GLIMPSE_SIZE = 10;

/** The count and the newest few of each kind. */
export type Glimpse = Record<SaberKind, Page<Saber>>;

/** How the number of items changed; removals elsewhere make it negative. */
export interface Arrivals extends Record<SaberKind, number> {
  /** Those that surely were not there before. What was created long ago is counted, but may not be named. */
  titles: string[];
}

/** A mucua that ignores the filter counts every galaxia, which leaves the difference the same. */
export async function glimpse({ client }: Connection, { smid }: Galaxia): Promise<Glimpse> {
  const newest = (kind: SaberKind): Promise<Page<Saber>> =>
    client.saberes.find({ kind, galaxia_smid: smid, perPage: GLIMPSE_SIZE });
  const [midia, artigo] = await Promise.all([newest('midia'), newest('artigo')]);
  return { midia, artigo };
}

export function arrivalsBetween(before: Glimpse, after: Glimpse, { smid }: Galaxia): Arrivals {
  const fresh = [...newcomers(before.midia, after.midia), ...newcomers(before.artigo, after.artigo)];
  return {
    midia: after.midia.item_count - before.midia.item_count,
    artigo: after.artigo.item_count - before.artigo.item_count,
    titles: fresh.filter((item) => item.galaxia_smid === smid && item.title).map(({ title }) => title),
  };
}

/** Whether something came from elsewhere. What was uploaded here meanwhile has its files, and proves no sync. */
export function hasArrivals(before: Glimpse, after: Glimpse): boolean {
  return (['midia', 'artigo'] as const).some((kind) => {
    const fresh = newcomers(before[kind], after[kind]);
    const madeHere = fresh.filter(({ is_local }) => is_local).length;
    return fresh.length > madeHere || after[kind].item_count - before[kind].item_count > madeHere;
  });
}

/** A removal lets an old item onto the page, so only one that would have been on it before is new. */
function newcomers(before: Page<Saber>, after: Page<Saber>): Saber[] {
  const unseen = after.items.filter((item) => !before.items.some(({ smid }) => smid === item.smid));
  if (before.items.length >= before.item_count) return unseen;
  const times = before.items.map(({ created }) => created ?? '');
  const isNewestFirst = times.join() === times.toSorted().reverse().join();
  const oldest = times.at(-1);
  return isNewestFirst && oldest ? unseen.filter(({ created }) => (created ?? '') > oldest) : [];
}
