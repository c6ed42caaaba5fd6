import { chmodSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '../../domain/failure.js';
import { addIfNew } from '../../domain/lists.js';
import type { Saber } from '../../domain/saber.js';
import { shortDigest } from '../../domain/sums.js';
import type { ItemFile } from '../../engine/fetch.js';
import { stampOf } from '../../files/blocks.js';
import { IndexSheet } from '../../files/index-sheet.js';
import { PartialFile } from '../../files/partial-file.js';
import { nameKey, namesLike, safeName } from '../../files/safe-name.js';
import { ignoreDiskErrors, PRIVATE_FILE } from '../../store/json-file.js';
import { type DownloadRecord, erasedMarkOf, type SavedFile } from '../../store/small-files.js';

const RECORD_EVERY_MS = 5000;

/** The folder that a download fills: which names are taken, and by whom. Several files may arrive at once. */
export class DownloadFolder {
  /** The names on disk, by `nameKey`. */
  readonly #present: Map<string, string>;
  /** Names that this run has already matched to a file. */
  readonly #claimed = new Set<string>();
  readonly #saved: Map<string, SavedFile>;
  readonly #erased: Set<string>;
  /** The last file in the queue for each name. */
  readonly #queues = new Map<string, Promise<unknown>>();
  #recordedAt = performance.now();
  #isRecorded = true;

  private constructor(
    readonly folder: string,
    names: string[],
    private readonly record: DownloadRecord,
    readonly indexName: string,
    private readonly owners: ReadonlyMap<string, string>,
  ) {
    this.#present = new Map(names.map((name) => [nameKey(name), name]));
    const { files = {}, erased } = record.read() ?? {};
    this.#saved = new Map(Object.entries(files));
    this.#erased = new Set(erased);
    this.#present.set(nameKey(indexName), indexName);
    this.#claimed.add(indexName);
  }

  /** It changes nothing, and the folder need not exist yet. */
  static async open(folder: string, record: DownloadRecord): Promise<DownloadFolder> {
    const names = await readdir(folder).catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT') return [];
      throw error;
    });
    const index = await IndexSheet.open(folder);
    return new DownloadFolder(folder, names, record, index.name, index.owners());
  }

  partialOf({ key, item }: DownloadFile, ending = 'part'): PartialFile {
    return new PartialFile(
      join(this.folder, `.bbx-${key}.${ending}`),
      item.is_public ? undefined : PRIVATE_FILE,
    );
  }

  /** Whether the index had a row for this name when the run began. */
  isListed(name: string): boolean {
    return this.owners.has(nameKey(name));
  }

  isClaimed(name: string): boolean {
    return this.#claimed.has(name);
  }

  /** Files that want one name get it in the order of the items, whichever arrives first: `work` awaits `ahead`. */
  inOrder<T>({ item, file }: DownloadFile, work: (ahead: Promise<unknown>) => Promise<T>): Promise<T> {
    const key = nameKey(safeName(file.name ?? '', item.title));
    const ahead = this.#queues.get(key) ?? Promise.resolve();
    const result = work(ahead);
    const end: Promise<unknown> = Promise.allSettled([ahead, result]).then(
      () => this.#queues.get(key) === end && this.#queues.delete(key),
    );
    this.#queues.set(key, end);
    return result;
  }

  /** What an earlier run saved, if nobody has touched it since. */
  async savedEarlier({ key }: DownloadFile): Promise<SavedFile | undefined> {
    const saved = this.#saved.get(key);
    if (!saved || (await this.#stampOf(saved.name)) !== saved.stamp) return undefined;
    return saved;
  }

  /** Claims a file under `name`, or a name that it would have been given instead, that `isSame` accepts. */
  async find(
    wanted: DownloadFile,
    name: string,
    isSame: (path: string) => Promise<boolean>,
  ): Promise<string | undefined> {
    for (const present of this.#unclaimedLike(wanted, name)) {
      if (!(await this.#stampOf(present)) || !(await isSame(join(this.folder, present)))) continue;
      if (this.claim(present)) return present;
    }
    return undefined;
  }

  /** The older version of this file in the folder, whose bytes differ from the mucua's. */
  formerName(wanted: DownloadFile, name: string): string | undefined {
    const saved = this.#saved.get(wanted.key)?.name;
    const similarNames = [...this.#unclaimedLike(wanted, name)];
    return similarNames.find((each) => each === saved) ?? similarNames.find((each) => this.isListed(each));
  }

  /** Gives a whole file the first free name. With `isPlan`, it only sets the name aside. */
  async place(wanted: DownloadFile, name: string, { isPlan = false } = {}): Promise<string> {
    const names = namesLike(name, wanted.item.smid);
    for (;;) {
      const candidate = names.next().value;
      if (this.#present.has(nameKey(candidate)) || this.#belongsToOtherItem(wanted, candidate)) continue;
      this.#present.set(nameKey(candidate), candidate);
      this.claim(candidate);
      if (isPlan || (await this.partialOf(wanted).finishAs(join(this.folder, candidate)))) return candidate;
    }
  }

  /** False when another file of this run has it. */
  claim(name: string): boolean {
    return addIfNew(this.#claimed, name);
  }

  async remember(
    { key, item, file: { hash_sum } }: DownloadFile,
    { name, verified, isCleaned, isForSite }: Omit<SavedFile, 'stamp'>,
  ): Promise<void> {
    const isPrivate = !item.is_public || undefined;
    if (isPrivate) this.restrict(name);
    const stamp = (await this.#stampOf(name)) ?? '';
    this.#saved.set(key, {
      name,
      verified,
      isCleaned,
      isForSite,
      stamp,
      isPrivate,
      smid: item.smid,
      hash_sum,
    });
    this.#isRecorded = false;
    if (performance.now() - this.#recordedAt > RECORD_EVERY_MS) this.writeRecord();
  }

  /** For a file of an earlier run, whose item is private. That run may have left it readable by all. */
  async keepPrivate(wanted: DownloadFile): Promise<void> {
    const saved = this.#saved.get(wanted.key);
    if (saved && (await stat(join(this.folder, saved.name))).mode & 0o077)
      await this.remember(wanted, { ...saved, isForSite: undefined });
  }

  /** The files that bbx wrote for a site, and that nobody has touched since. */
  async writtenForSite(): Promise<(Partial<SavedFile> & { key: string; name: string; isErased?: true })[]> {
    const found = [];
    for (const [key, saved] of this.#saved)
      if (saved.isForSite && (await this.#stampOf(saved.name)) === saved.stamp) found.push({ ...saved, key });
    for (const name of this.#erased.size > 0 ? this.#present.values() : []) {
      const key = erasedMarkOf({ name, stamp: (await this.#stampOf(name)) ?? '' });
      if (this.#erased.has(key)) found.push({ key, name, isErased: true as const });
    }
    return found;
  }

  /** Only for a file that `writtenForSite` gave. */
  async removeSaved(key: string, name: string): Promise<void> {
    await rm(join(this.folder, name), { force: true });
    this.#saved.delete(key);
    this.#erased.delete(key);
    this.#isRecorded = false;
  }

  /** No other account of this computer may read it. A stick's file system may have no modes. */
  restrict(name: string): void {
    ignoreDiskErrors(() => chmodSync(join(this.folder, name), PRIVATE_FILE));
  }

  /** Only for a file that this very run has placed. */
  async removePlaced(name: string): Promise<void> {
    await rm(join(this.folder, name));
    this.#present.delete(nameKey(name));
    this.#claimed.delete(name);
  }

  writeRecord(): void {
    if (!this.#isRecorded)
      this.record.write({ files: Object.fromEntries(this.#saved), erased: [...this.#erased] });
    this.#isRecorded = true;
    this.#recordedAt = performance.now();
  }

  *#unclaimedLike(wanted: DownloadFile, name: string): Generator<string> {
    for (const candidate of namesLike(name, wanted.item.smid)) {
      const present = this.#present.get(nameKey(candidate));
      if (!present && candidate !== name) return;
      if (present && !this.#claimed.has(present) && !this.#belongsToOtherItem(wanted, present)) yield present;
    }
  }

  /** A name that the index gives to another item stays that item's, even if its file is gone. */
  #belongsToOtherItem({ item }: DownloadFile, name: string): boolean {
    return (this.owners.get(nameKey(name)) ?? item.smid) !== item.smid;
  }

  /** `undefined` for anything but a file. */
  async #stampOf(name: string): Promise<string | undefined> {
    const stats = await stat(join(this.folder, name)).catch(() => undefined);
    return stats?.isFile() ? stampOf(stats) : undefined;
  }
}

export interface DownloadFile extends ItemFile {
  /** The same from run to run, until the file's bytes change. */
  key: string;
}

export function downloadFilesOf(item: Saber): DownloadFile[] {
  const keyed = item.content.map((file): [string, DownloadFile] => {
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
