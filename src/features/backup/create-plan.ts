/** What the mucua lists, and how the bag differs from it. Nothing is written here. */
import { Failure } from '../../domain/failure.js';
import { addIfNew } from '../../domain/lists.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import type { SearchQuery } from '../../domain/search.js';
import { runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, reportProgress, signalOf } from '../../engine/connection.js';
import { searchAll } from '../search/search.js';
import { CompressedItems } from '../search/select.js';
import type { Bag } from './bag.js';
import { idOf, keptAs, type KeptFile } from './bag-format.js';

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

  /** Adds the matches that it does not hold yet. */
  async read(connection: Connection, queries: SearchQuery[]): Promise<this> {
    const take = (page: Saber[]): boolean => {
      for (const item of page) if (addIfNew(this.ids, idOf(item))) this.items.add(item);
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

/** A file that the bag lacks, or could not get. */
export interface Gap {
  ref: string;
  title: string;
  file: string | null;
}

export interface Survey {
  /** Each item whose folder must change, by smid, with the positions of the files to fetch. */
  changed: Map<string, readonly number[]>;
  added: number;
  /** `smid position` of the files that the bag holds, but rotten or not at all. */
  rotten: Set<string>;
  /** Files that are only on other mucuas. */
  notHeld: Gap[];
  /** Former files that `--prune` drops. */
  former: number;
}

/** It reads every file that the bag holds for these items, since rot leaves no other trace. */
export async function survey(
  connection: Connection,
  bag: Bag,
  { items }: Listing,
  prunes: boolean,
): Promise<Survey> {
  const sums = new Checksums(connection);
  const found: Survey = { changed: new Map(), added: 0, rotten: new Set(), notHeld: [], former: 0 };

  async function compare(item: Saber): Promise<void> {
    const folder = bag.folders.get(idOf(item));
    const entry = folder ? bag.entryAt(folder) : undefined;
    const wanted: number[] = [];
    let holdsAll = true;
    for (const [position, file] of item.content.entries()) {
      if (keptAs(item.content, file) !== file) continue;
      const kept = keptAs(entry?.files ?? [], file);
      const isRotten =
        kept && (await bag.damageOf(`${folder}/${kept.path}`, kept.sha256, signalOf(connection)));
      if (isRotten) found.rotten.add(`${item.smid} ${position}`);
      if (kept && !isRotten && !(item.is_local && mayDiffer(sums, item, file, kept))) continue;
      // A rotten file that cannot be fetched again must fail aloud.
      if (item.is_local || isRotten) wanted.push(position);
      else {
        found.notHeld.push({ ref: item.ref, title: item.title, file: file.name });
        holdsAll = false;
      }
    }
    const replaced = entry?.files.filter((kept) => !keptAs(item.content, kept)) ?? [];
    const former = prunes && holdsAll ? replaced.length + (entry?.former.length ?? 0) : 0;
    const isSame =
      entry?.isIntact && !entry.lostAt && JSON.stringify(entry.item.raw) === JSON.stringify(item.raw);
    found.former += former;
    if (!folder) found.added++;
    // The copy has no spare room, which would add up over a whole archive.
    if (!isSame || wanted.length + former > 0) found.changed.set(item.smid, wanted.slice());
  }

  await runBatch(connection, items, {
    step: 'comparing_backup',
    nameOf: ({ title }) => title,
    work: compare,
  });
  return found;
}

/** An artigo's file is replaced under its name, and only a sum that was seen to match is sure to change with it. */
export function isReplaceable(item: Saber, { hash_sum }: ContentItem): boolean {
  return !hash_sum || item.kind === 'artigo';
}

function mayDiffer(sums: Checksums, item: Saber, file: ContentItem, kept: KeptFile): boolean {
  if (kept.verified) return false;
  return sums.isReliable(file) || (isReplaceable(item, file) && kept.as_of !== item.last_update);
}
