import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { JsonObject } from '../../domain/json.js';
import { addIfNew } from '../../domain/lists.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import type { SearchQuery } from '../../domain/search.js';
import { type Connection, reportProgress } from '../../engine/connection.js';
import { decodeSaber } from '../../sdk/decode.js';
import { itemFilter } from './filters.js';
import { lookUpMany, type Missing } from './look-up.js';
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
  /** Of the searches' matches, the ones to select. */
  where?(item: Saber): boolean;
  /** For a list that a person only reads: in an outage, it comes from the catalogue. */
  mayBeOld?: boolean;
}

export interface Selected {
  /** Each once. Walk it as often as needed, or hand it to `runBatch`. */
  items: CompressedItems;
  missing: Missing[];
  /** False when a listing changed while it was read, or came from the catalogue, so that a match may be missing. */
  isComplete: boolean;
}

/** Makes the list that a batch will work on. For refs alone, `lookUpMany` is enough. */
export async function select(
  connection: Connection,
  { refs = [], kind, narrow = {}, queries = [], where, mayBeOld }: Selection,
): Promise<Selected> {
  const items = new CompressedItems();
  const seen = new Set<string>();
  const named = await lookUpMany(connection, refs, { kind, failsAlone: queries.length > 0 });
  for (const item of named.items.filter(itemFilter(connection, narrow)))
    if (addIfNew(seen, item.smid)) items.add(item);

  function take(page: Saber[]): boolean {
    for (const item of page) if ((where?.(item) ?? true) && addIfNew(seen, item.smid)) items.add(item);
    reportProgress(connection, { step: 'choosing', done: seen.size });
    return true;
  }
  let isComplete = true;
  for (const query of queries) {
    const end = await searchAll(connection, query, take, mayBeOld);
    isComplete &&= end.isComplete && end.source === 'live';
  }
  return { items, missing: named.missing, isComplete };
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
