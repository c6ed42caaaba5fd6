import { createReadStream, existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { createInterface } from 'node:readline';
import { codeOf, Failure, isFailure } from '../../domain/failure.js';
import { isList, parseJson } from '../../domain/json.js';
import { digestFile } from '../../files/digest.js';
import { isJunk } from '../../files/junk.js';
import { yieldToEventLoop } from '../../files/yield.js';
import { type BagItem, readRecord, readRecordPath, RECORD } from './bag-format.js';
import { type Network, readNetwork } from './bag-network.js';
import * as format from './bag-format.js';

const MAX_RECORD_BYTES = 64_000_000;

export type Damage = 'missing' | 'damaged' | 'outside';

/** A change that was decided, and may be half applied. `put` is a path, and its file in the work folder. */
export interface Pending {
  put: Map<string, string>;
  remove: Set<string>;
}

/** Reads a bag as it will be once a pending change is applied, so that a stopped run leaves no half change. */
export class Bag {
  /** The digest of each file under `data`. */
  readonly manifest = new Map<string, string>();
  readonly tagManifest = new Map<string, string>();
  /** Each item's folder, by `bagIdOf`. */
  readonly folders = new Map<string, string>();
  /** Paths in a manifest that would leave the bag. */
  readonly pathsOutside: string[] = [];
  /** Manifests with a line that cannot be read. */
  readonly damagedManifests = new Set<string>();
  readonly pending: Pending;
  /** The text of `bag-info.txt`. */
  readonly info: string;
  /** Version 1 noted no times. Its records count as seen on the day of its last run. */
  readonly undatedAt: string;

  private constructor(readonly root: string) {
    this.pending = readPending(this.bytesOf(format.PENDING, false), join(root, format.PENDING));
    this.info = this.bytesOf(format.INFO)?.toString() ?? '';
    const dayOf = (name: string): string | undefined =>
      new RegExp(`^${name}: (\\d{4}-\\d\\d-\\d\\d)`, 'm').exec(this.info)?.[1];
    const day = dayOf('Bbx-Versions-Since') ?? dayOf('Bagging-Date');
    this.undatedAt = `${day ?? new Date().toISOString().slice(0, 10)}T00:00:00.000Z`;
  }

  /** `mayBeNew` also takes a folder that is absent or empty. */
  static at(folder: string, { mayBeNew = false } = {}): Bag {
    const isThere = existsSync(folder);
    const bag = new Bag(isThere ? realpathSync.native(folder) : folder);
    const statedVersion = /^Bbx-Backup-Version: (\d+)$/m.exec(bag.info)?.[1];
    const version = Number(statedVersion ?? (bag.network() ? format.BACKUP_VERSION : 0));
    if (version > format.BACKUP_VERSION) throw new Failure('store_too_new', { path: folder, version });
    if (version > 0) return bag;
    if (!mayBeNew) throw new Failure('not_a_backup', { path: folder });
    const isEmpty = (): boolean =>
      statSync(folder).isDirectory() &&
      readdirSync(folder).every((name) => [format.WORK, 'lost+found', '.DS_Store'].includes(name));
    if (isThere && !isEmpty()) throw new Failure('backup_folder_taken', { path: folder });
    return bag;
  }

  /** For reading. A damaged manifest is rebuilt in memory. */
  static async open(folder: string, signal?: AbortSignal): Promise<Bag> {
    const bag = Bag.at(folder);
    if (!(await bag.load(signal))) bag.rebuildManifest();
    return bag;
  }

  /** Reads the manifests. Gives false when the list of files is itself damaged. */
  async load(signal?: AbortSignal): Promise<boolean> {
    await this.#readManifest(format.TAG_MANIFEST, this.tagManifest);
    await this.#readManifest(format.MANIFEST, this.manifest);
    this.#index();
    return !(await this.damageOf(format.MANIFEST, this.tagManifest.get(format.MANIFEST) ?? '', signal));
  }

  /** Rebuilds a damaged manifest from the records, which repeat the digests of their files. */
  rebuildManifest(): void {
    const found = new Set(Array.from(this.dataFiles(), (path) => path.normalize()));
    for (const path of this.manifest.keys()) if (!found.has(path)) this.manifest.delete(path);
    for (const path of found) {
      const folder = readRecordPath(path)?.folder;
      const hasNoRecord = [format.NETWORK, format.LAYERS, format.TAKEN_OUT].some((own) =>
        path.startsWith(own),
      );
      const isOwn = folder || (hasNoRecord && !this.isLitter(path));
      const bytes = isOwn ? this.bytesOf(path) : undefined;
      if (!bytes) continue;
      if (!this.manifest.has(path)) this.manifest.set(path, format.sha256Of(bytes));
      const { files = [], former = [] } = readRecord(parseJson(bytes.toString()), this.undatedAt) ?? {};
      for (const file of [...files, ...former].filter((each) => format.staysInside(each.path)))
        this.manifest.set(`${folder}/${file.path}`, file.sha256);
    }
    this.#index();
  }

  /** Where a file's bytes are. `undefined` when its path, or a link on the way, leaves the bag. */
  locate(path: string, mayBeStaged = true): string | undefined {
    if (!format.staysInside(path)) return undefined;
    const staged = mayBeStaged && this.pending.put.get(path);
    const isStaged = staged && existsSync(join(this.root, format.WORK, staged));
    const location = isStaged ? join(this.root, format.WORK, staged) : this.#onDisk(path);
    return !existsSync(location) || realpathSync.native(location).startsWith(join(this.root, sep))
      ? location
      : undefined;
  }

  async damageOf(path: string, sha256: string, signal?: AbortSignal): Promise<Damage | undefined> {
    const location = this.locate(path);
    if (!location) return 'outside';
    try {
      return (await digestFile(location, ['sha256'], signal)).sha256 === sha256 ? undefined : 'damaged';
    } catch (error) {
      // A file that we may not read says nothing of its bytes.
      const isForbidden = isFailure(error, 'file_unreadable') && error.facts.code === 'EACCES';
      if (!isFailure(error) || error.kind === 'interrupted' || isForbidden) throw error;
      return isFailure(error, 'file_missing') ? 'missing' : 'damaged';
    }
  }

  /** A small file, or `undefined` when it is not available. */
  bytesOf(path: string, mayBeStaged = true): Buffer | undefined {
    try {
      const location = this.locate(path, mayBeStaged);
      const stats = location && statSync(location, { throwIfNoEntry: false });
      return stats && stats.isFile() && stats.size <= MAX_RECORD_BYTES ? readFileSync(location) : undefined;
    } catch (error) {
      if (codeOf(error) === 'EACCES') throw error;
      return undefined;
    }
  }

  /** A record that no longer matches the manifest may still be readable, but is not `isIntact`. */
  itemAt(folder: string): (BagItem & { isIntact: boolean }) | undefined {
    const path = `${folder}/${RECORD}`;
    const bytes = this.bytesOf(path);
    const bagItem = bytes && readRecord(parseJson(bytes.toString()), this.undatedAt);
    return bagItem && { ...bagItem, isIntact: format.sha256Of(bytes) === this.manifest.get(path) };
  }

  /** Every record, one at a time. `bagItem` is `undefined` for one that cannot be read. */
  async *items(
    signal?: AbortSignal,
  ): AsyncGenerator<{ id: string; folder: string; bagItem: ReturnType<Bag['itemAt']> }> {
    for (const [id, folder] of this.folders) {
      await yieldToEventLoop();
      signal?.throwIfAborted();
      yield { id, folder, bagItem: this.itemAt(folder) };
    }
  }

  network(): (Network & { isIntact: boolean }) | undefined {
    const bytes = this.bytesOf(format.NETWORK);
    const network = bytes && readNetwork(parseJson(bytes.toString()));
    return network && { ...network, isIntact: format.sha256Of(bytes) === this.manifest.get(format.NETWORK) };
  }

  /** What a file manager left under `data`, such as `.DS_Store`. */
  isLitter(path: string): boolean {
    return isJunk(basename(path)) && !this.manifest.has(path.normalize());
  }

  /** Every file under `data`, named as on the disk. Links are not followed. */
  *dataFiles(folder = 'data'): Generator<string> {
    const location = this.locate(folder);
    if (!location || !statSync(location, { throwIfNoEntry: false })?.isDirectory()) return;
    for (const entry of readdirSync(location, { withFileTypes: true })) {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) yield* this.dataFiles(path);
      else if (!this.pending.remove.has(path)) yield path;
    }
  }

  /** The manifest's accents are composed, and a Mac may have decomposed those of any name on the way. */
  #onDisk(path: string): string {
    const listed = join(this.root, path);
    if (path.normalize('NFD') === path || existsSync(listed)) return listed;
    const namesLike = (folder: string, name: string): string[] =>
      [...new Set([name, name.normalize('NFD')])].map((each) => join(folder, each)).filter(existsSync);
    let found = [this.root];
    for (const name of path.split('/')) found = found.flatMap((folder) => namesLike(folder, name));
    return found[0] ?? listed;
  }

  async #readManifest(name: string, digests: Map<string, string>): Promise<void> {
    const location = this.locate(name);
    if (!location || !statSync(location, { throwIfNoEntry: false })?.isFile()) return;
    for await (const text of createInterface({ input: createReadStream(location), crlfDelay: Infinity })) {
      const line = format.readManifestLine(text);
      const isPayload = line?.path.startsWith('data/');
      if (!line) this.damagedManifests.add(name);
      else if (format.staysInside(line.path) && isPayload === (name === format.MANIFEST))
        digests.set(line.path, line.sha256);
      else this.pathsOutside.push(line.path);
    }
  }

  #index(): void {
    this.folders.clear();
    for (const path of this.manifest.keys()) {
      const record = readRecordPath(path);
      if (record) this.folders.set(record.id, record.folder);
    }
  }
}

/** One line for each file: its path, and its staged name unless it is to be removed. */
function readPending(bytes: Buffer | undefined, path: string): Pending {
  const pending: Pending = { put: new Map(), remove: new Set() };
  const changes = bytes ? parseJson(bytes.toString()) : [];
  const isPath = (value: unknown): value is string => typeof value === 'string' && format.staysInside(value);
  if (!isList(changes)) throw new Failure('store_damaged', { path });
  for (const change of changes) {
    if (!isList(change) || !change.every(isPath) || !change[0]) throw new Failure('store_damaged', { path });
    if (change[1]) pending.put.set(change[0], change[1]);
    else pending.remove.add(change[0]);
  }
  return pending;
}

/** A saved folder must already hold a backup: with its disk unplugged, a new one would fill the system's disk. */
export function existingBackup(folder: string | undefined): string {
  if (!folder) throw new Failure('backup_folder_unset', {});
  try {
    Bag.at(folder);
  } catch (error) {
    throw isFailure(error, 'not_a_backup') ? new Failure('backup_not_there', { path: folder }) : error;
  }
  return folder;
}
