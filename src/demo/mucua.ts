import { createHash, randomBytes, randomUUID } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { extname, join } from 'node:path';
import type { Behaviour } from './behaviour.js';

/** A file that has arrived whole and waits in a temporary place. */
export interface Arrival {
  name: string;
  temporary: string;
  size: number;
  digest: string;
}

const SMID_ALPHABET = 'ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz23456789';

/** The practice mucua's state: its records, its files and its clock. */
export class Mucua {
  readonly db: Database;
  readonly #blobs: string;

  constructor(
    folder: string,
    readonly behaviour: Behaviour,
    /** Its name among the practice mucuas that can be linked. Without one it has an imaginary neighbour. */
    readonly member?: string,
  ) {
    this.#blobs = join(folder, 'blobs');
    mkdirSync(this.#blobs, { recursive: true, mode: 0o700 });
    this.db = new Database(join(folder, 'records.jsonl'));
    this.db.catchUp();
  }

  now(): number {
    return Date.now() + this.behaviour.clockOffsetSeconds * 1000;
  }

  /** ISO 8601 without a zone, as mucuas write it. */
  stamp(time: number = this.now()): string {
    return new Date(time).toISOString().slice(0, -1);
  }

  /** What every record starts with. The same `seed` gives the same smid. */
  newRecord(name: string, seed: string = randomUUID()): Stored {
    const bytes = createHash('sha256').update(seed).digest().subarray(0, 13);
    const smid = [...bytes].map((byte) => SMID_ALPHABET[byte % SMID_ALPHABET.length]).join('');
    const created = this.stamp();
    return {
      smid,
      slug: slugOf(name, smid),
      name,
      content: [],
      created,
      last_update: created,
      is_public: true,
      is_local: true,
    };
  }

  get digestName(): string {
    const { hash } = this.behaviour;
    return hash === 'annex' || hash === 'opaque' ? 'sha256' : hash;
  }

  temporaryPath(): string {
    return join(this.#blobs, `${randomUUID()}.part`);
  }

  keep({ name, temporary, size, digest }: Arrival, knownSum?: string): StoredFile {
    const sums: Partial<Record<Behaviour['hash'], string>> = {
      opaque: randomBytes(16).toString('hex'),
      annex: `SHA256E-s${size}--${digest}${extname(name)}`,
    };
    const hash_sum = knownSum ?? sums[this.behaviour.hash] ?? digest;
    const path = join(this.#blobs, digest);
    // git-annex trusts an object that it already has, even a rotten one.
    if (this.behaviour.quirks.includes('annex') && existsSync(path)) rmSync(temporary);
    else renameSync(temporary, path);
    this.db.put('blobs', { ...this.db.get('blobs', hash_sum), smid: hash_sum, file: digest, size });
    return { path: name, hash_sum };
  }

  keepBytes(name: string, bytes: Uint8Array): StoredFile {
    const temporary = this.temporaryPath();
    writeFileSync(temporary, bytes);
    return this.keep({
      name,
      temporary,
      size: bytes.length,
      digest: createHash(this.digestName).update(bytes).digest('hex'),
    });
  }

  /** Takes a file's bytes off the disk, whichever items still list it. */
  drop(file: StoredFile): void {
    const blob = this.blobOf(file);
    if (blob) rmSync(blob.path, { force: true });
    this.db.remove('blobs', file.hash_sum);
  }

  /** Nothing when the bytes are not on the disk. */
  blobOf({ hash_sum }: StoredFile): { path: string; size: number } | undefined {
    const blob = this.db.get('blobs', hash_sum);
    const path = blob && join(this.#blobs, blob.file);
    const size = path && statSync(path, { throwIfNoEntry: false })?.size;
    return path && typeof size === 'number' ? { path, size } : undefined;
  }
}

export function slugOf(name: string, smid: string): string {
  const plain = name.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
  return `${(plain.match(/[a-z0-9]+/g) ?? []).join('-').slice(0, 24)}_${smid.slice(0, 7)}`;
}

const FORMAT_VERSION = 1;

interface Change {
  version: number;
  table: keyof Tables;
  smid: string;
  record?: Tables[keyof Tables];
}

/** Records in memory over an append-only log, so that several runs can serve the same practice mucua at once. */
class Database {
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

/** What the practice mucua stores. The fields have their names on the wire. */
export interface StoredFile {
  path: string;
  hash_sum: string;
  caption?: string | null;
}

export interface Stored {
  smid: string;
  slug: string;
  name: string;
  description?: string | null;
  is_public: boolean;
  is_local: boolean;
  created: string;
  last_update: string;
  content: StoredFile[];
}

export interface Placed {
  galaxia_smid: string;
  mucua_smid: string;
}

export interface Item extends Stored, Placed {
  title: string;
  type?: string;
  tags: string[];
  creator: string;
  [field: string]: unknown;
}

export interface Account extends Stored, Placed {
  username: string;
  email?: string | null;
  recovery_question?: string | null;
  roles: string[];
}

export interface Tables {
  acervo: Item;
  blog: Item;
  galaxias: Stored & { default_mucua: string };
  mucuas: Stored & { public_uri: string | null };
  mocambolas: Account;
  /** By username. In plain text: nothing here is worth protecting. */
  secrets: { smid: string; password: string; answer?: string | null };
  /** By `hash_sum`. `file` is the name under the blobs folder. */
  blobs: { smid: string; file: string; size: number; isFromWeb?: boolean };
  /** The neighbouring mucua's items, until a sync brings them. */
  neighbour: Item & { application: 'acervo' | 'blog' };
  rotas: Placed & { smid: string; name: string; uri: string };
  /** By `hash_sum`: the other linked mucuas that hold it, as of the last sync. */
  holders: { smid: string; mucuas: string[] };
  keys: { smid: string; key: string };
  pedidos: Placed & { smid: string; saber_smid: string; hash_sum: string; status: string; created: string };
  layers: { smid: string; name: string; data: unknown };
}
