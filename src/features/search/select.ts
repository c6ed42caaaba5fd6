import type { Failure } from '../../domain/failure.js';
import { addIfNew } from '../../domain/lists.js';
import { parseReference } from '../../domain/reference.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import { fitsFilters, fitsRecordFilters, type SearchQuery } from '../../domain/search.js';
import { readsAtOnce, runBatch } from '../../engine/batch.js';
import { itemFinder } from '../../engine/catalog/finder.js';
import { PackedItems } from '../../engine/catalog/packed.js';
import { type Connection, reportProgress } from '../../engine/connection.js';
import { searchAll } from './search.js';

/** Items by name, by search, or both. Neither means nothing, never everything. */
export interface Selection {
  refs?: string[];
  /** Narrows what a bare id may be. */
  kind?: SaberKind;
  /** Of the named items, only those that fit these filters are kept. */
  narrow?: Partial<SearchQuery>;
  queries?: SearchQuery[];
  /** Of the searches' matches, the ones to keep. */
  where?(item: Saber): boolean;
  /** For work that trusts each record's visibility: in an outage, the catalogue does not stand in. */
  mustBeLive?: boolean;
}

export interface Missing {
  ref: string;
  failure: Failure;
}

export interface Chosen {
  /** `items` and `missing` together, in the order asked. */
  all: (Saber | Missing)[];
  /** Each once. */
  items: Saber[];
  missing: Missing[];
  /** False when a listing kept shifting or came from the catalogue, so that a match may be missing. */
  isComplete: boolean;
}

export interface ChosenMany extends Pick<Chosen, 'missing' | 'isComplete'> {
  /** Each once. Walk it as often as needed, or hand it to `runBatch`. */
  items: PackedItems;
}

/** Fixes the list that a batch will work on. A ref that names nothing fails alone, unless it is all that was asked. */
export async function chooseItems(connection: Connection, selection: Selection): Promise<Chosen> {
  const all: Chosen['all'] = [];
  const isComplete = await choose(connection, selection, (each) => all.push(each));
  const missing = all.filter((each) => 'failure' in each);
  return { all, items: all.filter((each) => 'smid' in each), missing, isComplete };
}

/** The same list, for work on a whole archive: only the records in use are held as objects. */
export async function chooseMany(connection: Connection, selection: Selection): Promise<ChosenMany> {
  const items = new PackedItems();
  const missing: Missing[] = [];
  const isComplete = await choose(connection, selection, (each) =>
    'failure' in each ? missing.push(each) : items.add(each),
  );
  return { items, missing, isComplete };
}

async function choose(
  connection: Connection,
  { refs: given = [], kind, narrow = {}, queries = [], where, mustBeLive }: Selection,
  take: (each: Saber | Missing) => unknown,
): Promise<boolean> {
  given.forEach(parseReference);
  const refs = [...new Set(given)];
  const seen = new Set<string>();
  const takeOnce = (item: Saber): unknown => addIfNew(seen, item.smid) && take(item);

  await runBatch<string, Saber | Missing>(connection, refs, {
    step: 'choosing',
    parallel: readsAtOnce(connection),
    work: await itemFinder(connection, refs, kind),
    failed: given.length + queries.length > 1 ? (ref, failure) => ({ ref, failure }) : undefined,
    onResult(each) {
      if ('failure' in each) take(each);
      else if (fitsFilters(each, narrow) && fitsRecordFilters(each, narrow)) takeOnce(each);
    },
  });
  let isComplete = true;
  for (const query of queries) {
    const end = await searchAll(
      connection,
      query,
      (page) => {
        for (const item of page) if (where?.(item) ?? true) takeOnce(item);
        reportProgress(connection, { step: 'choosing', done: seen.size });
        return true;
      },
      mustBeLive,
    );
    isComplete &&= end.isComplete && end.source === 'live';
  }
  return isComplete;
}
