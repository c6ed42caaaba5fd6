import { appendFileSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../domain/failure.js';
import { isObject, type JsonObject, parseJson } from '../domain/json.js';
import type { Place, SaberKind } from '../domain/saber.js';
import { catalogFolder } from './catalog-file.js';
import type { MucuaFolders } from './folders.js';
import { PRIVATE_FILE } from './json-file.js';

const CHANGES_VERSION = 1;

export interface Change extends Place {
  smid: string;
  /** As the mucua last gave it; `null` once deleted. */
  record?: JsonObject | null;
  /** Written to since then: the next update must ask for it. */
  isStale: boolean;
}

/** What bbx itself changed since the copy was made. Appending is cheap; the next update folds it in. */
export class ChangeLog {
  readonly #path: string;
  #bytesRead = 0;

  constructor(folders: MucuaFolders, kind: SaberKind) {
    this.#path = join(catalogFolder(folders), `${kind}.changes`);
  }

  append(change: Change): void {
    // The leading break keeps a torn line from spoiling this one.
    const line = `\n${JSON.stringify({ version: CHANGES_VERSION, ...change })}`;
    appendFileSync(this.#path, line, { mode: PRIVATE_FILE });
  }

  /** The latest of each item, by smid. */
  read(): Map<string, Change> {
    const changes = new Map<string, Change>();
    const bytes = this.#bytes();
    this.#bytesRead = bytes.length;
    for (const json of bytes.toString().split('\n').filter(Boolean).map(parseJson)) {
      if (!isObject(json) || json.version !== CHANGES_VERSION) continue;
      const change = json as unknown as Change;
      changes.set(change.smid, { ...changes.get(change.smid), ...change });
    }
    return changes;
  }

  /** Keeps the log if something was added since `read`. */
  removeIfRead(): void {
    if (statSync(this.#path, { throwIfNoEntry: false })?.size === this.#bytesRead) this.remove();
  }

  remove(): void {
    rmSync(this.#path, { force: true });
  }

  #bytes(): Buffer {
    try {
      return readFileSync(this.#path);
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return Buffer.alloc(0);
      throw error;
    }
  }
}
