import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { JsonObject } from '../../domain/json.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import { decodeSaber } from '../../sdk/decode.js';

const PACK_SIZE = 100;

type Packed = [kind: SaberKind, galaxia_smid: string, mucua_smid: string, record: JsonObject];

/** A fixed list of items, compressed in memory: 50,000 take a few megabytes. Each walk makes its items anew. */
export class PackedItems implements Iterable<Saber> {
  length = 0;
  readonly #packs: Buffer[] = [];
  #loose: Saber[] = [];

  add(item: Saber): void {
    this.length++;
    if (this.#loose.push(item) < PACK_SIZE) return;
    const pack = this.#loose.map((each): Packed => [each.kind, each.galaxia_smid, each.mucua_smid, each.raw]);
    // The copy frees the larger buffer that zlib wrote into.
    this.#packs.push(Buffer.from(deflateRawSync(JSON.stringify(pack), { level: 1 })));
    this.#loose = [];
  }

  /** A hundred at a time. */
  *pages(): Generator<Saber[]> {
    for (const pack of this.#packs) {
      yield (JSON.parse(inflateRawSync(pack).toString()) as Packed[]).flatMap(
        ([kind, galaxia_smid, mucua_smid, record]) =>
          decodeSaber(kind, record, { galaxia_smid, mucua_smid }) ?? [],
      );
    }
    if (this.#loose.length > 0) yield this.#loose;
  }

  *[Symbol.iterator](): Generator<Saber> {
    for (const page of this.pages()) yield* page;
  }
}
