import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { isObject } from '../domain/json.js';
import type { MucuaFolders } from './folders.js';
import { pathOf, type PlacedFormat } from './formats.js';
import { ignoreDiskErrors, PRIVATE_FILE, PRIVATE_FOLDER } from './json-file.js';
import { LineLog } from './line-log.js';

/** Values by key, which many runs add to with no lock. The last line about a key wins. A disk error fails nothing. */
export class SharedLog<T> {
  readonly #path: string;
  #values: Map<string, T> | undefined;

  constructor(
    private readonly format: PlacedFormat<'state' | 'cache'>,
    folders: MucuaFolders,
  ) {
    this.#path = pathOf(format, folders);
  }

  get(key: string): T | undefined {
    return this.#all().get(key);
  }

  values(): T[] {
    return [...this.#all().values()];
  }

  /** `undefined` removes it. */
  set(key: string, value: T | undefined): void {
    if (JSON.stringify(this.get(key)) === JSON.stringify(value)) return;
    this.#apply(key, value);
    ignoreDiskErrors(() => {
      mkdirSync(dirname(this.#path), { recursive: true, mode: PRIVATE_FOLDER });
      // The first break ends any half-written line.
      const line = `\n${JSON.stringify({ version: this.format.version, key, value })}\n`;
      appendFileSync(this.#path, line, { mode: PRIVATE_FILE });
    });
  }

  #all(): Map<string, T> {
    if (this.#values) return this.#values;
    this.#values = new Map();
    ignoreDiskErrors(() => {
      for (const line of new LineLog(this.#path).read())
        if (isObject(line) && line.version === this.format.version)
          this.#apply(String(line.key), line.value as T | undefined);
    });
    return this.#values;
  }

  #apply(key: string, value: T | undefined): void {
    if (value === undefined) this.#all().delete(key);
    else this.#all().set(key, value);
  }
}
