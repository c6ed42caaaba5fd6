import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Behaviour } from './behaviour.js';
import { Database } from './database.js';
import type { Stored, StoredFile } from './records.js';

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
    renameSync(temporary, join(this.#blobs, digest));
    this.db.put('blobs', { smid: hash_sum, file: digest, size });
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

  blobOf({ hash_sum }: StoredFile): { path: string; size: number } | undefined {
    const blob = this.db.get('blobs', hash_sum);
    return blob && { path: join(this.#blobs, blob.file), size: blob.size };
  }
}

export function slugOf(name: string, smid: string): string {
  const plain = name.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
  return `${(plain.match(/[a-z0-9]+/g) ?? []).join('-').slice(0, 24)}_${smid.slice(0, 7)}`;
}
