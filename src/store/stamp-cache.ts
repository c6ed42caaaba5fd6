import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { isList, isObject, parseJson } from '../domain/json.js';
import type { Digests } from '../domain/sums.js';
import type { MucuaFolders } from './folders.js';
import { CacheFile, ignoreDiskErrors } from './json-file.js';
import { LineLog } from './line-log.js';

const CACHE_VERSION = 1;
const SAVE_MS = 2000;
/** Past this, the cache starts again with what the present run has used. */
const MOST_ENTRIES = 300_000;

/** Digests by a name that changes with the bytes. Losing it costs only time, so no fault here is an error. */
export class DigestCache {
  readonly #file: LineLog;
  readonly #known = new Map<string, object>();
  #unsaved: [string, object][] = [];
  #savedAt = performance.now();
  #isFull = false;

  constructor(cacheFolder: string) {
    this.#file = new LineLog(join(cacheFolder, `digests-${CACHE_VERSION}.jsonl`));
    ignoreDiskErrors(() => {
      for (const line of this.#file.read()) {
        const json = parseJson(line);
        if (isList(json) && isObject(json[1])) this.#known.set(String(json[0]), json[1]);
      }
    });
    this.#isFull = this.#known.size > MOST_ENTRIES;
    if (this.#isFull) this.#file.length = 0;
  }

  get(...name: (string | Buffer)[]): Digests | undefined {
    return this.getFact<Digests>(...name);
  }

  set(digests: Digests, ...name: (string | Buffer)[]): void {
    this.setFact(digests, ...name);
  }

  /** Anything else that is learned only by reading a file. */
  getFact<T extends object>(...name: (string | Buffer)[]): T | undefined {
    const key = keyOf(name);
    const note = this.#known.get(key);
    if (note && this.#isFull) this.#unsaved.push([key, note]);
    return note as T | undefined;
  }

  setFact(note: object, ...name: (string | Buffer)[]): void {
    const key = keyOf(name);
    this.#known.set(key, note);
    this.#unsaved.push([key, note]);
    if (performance.now() - this.#savedAt > SAVE_MS) this.save();
  }

  save(): void {
    if (this.#unsaved.length > 0) ignoreDiskErrors(() => this.#file.append(this.#unsaved));
    this.#unsaved = [];
    this.#savedAt = performance.now();
  }
}

function keyOf(name: (string | Buffer)[]): string {
  const hash = name.reduce((sum, part) => sum.update(part).update('\0'), createHash('sha256'));
  return hash.digest().toString('base64url', 0, 18);
}

const NOTES_VERSION = 1;

/** What a Markdown file held when it had this stamp. */
export interface KnownNote {
  stamp: string;
  hasFrontMatter: boolean;
  /** Its front matter hides it, or is faulty and may have meant to. */
  isPrivate: boolean;
  mentions: string[];
  hasWikiLinks: boolean;
  embeds: { target: string; alt: string }[];
}

/** By path. It spares a rerun from opening every note to find its pictures. */
export function noteCache({ cache }: MucuaFolders): CacheFile<{ notes: Record<string, KnownNote> }> {
  return new CacheFile(join(cache, 'notes.json'), NOTES_VERSION);
}

/** The same for the sheets that lie in a folder: the files that each one hides. */
export function sheetCache({
  cache,
}: MucuaFolders): CacheFile<{ sheets: Record<string, { stamp: string; hidden: string[] }> }> {
  return new CacheFile(join(cache, 'sheets.json'), NOTES_VERSION);
}
