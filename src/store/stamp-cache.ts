import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { isList, isObject } from '../domain/json.js';
import type { Digests } from '../domain/sums.js';
import type { LooseSheet } from '../files/sheet/loose.js';
import { FORMATS, pathOf, type PlacedFormat } from './formats.js';
import { ignoreDiskErrors, removeTree } from './json-file.js';
import { LineLog } from './line-log.js';

const SAVE_EVERY_MS = 2000;
/** Past either limit, the file starts again with only the values that this run uses. */
const MAX_VALUES = 300_000;
const MAX_BYTES = 50_000_000;

/** A file's location and its stamp, or any other parts that change when the bytes do. */
type Key = (string | Buffer)[];

/** What bbx learned by reading files, so that it reads each only once. A disk error here only costs time. */
export class StampCache<T extends object> {
  readonly #log: LineLog;
  readonly #values = new Map<string, object>();
  readonly #isFull: boolean;
  #unsaved = new Map<string, object>();
  #savedAt = performance.now();

  constructor(format: PlacedFormat<'cache'>, cache: string) {
    this.#log = new LineLog(pathOf(format, { cache }, String(format.version)));
    ignoreDiskErrors(() => {
      for (const line of this.#log.read())
        if (isList(line) && isObject(line[1])) this.#values.set(String(line[0]), line[1]);
      for (const path of format.oldPaths ?? []) removeTree(join(cache, path));
    });
    this.#isFull = this.#values.size > MAX_VALUES || this.#log.length > MAX_BYTES;
    if (this.#isFull) this.#log.length = 0;
  }

  get(...key: Key): T | undefined {
    return this.getFact<T>(...key);
  }

  set(value: T, ...key: Key): void {
    this.setFact(value, ...key);
  }

  /** For a value of another type. Start its key with a word that names it. */
  getFact<Fact extends object>(...key: Key): Fact | undefined {
    const hash = hashOf(key);
    const value = this.#values.get(hash);
    if (value && this.#isFull) this.#unsaved.set(hash, value);
    return value as Fact | undefined;
  }

  setFact(value: object, ...key: Key): void {
    const hash = hashOf(key);
    this.#values.set(hash, value);
    this.#unsaved.set(hash, value);
    if (performance.now() - this.#savedAt > SAVE_EVERY_MS) this.save();
  }

  save(): void {
    if (this.#unsaved.size > 0) ignoreDiskErrors(() => this.#log.append([...this.#unsaved]));
    this.#unsaved = new Map();
    this.#savedAt = performance.now();
  }
}

function hashOf(key: Key): string {
  const hash = key.reduce((sum, part) => sum.update(part).update('\0'), createHash('sha256'));
  return hash.digest().toString('base64url', 0, 18);
}

export class DigestCache extends StampCache<Digests> {
  constructor(cacheFolder: string) {
    super(FORMATS.digests, cacheFolder);
  }
}

/** What a Markdown file holds. */
export interface KnownNote {
  hasFrontMatter: boolean;
  /** Its front matter hides it, or has an error and may have meant to. */
  isPrivate: boolean;
  mentions: string[];
  /** The pictures that only a comment shows. */
  commented: string[];
  /** Browsers would not show it as it is: it has wiki links, or is not UTF-8. */
  needsRewriting: boolean;
  embeds: { target: string; alt: string; isMidia?: true }[];
}

export function noteCache({ cache }: { cache: string }): StampCache<KnownNote> {
  return new StampCache(FORMATS.notes, cache);
}

/** What a text says not to show. */
export interface Orders {
  /** It is a notice, and speaks for its folder. */
  hides: boolean;
  named: string[];
}

export function noticeCache({ cache }: { cache: string }): StampCache<Orders> {
  return new StampCache(FORMATS.notices, cache);
}

export function sheetCache({ cache }: { cache: string }): StampCache<LooseSheet> {
  return new StampCache(FORMATS.sheets, cache);
}

export function sidecarCache({ cache }: { cache: string }): StampCache<{ isTakeout: boolean }> {
  return new StampCache(FORMATS.sidecars, cache);
}
