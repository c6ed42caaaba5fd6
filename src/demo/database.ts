import { appendFileSync, closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Tables } from './records.js';

const FORMAT_VERSION = 1;

interface Change {
  version: number;
  table: keyof Tables;
  smid: string;
  record?: Tables[keyof Tables];
}

/** Records in memory over an append-only log, so that several runs can serve the same practice mucua at once. */
export class Database {
  readonly #tables = new Map<keyof Tables, Map<string, unknown>>();
  readonly #removed = new Map<string, keyof Tables>();
  #position = 0;
  #inode: number | undefined;
  #batch: string[] | undefined;

  constructor(private readonly path: string) {}

  all<T extends keyof Tables>(table: T): Tables[T][] {
    return [...this.#table(table).values()];
  }

  get<T extends keyof Tables>(table: T, smid: string): Tables[T] | undefined {
    return this.#table(table).get(smid);
  }

  put<T extends keyof Tables>(table: T, record: Tables[T]): Tables[T] {
    this.#record({ version: FORMAT_VERSION, table, smid: record.smid, record });
    return record;
  }

  remove(table: keyof Tables, smid: string): void {
    this.#record({ version: FORMAT_VERSION, table, smid });
  }

  /** The smids that were ever removed from `table`. */
  removed(table: keyof Tables): string[] {
    return [...this.#removed].flatMap(([smid, from]) => (from === table ? smid : []));
  }

  /** Writes all that `work` changes in one piece. */
  together(work: () => void): void {
    const batch: string[] = (this.#batch = []);
    try {
      work();
    } finally {
      this.#batch = undefined;
    }
    appendFileSync(this.path, batch.join(''));
  }

  /** Takes in what was appended since the last look, by this run or another. */
  catchUp(): void {
    const file = openSync(this.path, 'a+');
    try {
      const { size, ino } = fstatSync(file);
      if (ino !== this.#inode || size < this.#position) {
        this.#tables.clear();
        this.#removed.clear();
        this.#position = 0;
        this.#inode = ino;
      }
      const bytes = Buffer.alloc(size - this.#position);
      readSync(file, bytes, 0, bytes.length, this.#position);
      const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
      this.#position += whole.length;
      for (const line of whole.toString().split('\n')) this.#replay(line);
    } finally {
      closeSync(file);
    }
  }

  #record(change: Change): void {
    this.#apply(change);
    // The leading break seals off a line that a killed run left torn.
    const line = `\n${JSON.stringify(change)}\n`;
    if (this.#batch) this.#batch.push(line);
    else appendFileSync(this.path, line);
  }

  #replay(line: string): void {
    if (!line) return;
    try {
      this.#apply(JSON.parse(line) as Change);
    } catch {
      // A torn line was never confirmed to any client.
    }
  }

  #apply({ table, smid, record }: Change): void {
    if (record) this.#table(table).set(smid, record);
    else this.#table(table).delete(smid);
    if (!record) this.#removed.set(smid, table);
  }

  #table<T extends keyof Tables>(table: T): Map<string, Tables[T]> {
    if (!this.#tables.has(table)) this.#tables.set(table, new Map());
    return this.#tables.get(table) as Map<string, Tables[T]>;
  }
}
