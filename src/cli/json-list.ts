import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { safeJson } from '../present/safe.js';
import type { Output } from './output.js';

const ENTRIES_A_PIECE = 50;

/** A long list for `--json`. A document must be whole or absent, so its text waits here, compressed. */
export class JsonList {
  readonly #pieces: Buffer[] = [];
  #entries: string[] = [];

  add(entry: unknown): void {
    if (this.#entries.length === ENTRIES_A_PIECE) {
      // The copy frees the larger buffer that zlib wrote into.
      this.#pieces.push(Buffer.from(deflateRawSync(`${this.#entries.join()},`, { level: 1 })));
      this.#entries = [];
    }
    this.#entries.push(safeJson(entry));
  }

  /** Prints `{[key]: […], ...rest}` as `output.json` would. */
  async print(output: Output, key: string, rest: object): Promise<void> {
    if (output.isTerminal)
      return output.json({ [key]: JSON.parse([...this.#text()].join('')) as unknown, ...rest });
    const origin = output.copiedAt && { source: 'cache', copied_at: output.copiedAt };
    await output.write(`{${safeJson(key)}:`);
    for (const piece of this.#text()) await output.write(piece);
    await output.lines([`,${safeJson({ ...rest, ...origin }).slice(1)}`]);
  }

  *#text(): Generator<string> {
    yield '[';
    for (const piece of this.#pieces) yield inflateRawSync(piece).toString();
    yield `${this.#entries.join()}]`;
  }
}

export function printJsonList<Entry>(
  output: Output,
  [key, entries]: [string, Iterable<Entry>],
  jsonOf: (entry: Entry) => unknown,
  rest: object,
): Promise<void> {
  const list = new JsonList();
  for (const entry of entries) list.add(jsonOf(entry));
  return list.print(output, key, rest);
}
