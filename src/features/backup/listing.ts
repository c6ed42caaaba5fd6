import { Failure } from '../../domain/failure.js';
import { addIfNew } from '../../domain/lists.js';
import type { Saber } from '../../domain/saber.js';
import type { SearchQuery } from '../../domain/search.js';
import { readsAtOnce, runBatch } from '../../engine/batch.js';
import { type Connection, reportProgress } from '../../engine/connection.js';
import { readIfExists } from '../../engine/items.js';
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
  #listsPrivate = false;

  /** Adds the matches that it does not have yet. */
  async read(connection: Connection, queries: SearchQuery[]): Promise<this> {
    const take = (page: Saber[]): boolean => {
      for (const item of page) this.#add(item);
      this.#listsPrivate ||= page.some(({ is_public }) => !is_public);
      reportProgress(connection, { step: 'choosing', done: this.ids.size });
      return true;
    };
    for (const end of await Promise.all(queries.map((query) => searchAll(connection, query, take)))) {
      // The offline catalogue may be older than the bag.
      if (end.source !== 'live') throw new Failure('backup_not_listed', {});
      this.isComplete &&= end.isComplete;
    }
    return this;
  }

  /** A listing can miss an item, and some leave out the private ones. So nothing is gone until reading it fails. */
  async addUnlisted(connection: Connection, bag: Bag, { evenIfLost = false } = {}): Promise<void> {
    await runBatch(connection, this.foldersNotListed(bag), {
      step: 'checking',
      parallel: readsAtOnce(connection),
      work: async (folder) => {
        const { item, lostAt } = bag.itemAt(folder) ?? {};
        const mayExist = item && (!lostAt || evenIfLost || (!item.is_public && !this.#listsPrivate));
        const found = mayExist && (await readIfExists(connection, item));
        if (found) this.#add(found);
      },
    });
  }

  foldersNotListed(bag: Bag): string[] {
    return [...bag.folders].flatMap(([id, folder]) => (this.ids.has(id) ? [] : [folder]));
  }

  #add(item: Saber): void {
    if (addIfNew(this.ids, bagIdOf(item))) this.items.add(item);
  }
}
