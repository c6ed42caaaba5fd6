import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Failure } from '../../domain/failure.js';
import type { JsonObject } from '../../domain/json.js';
import { addIfNew } from '../../domain/lists.js';
import { parseReference } from '../../domain/reference.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import type { SearchQuery } from '../../domain/search.js';
import { readsAtOnce, runBatch } from '../../engine/batch.js';
import { type Connection, reportProgress } from '../../engine/connection.js';
import { decodeSaber } from '../../sdk/decode.js';
import { itemFilter } from './filters.js';
import { prepareLookUp } from './look-up.js';
import { searchAll } from './search-all.js';

const PACK_SIZE = 100;

/** Items by name, by search, or both. Neither means nothing, never everything. */
export interface Selection {
  refs?: string[];
  /** Narrows what a bare id may be. */
  kind?: SaberKind;
  /** Of the named items, only those that fit these filters are selected. */
  narrow?: Partial<SearchQuery>;
  queries?: SearchQuery[];
  /** A ref that names nothing is `missing`, even if it is all that was asked. */
  failsAlone?: boolean;
  /** Of the searches' matches, the ones to select. */
  where?(item: Saber): boolean;
  /** For a list that a person only reads: in an outage, it comes from the catalogue. */
  mayBeOld?: boolean;
}

export interface Missing {
  ref: string;
  failure: Failure;
}

export interface Selected {
  /** `items` and `missing` together, in the order asked. */
  all: (Saber | Missing)[];
  /** Each once. */
  items: Saber[];
  missing: Missing[];
  /** False when a listing changed while it was read, or came from the catalogue, so that a match may be missing. */
  isComplete: boolean;
}

export interface SelectedMany extends Pick<Selected, 'missing' | 'isComplete'> {
  /** Each once. Walk it as often as needed, or hand it to `runBatch`. */
  items: CompressedItems;
}

/** Makes the list that a batch will work on. A ref that names nothing fails alone, unless it is all that was asked. */
export async function selectItems(connection: Connection, selection: Selection): Promise<Selected> {
  const all: Selected['all'] = [];
  const isComplete = await selectEach(connection, selection, (each) => all.push(each));
  const missing = all.filter((each) => 'failure' in each);
  return { all, items: all.filter((each) => 'smid' in each), missing, isComplete };
}

/** The same list, for work on a whole archive: the records are compressed until they are used. */
export async function selectMany(connection: Connection, selection: Selection): Promise<SelectedMany> {
  const items = new CompressedItems();
  const missing: Missing[] = [];
  const isComplete = await selectEach(connection, selection, (each) =>
    'failure' in each ? missing.push(each) : items.add(each),
  );
  return { items, missing, isComplete };
}

async function selectEach(
  connection: Connection,
  { refs: given = [], kind, narrow = {}, queries = [], where, mayBeOld, failsAlone }: Selection,
  take: (each: Saber | Missing) => unknown,
): Promise<boolean> {
  given.forEach(parseReference);
  const refs = [...new Set(given)];
  const seen = new Set<string>();
  const fits = itemFilter(connection, narrow);
  const takeOnce = (item: Saber): unknown => addIfNew(seen, item.smid) && take(item);

  await runBatch<string, Saber | Missing>(connection, refs, {
    step: 'choosing',
    parallel: readsAtOnce(connection),
    work: await prepareLookUp(connection, refs, kind),
    failed:
      failsAlone || given.length + queries.length > 1 ? (ref, failure) => ({ ref, failure }) : undefined,
    onResult(each) {
      if ('failure' in each) take(each);
      else if (fits(each)) takeOnce(each);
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
      mayBeOld,
    );
    isComplete &&= end.isComplete && end.source === 'live';
  }
  return isComplete;
}

type Packed = [kind: SaberKind, galaxia_smid: string, mucua_smid: string, record: JsonObject];

/** A fixed list of items, compressed in memory: 50,000 take a few megabytes. Each walk makes its items anew. */
export class CompressedItems implements Iterable<Saber> {
  length = 0;
  readonly #packs: Buffer[] = [];
  #uncompressed: Saber[] = [];

  add(item: Saber): void {
    this.length++;
    if (this.#uncompressed.push(item) < PACK_SIZE) return;
    const pack = this.#uncompressed.map((each): Packed => [
      each.kind,
      each.galaxia_smid,
      each.mucua_smid,
      each.raw,
    ]);
    // The copy frees the larger buffer that zlib wrote into.
    this.#packs.push(Buffer.from(deflateRawSync(JSON.stringify(pack), { level: 1 })));
    this.#uncompressed = [];
  }

  /** A hundred at a time. */
  *pages(): Generator<Saber[]> {
    for (const pack of this.#packs) {
      yield (JSON.parse(inflateRawSync(pack).toString()) as Packed[]).flatMap(
        ([kind, galaxia_smid, mucua_smid, record]) =>
          decodeSaber(kind, record, { galaxia_smid, mucua_smid }) ?? [],
      );
    }
    if (this.#uncompressed.length > 0) yield this.#uncompressed;
  }

  *[Symbol.iterator](): Generator<Saber> {
    for (const page of this.pages()) yield* page;
  }
}
