/** Which items a mucua lists, for settling whether one is absent. */
import { Failure } from '../domain/failure.js';
import type { Saber, SaberId, SaberKind } from '../domain/saber.js';
import type { Page } from '../domain/search.js';
import { LISTING_PAGE_SIZE, pagesOf } from './listing.js';

/** A longer listing would cost minutes on a slow link. */
export const MAX_CENSUS_ITEMS = 2000;

export interface Lister {
  /** Newest first. */
  page(number: number): Promise<Page<Saber>>;
  /** Asks for the record once more, or for another. */
  isServed(id: SaberId): Promise<boolean>;
}

/** Keeps the last whole listing's ids, so that a run of absent items costs one page each. */
export class Census {
  readonly #slugs = new Map<SaberKind, Map<string, string>>();

  /** Where the item is listed. `undefined` means absent; a failure, that nothing is settled. */
  async locate(id: SaberId, lister: Lister): Promise<SaberId | undefined> {
    const isIt = ({ smid, slug }: Pick<Saber, 'smid' | 'slug'>): boolean => [smid, slug].includes(id.smid);
    const first = await lister.page(1);
    const newest = first.items.find(isIt);
    if (newest) return newest;
    if (first.item_count > MAX_CENSUS_ITEMS) return compared(id, first.items, lister);

    const kept = this.#slugs.get(id.kind);
    const isCurrent = kept?.size === first.item_count && first.items.every(({ smid }) => kept.has(smid));
    if (isCurrent && ![...kept].some(([smid, slug]) => isIt({ smid, slug }))) return undefined;

    const slugs = new Map<string, string>();
    const fetch = (number: number): Promise<Page<Saber>> =>
      number === 1 ? Promise.resolve(first) : lister.page(number);
    for (const pages = pagesOf(fetch, ({ smid }) => smid, LISTING_PAGE_SIZE); ;) {
      const step = await pages.next();
      if (step.done && !step.value) return compared(id, first.items, lister);
      if (step.done) break;
      const found = step.value.items.find(isIt);
      if (found) return pages.return(true).then(() => found);
      for (const { smid, slug } of step.value.items) slugs.set(smid, slug);
    }
    this.#slugs.set(id.kind, slugs);
    return undefined;
  }

  forget({ kind, smid }: SaberId): void {
    this.#slugs.get(kind)?.delete(smid);
  }
}

/** With no whole listing, an item is absent when the mucua serves a listed one and still fails on this. */
async function compared(id: SaberId, [other]: Saber[], lister: Lister): Promise<SaberId | undefined> {
  if (!other || !(await lister.isServed(other))) throw new Failure('bad_reply', { call: id.kind });
  return (await lister.isServed(id)) ? id : undefined;
}
