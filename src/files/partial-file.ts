import { appendFileSync, closeSync, constants, fsync, ftruncateSync, openSync } from 'node:fs';
import { link, lstat, rename, rm } from 'node:fs/promises';
import { promisify } from 'node:util';
import { codeOf } from '../domain/failure.js';
import { atPath } from './whole-file.js';

/** A file that is still arriving, under a name that nobody takes for the real one. */
export class PartialFile {
  constructor(
    readonly path: string,
    readonly mode?: number,
  ) {}

  async size(): Promise<number> {
    return (await lstat(this.path).catch(() => undefined))?.size ?? 0;
  }

  /** Replaces everything from `offset` on. `onSize` follows what has been written. */
  async write(
    offset: number,
    chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
    onSize?: (size: number) => void,
  ): Promise<void> {
    const { O_WRONLY, O_CREAT, O_APPEND, O_NOFOLLOW } = constants;
    // A cut connection drops whatever it still holds, so no chunk is left waiting for the disk.
    const file = openSync(this.path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW, this.mode);
    try {
      ftruncateSync(file, offset);
      let size = offset;
      onSize?.(size);
      for await (const chunk of chunks) {
        appendFileSync(file, chunk);
        size += chunk.length;
        onSize?.(size);
      }
      await promisify(fsync)(file);
    } catch (error) {
      throw atPath(error, this.path);
    } finally {
      closeSync(file);
    }
  }

  /** False, with nothing changed, when `path` is taken. */
  async finishAs(path: string): Promise<boolean> {
    try {
      // Unlike a rename, a link never replaces anything.
      await link(this.path, path);
      await this.remove();
    } catch (error) {
      if (codeOf(error) === 'EEXIST' || (await lstat(path).catch(() => undefined))) return false;
      // FAT has no links.
      await rename(this.path, path);
    }
    return true;
  }

  remove(): Promise<void> {
    return rm(this.path, { force: true });
  }
}
