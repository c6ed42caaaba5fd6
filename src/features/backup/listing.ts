import { DAY_MS } from '../../domain/day.js';
import { Failure } from '../../domain/failure.js';
import { addIfNew } from '../../domain/lists.js';
import type { Saber, SaberId, SaberKind } from '../../domain/saber.js';
import type { SearchQuery } from '../../domain/search.js';
import { SABER_KINDS } from '../../engine/catalog/catalog.js';
import { updateCatalog, type UpdateResult } from '../../engine/catalog/update.js';
import { type Connection, reportProgress } from '../../engine/connection.js';
import { readUnlisted } from '../../engine/unlisted.js';
import { namedLikeThumbnail } from '../../sdk/thumbnails.js';
import { searchAll } from '../search/search-all.js';
import { CompressedItems } from '../search/select.js';
import type { Bag } from './bag.js';
import { bagIdOf } from './bag-format.js';

/** Oldest first, so that a new item shifts no page. */
export const EVERYTHING: SearchQuery[] = [
  { kind: 'midia', order: 'asc' },
  { kind: 'artigo', order: 'asc' },
];

export class Listing {
  readonly items = new CompressedItems();
  readonly ids = new Set<string>();
  /** False when the pages kept shifting, so that an item may have been missed. */
  isComplete = true;
  /** The mucua lists no private item, so only those that the bag or this computer knows are here. */
  hidesPrivate = false;

  /** `ignored` are smids. */
  constructor(private readonly ignored = new Set<string>()) {}

  /** Adds the matches. `catalog` is everything, as a whole reading of the catalogue, which `bbx changes` then knows. */
  async read(connection: Connection, queries: SearchQuery[] | 'catalog'): Promise<this> {
    const take = async (page: Saber[]): Promise<boolean> => {
      for (const item of page)
        this.#add(namedLikeThumbnail(item) ? await connection.client.saberes.withoutThumbnail(item) : item);
      reportProgress(connection, { step: 'choosing', done: this.ids.size });
      return true;
    };
    if (queries === 'catalog') {
      const update = (kind: SaberKind): Promise<UpdateResult> =>
        updateCatalog(connection, { kinds: [kind], full: true, onPage: take });
      this.isComplete = (await Promise.all(SABER_KINDS.map(update))).every(({ isComplete }) => isComplete);
      return this;
    }
    for (const end of await Promise.all(queries.map((query) => searchAll(connection, query, take)))) {
      // The offline catalogue may be older than the bag.
      if (end.source !== 'live') throw new Failure('backup_not_listed', {});
      this.isComplete &&= end.isComplete;
    }
    return this;
  }

  /** A listing can miss an item, and some leave out the private ones. So nothing is gone until reading it fails. */
  async addUnlisted(connection: Connection, bag: Bag, { evenIfLost = false } = {}): Promise<void> {
    const versionsBegan = new Date(Date.parse(bag.undatedAt) + DAY_MS).toISOString();
    const expected = this.foldersNotListed(bag).flatMap((folder): SaberId[] => {
      const { item, lostAt } = bag.itemAt(folder) ?? {};
      // A backup of release 0.2.0 took an unlisted private item for a lost one.
      if (!item || (lostAt && !evenIfLost && (item.is_public || lostAt > versionsBegan))) return [];
      const { kind, galaxia_smid, mucua_smid, smid } = item;
      return [{ kind, galaxia_smid, mucua_smid, smid }];
    });
    const isListed = (smid: string): boolean => this.ids.has(bagIdOf({ smid }));
    const { items, hidesPrivate } = await readUnlisted(connection, { isListed, expected });
    for (const item of items) this.#add(item);
    this.hidesPrivate = hidesPrivate;
  }

  foldersNotListed(bag: Bag): string[] {
    return [...bag.folders].flatMap(([id, folder]) => (this.ids.has(id) ? [] : [folder]));
  }

  #add(item: Saber): void {
    if (!this.ignored.has(item.smid) && addIfNew(this.ids, bagIdOf(item))) this.items.add(item);
  }
}
