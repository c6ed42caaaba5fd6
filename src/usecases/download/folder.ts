import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Saber } from '../../domain/saber.js';
import { stampOf } from '../../files/blocks.js';
import { IndexSheet } from '../../files/index-sheet.js';
import { PartialFile } from '../../files/partial-file.js';
import { nameKey, namesLike, safeName } from '../../files/safe-name.js';
import { type DownloadRecord, type SavedFile, shortDigest } from '../../store/downloads.js';
import type { ItemFile } from './fetch.js';

const RECORD_EVERY_MS = 5000;

/** The folder that a download fills: which names are taken, and by whom. */
export class DownloadFolder {
  /** The names on disk, by `nameKey`. */
  readonly #present: Map<string, string>;
  /** Names that this run has already matched to a file. */
  readonly #claimed = new Set<string>();
  readonly #saved: Record<string, SavedFile>;
  #recordedAt = performance.now();

  private constructor(
    readonly folder: string,
    names: string[],
    private readonly record: DownloadRecord,
    private readonly index: IndexSheet,
  ) {
    this.#present = new Map(names.map((name) => [nameKey(name), name]));
    this.#saved = record.read()?.files ?? {};
    this.#present.set(nameKey(index.name), index.name);
    this.#claimed.add(index.name);
  }

  static async open(folder: string, record: DownloadRecord): Promise<DownloadFolder> {
    return new DownloadFolder(folder, await readdir(folder), record, await IndexSheet.open(folder));
  }

  partialOf({ key }: Wanted, ending = 'part'): PartialFile {
    return new PartialFile(join(this.folder, `.bbx-${key}.${ending}`));
  }

  /** What an earlier run saved, if nobody has touched it since. */
  async recall({ key }: Wanted): Promise<SavedFile | undefined> {
    const saved = this.#saved[key];
    return saved && (await this.#stampOf(saved.name)) === saved.stamp ? saved : undefined;
  }

  /** A file under `name`, or a name that it would have been given instead, that `isSame` accepts. */
  async find(
    wanted: Wanted,
    name: string,
    isSame: (path: string) => Promise<boolean>,
  ): Promise<string | undefined> {
    for (const candidate of namesLike(name, wanted.item.smid)) {
      const present = this.#present.get(nameKey(candidate));
      if (!present && candidate !== name) break;
      if (!present || this.#claimed.has(present) || this.#isAnothers(wanted, present)) continue;
      if ((await this.#stampOf(present)) && (await isSame(join(this.folder, present)))) return present;
    }
    return undefined;
  }

  /** Gives a whole file the first free name. */
  async place(wanted: Wanted, name: string): Promise<string> {
    const names = namesLike(name, wanted.item.smid);
    for (;;) {
      const candidate = names.next().value;
      if (this.#present.has(nameKey(candidate)) || this.#isAnothers(wanted, candidate)) continue;
      const isPlaced = await this.partialOf(wanted).finishAs(join(this.folder, candidate));
      this.#present.set(nameKey(candidate), candidate);
      if (isPlaced) return candidate;
    }
  }

  async remember({ key }: Wanted, name: string, verified: boolean): Promise<void> {
    this.#claimed.add(name);
    this.#saved[key] = { name, verified, stamp: (await this.#stampOf(name)) ?? '' };
    if (performance.now() - this.#recordedAt > RECORD_EVERY_MS) this.writeRecord();
  }

  /** Only for a file that this very run has placed. */
  async removePlaced(name: string): Promise<void> {
    await rm(join(this.folder, name));
    this.#present.delete(nameKey(name));
    this.#claimed.delete(name);
  }

  writeRecord(): void {
    this.record.write({ files: this.#saved });
    this.#recordedAt = performance.now();
  }

  /** A name that the index credits to another item stays that item's, even if its file is gone. */
  #isAnothers({ item }: Wanted, name: string): boolean {
    return (this.index.ownerOf(name) ?? item.smid) !== item.smid;
  }

  /** `undefined` for anything but a file. */
  async #stampOf(name: string): Promise<string | undefined> {
    const stats = await stat(join(this.folder, name)).catch(() => undefined);
    return stats?.isFile() ? stampOf(stats) : undefined;
  }
}

export interface Wanted extends ItemFile {
  /** The same from run to run, until the file's bytes change. */
  key: string;
}

export function wantedFiles(item: Saber): Wanted[] {
  const keyed = item.content.map((file): [string, Wanted] => {
    const key = shortDigest(JSON.stringify([item.smid, file.name, file.hash_sum || item.last_update]));
    return [key, { item, file, key }];
  });
  return [...new Map(keyed).values()];
}

/** The file's own name, which an artigo's text may refer to. Failing that, the title. */
export async function nameFor({ item, file }: ItemFile, mimeType?: string): Promise<string> {
  if (file.name) return safeName(file.name, item.title || item.smid);
  const { default: mime } = await import('mime/lite');
  return safeName(`${item.title}.${mime.getExtension(mimeType ?? '') ?? 'bin'}`, item.smid);
}
