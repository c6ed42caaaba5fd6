/**
 * Changes a bag all at once. New bytes wait in the work folder; one file then lists the moves, and from that moment
 * readers see the new bag. If the run stops, the next one finishes the moves.
 */
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, Failure } from '../../domain/failure.js';
import { digester, digestFile } from '../../files/digest.js';
import { atPath, flushToDisk } from '../../files/whole-file.js';
import { ignoreDiskErrors, PRIVATE_FILE, PRIVATE_FOLDER } from '../../store/json-file.js';
import { withLock } from '../../store/lock.js';
import { VERSION } from '../../version.js';
import { Bag } from './bag.js';
import * as format from './bag-format.js';

const PIECE_CHARACTERS = 65_536;

/** Opens `folder` for one run at a time, of any user. It refuses a folder that is not a bag and not empty. */
export async function withBagWriter<T>(folder: string, work: (writer: BagWriter) => Promise<T>): Promise<T> {
  Bag.at(folder, { mayBeNew: true });
  const workFolder = join(folder, format.WORK);
  try {
    fs.mkdirSync(workFolder, { recursive: true, mode: PRIVATE_FOLDER });
  } catch (error) {
    throw new Failure('bad_download_folder', { path: folder, code: codeOf(error) ?? 'EIO' });
  }
  if (fs.lstatSync(workFolder).isSymbolicLink())
    throw new Failure('backup_path_outside', { path: format.WORK });
  try {
    return await withLock(workFolder, 'backup', () => {
      const bag = Bag.at(folder, { mayBeNew: true });
      applyPending(bag);
      return work(new BagWriter(bag));
    });
  } finally {
    removeIfEmpty(folder, `${format.WORK}/locks/backup`);
  }
}

export class BagWriter {
  #count = 0;

  constructor(readonly bag: Bag) {}

  workPath(name: string): string {
    return join(this.bag.root, format.WORK, name);
  }

  /** `staged` names a whole file in the work folder. */
  put(path: string, staged: string, sha256: string): void {
    const { pending, manifest, tagManifest } = this.bag;
    pending.put.set(path, staged);
    pending.remove.delete(path);
    if (path !== format.TAG_MANIFEST) (path.startsWith('data/') ? manifest : tagManifest).set(path, sha256);
  }

  putText(path: string, pieces: Iterable<string>): void {
    const staged = `new-${this.#count++}`;
    // A first backup has a record for each item. One that a power cut loses is written again by the next run.
    const mustFlush = !path.startsWith('data/') || this.bag.manifest.has(path);
    this.put(path, staged, writePieces(this.workPath(staged), pieces, mustFlush));
  }

  /** By a copy, so that its old path can take another file in the same change. False when it is not there. */
  move(from: string, to: string, sha256: string): boolean {
    const location = this.bag.locate(from, false);
    const isThere = Boolean(location && fs.statSync(location, { throwIfNoEntry: false })?.isFile());
    if (location && isThere) this.put(to, this.#stageCopy(location), sha256);
    this.remove(from);
    return isThere;
  }

  /** The digest is the copy's, since the file may be growing. */
  async putCopy(path: string, location: string): Promise<void> {
    const staged = this.#stageCopy(location);
    this.put(path, staged, (await digestFile(this.workPath(staged), ['sha256'])).sha256 ?? '');
  }

  #stageCopy(location: string): string {
    const staged = `new-${this.#count++}`;
    fs.rmSync(this.workPath(staged), { force: true });
    fs.copyFileSync(location, this.workPath(staged), fs.constants.COPYFILE_FICLONE);
    flushToDisk(this.workPath(staged));
    return staged;
  }

  remove(path: string): void {
    if (this.bag.manifest.delete(path)) this.bag.pending.remove.add(path);
  }

  /** Removes litter, and gives files their names in the manifest again, so that other tools find the bag valid. */
  tidy(): void {
    const { bag } = this;
    for (const path of bag.dataFiles()) {
      const [location, listed] = [join(bag.root, path), path.normalize()];
      if (bag.isLitter(path)) fs.rmSync(location);
      else if (listed === path || !bag.manifest.has(listed)) continue;
      else if (!fs.existsSync(join(bag.root, listed))) {
        makeFolders(bag, dirname(listed));
        fs.renameSync(location, join(bag.root, listed));
      }
      removeIfEmpty(bag.root, dirname(path));
    }
  }

  /** With no change to make, it writes nothing. */
  async commit(readme: string): Promise<void> {
    const { bag } = this;
    const { manifest, tagManifest, pending } = bag;
    if (pending.put.size + pending.remove.size === 0 && (await hasIntactTags(bag))) return;
    let bytes = 0;
    for (const path of manifest.keys()) {
      const staged = pending.put.get(path);
      const location = staged ? this.workPath(staged) : join(bag.root, path);
      ignoreDiskErrors(() => (bytes += fs.statSync(location).size));
    }
    const info = [
      `Bbx-Backup-Version: ${format.BACKUP_VERSION}`,
      `Bbx-Versions-Since: ${bag.undatedAt.slice(0, 10)}`,
      `Bag-Software-Agent: bbx ${VERSION}`,
      `Bagging-Date: ${new Date().toISOString().slice(0, 10)}`,
      `Payload-Oxum: ${bytes}.${manifest.size}`,
    ];
    tagManifest.clear();
    this.putText(format.DECLARATION, [format.DECLARATION_TEXT]);
    this.putText(
      format.INFO,
      info.map((line) => `${line}\n`),
    );
    this.putText(format.README, [readme]);
    this.putText(format.MANIFEST, manifestLines(manifest));
    this.putText(format.TAG_MANIFEST, manifestLines(tagManifest));

    writePieces(this.workPath('new-pending'), pendingLines(bag), true);
    fs.renameSync(this.workPath('new-pending'), join(bag.root, format.PENDING));
    ignoreDiskErrors(() => flushToDisk(this.workPath('')));
    applyPending(bag);
  }

  /** Empties the work folder, except for the files that the next run needs. */
  emptyWorkFolder(isNeeded: (name: string) => boolean): void {
    for (const name of fs.readdirSync(this.workPath('')))
      if (name !== 'locks' && !isNeeded(name))
        fs.rmSync(this.workPath(name), { force: true, recursive: true });
  }
}

async function hasIntactTags(bag: Bag): Promise<boolean> {
  for (const name of [format.DECLARATION, format.INFO, format.README, format.MANIFEST])
    if (await bag.damageOf(name, bag.tagManifest.get(name) ?? '')) return false;
  return bag.damagedManifests.size + bag.pathsOutside.length === 0;
}

function* manifestLines(digests: Map<string, string>): Generator<string> {
  for (const [path, sha256] of digests) yield format.manifestLine(path, sha256);
}

function* pendingLines({ pending: { put, remove } }: Bag): Generator<string> {
  let separator = '[';
  for (const changes of [Array.from(remove, (path) => [path]), put]) {
    for (const change of changes) {
      yield `${separator}\n${JSON.stringify(change)}`;
      separator = ',';
    }
  }
  yield '\n]\n';
}

/** Safe to repeat from any point. */
function applyPending(bag: Bag): void {
  const { root, pending } = bag;
  for (const path of pending.remove) {
    if (!bag.locate(dirname(path), false)) continue;
    fs.rmSync(join(root, path), { force: true });
    removeIfEmpty(root, dirname(path));
  }
  for (const [path, name] of pending.put) {
    const staged = join(root, format.WORK, name);
    if (!fs.existsSync(staged)) continue;
    makeFolders(bag, dirname(path));
    fs.renameSync(staged, join(root, path));
  }
  fs.rmSync(join(root, format.PENDING), { force: true });
  pending.put.clear();
  pending.remove.clear();
}

function makeFolders(bag: Bag, folder: string): void {
  if (folder === '.') return;
  const isThere = fs.existsSync(join(bag.root, folder));
  if (isThere && !bag.locate(folder, false)) throw new Failure('backup_path_outside', { path: folder });
  if (isThere) return;
  makeFolders(bag, dirname(folder));
  fs.mkdirSync(join(bag.root, folder), { mode: PRIVATE_FOLDER });
}

/** Gives the digest of what it wrote. */
function writePieces(path: string, pieces: Iterable<string>, mustFlush: boolean): string {
  const { O_WRONLY, O_CREAT, O_TRUNC, O_NOFOLLOW } = fs.constants;
  const file = fs.openSync(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, PRIVATE_FILE);
  const digest = digester(['sha256']);
  const write = (text: string): void => {
    const bytes = Buffer.from(text);
    digest.update(bytes);
    fs.writeFileSync(file, bytes);
  };
  try {
    let waiting = '';
    for (const piece of pieces) {
      if ((waiting += piece).length < PIECE_CHARACTERS) continue;
      write(waiting);
      waiting = '';
    }
    write(waiting);
    if (mustFlush) fs.fsyncSync(file);
  } catch (error) {
    throw atPath(error, path);
  } finally {
    fs.closeSync(file);
  }
  return digest.finish().sha256 ?? '';
}

/** Removes `folder`, and then each one above it, as far as they are empty. */
function removeIfEmpty(root: string, folder: string): void {
  ignoreDiskErrors(() => {
    for (let each = folder; each !== '.' && each !== 'data'; each = dirname(each))
      fs.rmdirSync(join(root, each));
  });
}
