import { Failure } from '../../domain/failure.js';
import { addIfNew } from '../../domain/lists.js';
import type { Saber } from '../../domain/saber.js';
import type { SearchQuery } from '../../domain/search.js';
import { type Connection, reportProgress } from '../../engine/connection.js';
import { searchAll } from '../search/search.js';
import { CompressedItems } from '../search/select.js';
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

  /** Adds the matches that it does not have yet. */
  async read(connection: Connection, queries: SearchQuery[]): Promise<this> {
    const take = (page: Saber[]): boolean => {
      for (const item of page) if (addIfNew(this.ids, bagIdOf(item))) this.items.add(item);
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
}
