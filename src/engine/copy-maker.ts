/** Makes the files that are sent in place of the user's own, or beside them. An original is only ever read. */

import { mkdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join, relative, resolve } from 'node:path';
import { Failure, recoverable } from '../domain/failure.js';
import { cleanText } from '../domain/fields.js';
import type { MediaType } from '../domain/saber.js';
import type { Digests } from '../domain/sums.js';
import { stampOf } from '../files/blocks.js';
import type { Removed } from '../files/clean-copy.js';
import { digestFile } from '../files/digest.js';
import { readEmbedded } from '../files/embedded.js';
import { readHoldings } from '../files/holdings.js';
import { typeByName } from '../files/media-type.js';
import { carriesPosition } from '../files/position.js';
import type { ExifTool } from '../files/programs/exiftool.js';
import { convertForWeb } from '../files/programs/ffmpeg.js';
import { type ProgramOptions, requireProgram } from '../files/programs/program.js';
import { fetchVideo } from '../files/programs/yt-dlp.js';
import { safeName } from '../files/safe-name.js';
import { asUnreadable } from '../files/small-file.js';
import { inspect } from '../files/walk.js';
import { PreparedFolder } from '../store/folders.js';
import { ignoreDiskErrors, PRIVATE_FOLDER } from '../store/json-file.js';
import { DigestCache } from '../store/stamp-cache.js';
import { type Connection, signalOf } from './connection.js';
import type { StoredFiles } from './send/stored-files.js';
import { inTurn } from './write.js';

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

const CLEANING_LOCK = 'cleaning';

/** The `strip-location` setting outside an import: `work` gets a clean copy of the file, or the file if it is clean. */
export async function withCleanCopy<T>(
  connection: Connection,
  path: string,
  work: (location: string) => Promise<T>,
): Promise<T> {
  const location = resolve(connection.host.cwd, path);
  requireProgram('exiftool', connection.host.env);
  const stats = statSync(location);
  const file = { location, name: basename(path), size: stats.size, stamp: stampOf(stats) };
  return inTurn(connection, CLEANING_LOCK, async () => {
    const copies = new CopyMaker(connection, CLEANING_LOCK, {
      cache: new DigestCache(connection.folders.cache),
    });
    try {
      const clean = (await copies.hasPosition(file)) ? await copies.withoutPosition(file, path) : file;
      return await work(clean.location);
    } finally {
      copies.close();
    }
  });
}

/** Call `discard` after each file, so that the copies of only one take up the disk. */
export class CopyMaker {
  readonly #folder: PreparedFolder;
  readonly #options: ProgramOptions;
  #exifTool: ExifTool | undefined;
  #inUse: string[] = [];

  constructor(
    connection: Connection,
    lock: string,
    private readonly known: { stored?: StoredFiles; cache: DigestCache },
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

  /** By our own reader or by ExifTool. A file that neither can read to its end may have one. */
  async hasPosition(file: LocalFile): Promise<boolean> {
    const { cache } = this.known;
    const key = ['position', file.location, file.stamp];
    const known = cache.getFact<{ hasPosition: boolean }>(...key);
    if (known) return known.hasPosition;
    const hasPosition = await mayCarryPosition(this.#linkTo(file), file.name);
    if (!file.digests) cache.setFact({ hasPosition }, ...key);
    return hasPosition;
  }

  /**
   * The same bytes each time, proven clean by reading them again.
   * Fails as one of `NOT_CLEANABLE`, or as `program_missing` without ExifTool.
   */
  async cleanedCopy(
    file: LocalFile,
    path: string,
    { keepsPosition = false } = {},
  ): Promise<{ file: MadeFile; removed: Removed }> {
    const { writeCleanCopy } = await import('../files/clean-copy.js');
    const tool = await this.#exif();
    const folder = this.#folder.path;
    // With no extension, ExifTool tells the format by the bytes.
    const original = relative(folder, this.#linkTo({ ...file, name: '' }));
    const { location, removed } = await whileUnchanged(
      file,
      path,
      writeCleanCopy({ tool, folder, original, name: file.name, path, keepsPosition }),
    );
    return { file: await this.#made(location, file.name), removed };
  }

  async withoutPosition(file: LocalFile, path: string): Promise<MadeFile> {
    return (await this.cleanedCopy(file, path)).file;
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
    const link = this.#linkTo(file);
    const cwd = dirname(link);
    const { orientation, leastSide } = await readEmbedded(link, file.name).catch(asUnreadable(path));
    const original = { name: basename(link), type, orientation, leastSide };
    const made = await whileUnchanged(file, path, convertForWeb(original, { ...this.#options, cwd }));
    if ('complaint' in made) throw new Failure('no_web_copy', { path, detail: made.complaint });
    const name = `${basename(file.name, extname(file.name))}-${made.name}`;
    const { secrets, isUnread } = await readHoldings(join(cwd, made.name), name, true);
    if (secrets.length > 0 || isUnread) throw new Failure('no_web_copy', { path, detail: 'GPS' });
    return this.#made(join(cwd, made.name), name);
  }

  discard(): void {
    for (const folder of this.#inUse.splice(0)) rmSync(folder, { recursive: true, force: true });
  }

  close(): void {
    this.#exifTool?.close();
    ignoreDiskErrors(() => this.#folder.clear());
  }

  async #exif(): Promise<ExifTool> {
    const { ExifTool } = await import('../files/programs/exiftool.js');
    mkdirSync(this.#folder.path, { recursive: true, mode: PRIVATE_FOLDER });
    return (this.#exifTool ??= new ExifTool(this.#folder.path, this.#options));
  }

  #newFolder(): string {
    const folder = this.#folder.newFolder();
    this.#inUse.push(folder);
    return folder;
  }

  /** A program sees only a plain name: the real one may hold a dash, a line break, a % or bytes that are not UTF-8. */
  #linkTo({ location, name }: LocalFile): string {
    const link = join(this.#newFolder(), `original${extensionOf(name)}`);
    symlinkSync(location, link);
    return link;
  }

  async #made(location: string, name: string): Promise<MadeFile> {
    const stats = statSync(location);
    const algorithms = ['md5' as const, 'sha256' as const, ...(this.known.stored?.algorithms ?? [])];
    const digests = await digestFile(location, algorithms, this.#options.signal);
    return { location, name, size: stats.size, stamp: stampOf(stats), digests };
  }
}

function extensionOf(name: string): string {
  return /\.\w{1,10}$/.exec(name)?.[0] ?? '';
}

/** A file that cannot be read to its end is not proven clean. */
function mayCarryPosition(path: string, name: string): Promise<boolean> {
  return carriesPosition(path, name).catch((error: unknown) => Boolean(recoverable(error)));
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
