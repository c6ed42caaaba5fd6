/** What an import left out of what it sent. People erase their disks, so this may be all that is left of it. */

import { chmodSync, copyFileSync, mkdirSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isObject } from '../domain/json.js';
import { groupBy } from '../domain/lists.js';
import { shortDigest } from '../domain/sums.js';
import type { Sidecar } from '../files/sidecars.js';
import { flushToDisk } from '../files/whole-file.js';
import type { MucuaFolders } from './folders.js';
import { checkVersion, folderOf, FORMATS, pathOf } from './formats.js';
import { namesIn, PRIVATE_FILE, PRIVATE_FOLDER } from './json-file.js';
import { LineLog } from './line-log.js';

const KEPT = '.kept';

export interface TakenOutRecord {
  /** As the user named the file. */
  path: string;
  /** For a file that was skipped: the item that has its bytes. */
  smid?: string;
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
  keep(record: Omit<TakenOutRecord, 'sidecars'>, sidecars: Sidecar[]): void {
    const copies = sidecars.map((sidecar) => {
      const { location } = sidecar;
      const copy = join(dirname(this.#log.path), placeOf(sidecar));
      // One sidecar may describe a whole folder.
      if (this.#copied.has(copy)) return copy;
      mkdirSync(dirname(copy), { recursive: true, mode: PRIVATE_FOLDER });
      copyFileSync(location, copy);
      chmodSync(copy, PRIVATE_FILE);
      utimesSync(copy, new Date(), statSync(location).mtimeMs / 1000);
      flushToDisk(copy);
      this.#copied.add(copy);
      return copy;
    });
    const line = { ...record, sidecars: copies };
    this.#log.append([{ version: FORMATS.importTakenOut.version, ...line }], { durable: true });
    this.records.set(line.path, line);
  }
}

function placeOf({ name, location }: Sidecar): string {
  return join(shortDigest(dirname(location.toString()), 8), basename(name));
}

/** Every import's log and sidecars. `place` starts with the import's id. */
export function* takenOutFiles(folders: MucuaFolders): Generator<{ place: string; location: string }> {
  for (const folder of keptFolders(folders)) {
    for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
      const location = join(folder, name);
      if (statSync(location).isFile()) yield { place: join(basename(folder, KEPT), name), location };
    }
  }
}

function keptFolders(folders: MucuaFolders): string[] {
  const root = folderOf(FORMATS.importTakenOut, folders);
  return namesIn(root).flatMap((name) => (name.endsWith(KEPT) ? join(root, name) : []));
}

/** Gives a test of whether some import has kept a sidecar as it is now. The test opens no file. */
export function keptSidecars(folders: MucuaFolders): (sidecar: Sidecar) => boolean {
  const copies = keptFolders(folders).flatMap((parent) => namesIn(parent).map((name) => ({ name, parent })));
  const byName = groupBy(copies, ({ name }) => name);
  return (sidecar) => {
    const place = placeOf(sidecar);
    return (byName.get(dirname(place)) ?? []).some(({ parent }) => {
      const [copy, own] = [join(parent, place), sidecar.location].map((at) =>
        statSync(at, { throwIfNoEntry: false }),
      );
      return copy && own && copy.size === own.size && Math.abs(copy.mtimeMs - own.mtimeMs) < 1;
    });
  };
}
