/** Makes the files that are sent in place of the user's own, or beside them. An original is only ever read. */

import { rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join, relative } from 'node:path';
import { Failure } from '../domain/failure.js';
import { cleanText } from '../domain/fields.js';
import type { MediaType } from '../domain/saber.js';
import type { Digests } from '../domain/sums.js';
import { stampOf } from '../files/blocks.js';
import type { Removed } from '../files/clean-copy.js';
import { digestFile } from '../files/digest.js';
import { readEmbedded } from '../files/embedded.js';
import { readHoldings } from '../files/holdings.js';
import { typeByName } from '../files/media-type.js';
import { bareName } from '../files/names.js';
import type { ExifTool } from '../files/programs/exiftool.js';
import { convertForWeb } from '../files/programs/ffmpeg.js';
import type { ProgramOptions } from '../files/programs/program.js';
import { fetchVideo } from '../files/programs/yt-dlp.js';
import { safeName } from '../files/safe-name.js';
import { asUnreadable } from '../files/small-file.js';
import { inspect } from '../files/walk.js';
import { PreparedFolder } from '../store/folders.js';
import { ignoreDiskErrors } from '../store/json-file.js';
import { type Connection, signalOf } from './connection.js';
import type { StoredFiles } from './send/stored-files.js';

/** A file on this computer, with the name to send it under. */
export interface LocalFile {
  location: string | Buffer;
  name: string;
  size: number;
  stamp: string;
  /** Only of one that bbx made. */
  digests?: Digests;
}

export type MadeFile = LocalFile & { location: string; digests: Digests };

export type { Removed };

/** The kinds of failure that mean "no clean copy of this file can be made". */
export const NOT_CLEANABLE = ['position_not_removable', 'position_stays'] as const;

export const WEB_COPY_NAME = /-web\.(mp4|m4a|jpg)$/;

/** ExifTool uses one processor, and takes longer over a photo than a fast link does. */
const EXIF_TOOLS = 2;
/** The file whose turn is coming, and one more for each ExifTool. */
export const MOST_AHEAD = EXIF_TOOLS + 1;
/** A larger file waits for its turn, so that its copy alone takes up the disk. */
const LARGEST_AHEAD_BYTES = 100_000_000;

interface CleanedCopy {
  file: MadeFile;
  removed: Removed;
}

/** Call `discard` after each file, so that its copies leave the disk. */
export class CopyMaker {
  readonly #folder: PreparedFolder;
  readonly #options: ProgramOptions;
  readonly #exifTools: ExifTool[] = [];
  #cleanings = 0;
  #inUse: string[] = [];
  readonly #ahead = new Map<string, { folder: string; copy: Promise<CleanedCopy> }>();
  #isClosed = false;

  constructor(
    connection: Connection,
    lock: string,
    private readonly known: { stored?: StoredFiles } = {},
  ) {
    this.#folder = new PreparedFolder(connection.folders, lock);
    this.#options = { env: connection.host.env, signal: signalOf(connection) };
    ignoreDiskErrors(() => this.#folder.clear());
  }

  /** The video of a web page, by yt-dlp, with what the page says about it. */
  async videoAt(url: string): Promise<{ file: MadeFile; title: string; description: string }> {
    const video = await fetchVideo(url, this.#newFolder(), this.#options);
    const title = cleanText(video.title ?? '').replace(/[\p{Cc}\s]+/gu, ' ');
    const file = await this.#made(video.path, safeName(title + extname(video.path), 'video'));
    return { file, title, description: cleanText(video.description ?? '') };
  }

  /**
   * The same bytes each time, proven clean by reading them again.
   * Fails as one of `NOT_CLEANABLE`, or as `program_missing` without ExifTool.
   */
  cleanedCopy(file: LocalFile, path: string, { keepsPosition = false } = {}): Promise<CleanedCopy> {
    const key = cleaningKey(file, keepsPosition);
    const { folder, copy } = this.#ahead.get(key) ?? this.#startCleaning(file, path, keepsPosition);
    this.#ahead.delete(key);
    this.#inUse.push(folder);
    return whileUnchanged(file, path, copy);
  }

  /** Starts what `cleanedCopy` will soon be asked for, while another file is sent. Any failure waits for that call. */
  cleanAhead(file: LocalFile, path: string, { keepsPosition = false } = {}): void {
    const key = cleaningKey(file, keepsPosition);
    if (file.size > LARGEST_AHEAD_BYTES || this.#ahead.has(key)) return;
    // One that nobody asked for turned out to be a duplicate.
    for (const [old, { folder }] of [...this.#ahead].slice(0, 1 - MOST_AHEAD)) {
      this.#ahead.delete(old);
      this.#inUse.push(folder);
    }
    const started = this.#startCleaning(file, path, keepsPosition);
    started.copy.catch(() => undefined);
    this.#ahead.set(key, started);
  }

  #startCleaning(
    file: LocalFile,
    path: string,
    keepsPosition: boolean,
  ): { folder: string; copy: Promise<CleanedCopy> } {
    const folder = this.#folder.newFolder();
    const clean = async (): Promise<CleanedCopy> => {
      const [{ writeCleanCopy }, { ExifTool }] = await Promise.all([
        import('../files/clean-copy.js'),
        import('../files/programs/exiftool.js'),
      ]);
      if (this.#isClosed) throw new Failure('interrupted', {});
      const top = this.#folder.path;
      const tool = (this.#exifTools[this.#cleanings++ % EXIF_TOOLS] ??= new ExifTool(top, this.#options));
      // With no extension, ExifTool tells the format by the bytes.
      const original = relative(top, linkTo({ ...file, name: '' }, folder));
      const { name } = file;
      const { location, removed } = await writeCleanCopy({
        tool,
        folder: top,
        original,
        name,
        path,
        keepsPosition,
      });
      return { file: await this.#made(location, name), removed };
    };
    return { folder, copy: clean() };
  }

  withBytes({ name }: LocalFile, bytes: Buffer): Promise<MadeFile> {
    const path = join(this.#newFolder(), `copy${extensionOf(name)}`);
    writeFileSync(path, bytes);
    return this.#made(path, name);
  }

  /** Fails as `no_web_copy` when ffmpeg cannot make one. */
  async webCopyOf(
    file: LocalFile,
    itemType: MediaType | 'artigo',
    path: string,
  ): Promise<MadeFile | undefined> {
    const type = itemType === 'artigo' ? itemType : (typeByName(file.name) ?? itemType);
    if (type === 'artigo' || type === 'arquivo') return undefined;
    const link = linkTo(file, this.#newFolder());
    const cwd = dirname(link);
    const { orientation, leastSide } = await readEmbedded(link, file.name).catch(asUnreadable(path));
    const original = { name: basename(link), type, orientation, leastSide };
    const made = await whileUnchanged(file, path, convertForWeb(original, { ...this.#options, cwd }));
    if ('complaint' in made) throw new Failure('no_web_copy', { path, detail: made.complaint });
    const name = `${bareName(file.name)}-${made.name}`;
    const { secrets, isUnread } = await readHoldings(join(cwd, made.name), name, true);
    if (secrets.length > 0 || isUnread) throw new Failure('no_web_copy', { path, detail: 'GPS' });
    return this.#made(join(cwd, made.name), name);
  }

  discard(): void {
    for (const folder of this.#inUse.splice(0))
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  close(): void {
    this.#isClosed = true;
    for (const tool of this.#exifTools) tool.close();
    ignoreDiskErrors(() => this.#folder.clear());
  }

  #newFolder(): string {
    const folder = this.#folder.newFolder();
    this.#inUse.push(folder);
    return folder;
  }

  async #made(location: string, name: string): Promise<MadeFile> {
    const stats = statSync(location);
    const algorithms = ['md5' as const, 'sha256' as const, ...(this.known.stored?.algorithms ?? [])];
    const digests = await digestFile(location, algorithms, this.#options.signal);
    return { location, name, size: stats.size, stamp: stampOf(stats), digests };
  }
}

/** A program sees only a plain name: the real one may hold a dash, a line break, a % or bytes that are not UTF-8. */
function linkTo({ location, name }: LocalFile, folder: string): string {
  const link = join(folder, `original${extensionOf(name)}`);
  symlinkSync(location, link);
  return link;
}

function cleaningKey({ location, stamp }: LocalFile, keepsPosition: boolean): string {
  return [Buffer.from(location).toString('latin1'), stamp, keepsPosition].join();
}

function extensionOf(name: string): string {
  return /\.\w{1,10}$/.exec(name)?.[0] ?? '';
}

/** A file that changed, or left with its disk, is the true cause of whatever went wrong meanwhile. */
function whileUnchanged<T>(file: LocalFile, path: string, work: Promise<T>): Promise<T> {
  return work.catch(asUnreadable(path)).finally(() => {
    if (!isUnchanged(file)) throw new Failure('file_changed', { path });
  });
}

/** Whether the file is still there, as it was when it was stamped. */
export function isUnchanged({ location, stamp }: Pick<LocalFile, 'location' | 'stamp'>): boolean {
  const found = inspect({ path: '', location });
  return found.is === 'file' && found.stamp === stamp;
}
