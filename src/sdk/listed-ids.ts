/** Which items a mucua lists, for settling whether one is absent. */
import type { Saber, SaberId, SaberKind } from '../domain/saber.js';
import type { Page } from '../domain/search.js';
import { LISTING_PAGE_SIZE, pagesOf } from './listing.js';

/** A longer listing would cost minutes on a slow link, so it is read only for proof. */
export const MAX_QUICK_LISTING = 2000;

/** No smid looks like this. */
export const NO_SUCH_SMID = 'bbx-no-such-item';

/** `unsure` is an error that may mean only that the item is absent. */
export type Peeked = Saber | 'absent' | 'unsure';

export interface Lister {
  /** Newest first. */
  page(number: number): Promise<Page<Saber>>;
  peek(id: SaberId): Promise<Peeked>;
  /** Only a whole listing will do, however long. */
  needsProof: boolean;
}

/** Keeps the last whole listing's ids, so that a run of absent items costs one page each. */
export class ListedIds {
  readonly #slugs = new Map<SaberKind, Map<string, string>>();

  /** Where to ask for the item again. `undefined` means that it is absent. */
  async locate(id: SaberId, lister: Lister): Promise<SaberId | undefined> {
    const isIt = ({ smid, slug }: Pick<Saber, 'smid' | 'slug'>): boolean => [smid, slug].includes(id.smid);
    const first = await lister.page(1);
    const newest = first.items.find(isIt);
    if (newest) return newest;
    if (first.item_count > MAX_QUICK_LISTING) {
      if (!(await seemsAbsent(id, first.items, lister))) return id;
      if (!lister.needsProof) return undefined;
    }

    const kept = this.#slugs.get(id.kind);
    const isCurrent = kept?.size === first.item_count && first.items.every(({ smid }) => kept.has(smid));
    if (isCurrent && ![...kept].some(([smid, slug]) => isIt({ smid, slug }))) return undefined;

    const slugs = new Map<string, string>();
    const fetch = (number: number): Promise<Page<Saber>> =>
      number === 1 ? Promise.resolve(first) : lister.page(number);
    for (const pages = pagesOf(fetch, ({ smid }) => smid, LISTING_PAGE_SIZE); ;) {
      const step = await pages.next();
      if (step.done && !step.value) return id;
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

/** The mucua serves a listed item, and fails alike on this one and on none. A damaged record would seem absent too. */
async function seemsAbsent(id: SaberId, [other]: Saber[], lister: Lister): Promise<boolean> {
  return (
    other !== undefined &&
    typeof (await lister.peek(other)) === 'object' &&
    (await lister.peek({ ...other, smid: NO_SUCH_SMID })) === 'unsure' &&
    typeof (await lister.peek(id)) !== 'object'
  );
}
