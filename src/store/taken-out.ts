/** What an import left out of what it sent. People erase their disks, so this may be all that is left of it. */

import { chmodSync, copyFileSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isObject } from '../domain/json.js';
import { shortDigest } from '../domain/sums.js';
import { flushToDisk } from '../files/whole-file.js';
import type { MucuaFolders } from './folders.js';
import { checkVersion, FORMATS, pathOf } from './formats.js';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './json-file.js';
import { LineLog } from './line-log.js';

export interface TakenOutRecord {
  /** As the user named the file. */
  path: string;
  cleaned: readonly string[];
  /** `lat,long`. */
  gps?: string;
  people?: string[];
  /** By the name of their tag. */
  words?: Record<string, string>;
  /** A note's comments and front matter. */
  texts?: string[];
  /** The absolute paths of the copies. */
  sidecars: string[];
}

export class TakenOutLog {
  readonly #log: LineLog;
  /** By path. Of two tries at one file, the later counts. */
  readonly records = new Map<string, TakenOutRecord>();
  readonly #copied = new Set<string>();

  constructor(folders: MucuaFolders, importId: string) {
    this.#log = new LineLog(pathOf(FORMATS.importTakenOut, folders, importId));
    for (const line of this.#log.read()) {
      if (!isObject(line)) continue;
      checkVersion(FORMATS.importTakenOut, line, this.#log.path);
      const { version, ...record } = line;
      this.records.set(String(record.path), record as unknown as TakenOutRecord);
    }
  }

  /** It is on the disk when this returns. */
  keep(
    record: Omit<TakenOutRecord, 'sidecars'>,
    sidecars: { name: string; location: string | Buffer }[],
  ): void {
    const copies = sidecars.map(({ name, location }) => {
      const folder = join(dirname(this.#log.path), shortDigest(dirname(location.toString()), 8));
      const copy = join(folder, basename(name));
      // One sidecar may describe a whole folder.
      if (this.#copied.has(copy)) return copy;
      mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
      copyFileSync(location, copy);
      chmodSync(copy, PRIVATE_FILE);
      flushToDisk(copy);
      this.#copied.add(copy);
      return copy;
    });
    const line = { version: FORMATS.importTakenOut.version, ...record, sidecars: copies };
    this.#log.append([line], { durable: true });
  }
}
