import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../domain/failure.js';

export interface ReplaceOptions {
  /** Unless given, the old file's mode stays. */
  mode?: number;
  /** False for a file that can be made again after a power cut. */
  fsync?: boolean;
}

/**
 * The one way to replace a file: it is whole or unchanged, also on a full disk. A link is followed.
 * A function as `content` fills the draft at the path that it is given, and throws unless it is whole.
 */
export function replaceFile(
  path: string,
  content: string | Uint8Array | ((draft: string) => void),
  { mode, fsync = true }: ReplaceOptions = {},
): void {
  let draft: string | undefined;
  try {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    const target = old ? fs.realpathSync(path) : path;
    draft = join(dirname(target), `.bbx-${randomBytes(6).toString('hex')}.tmp`);
    const wanted = mode ?? old?.mode;
    // Unlike `writeSync`, this goes on after a short write, and so meets the disk's error.
    if (typeof content === 'function') content(draft);
    else fs.writeFileSync(draft, content, { flag: 'wx', mode: wanted === undefined ? 0o666 : 0o600 });
    if (fsync) flushToDisk(draft);
    keepAccess(draft, wanted, old);
    fs.renameSync(draft, target);
  } catch (error) {
    if (draft && fs.existsSync(draft)) fs.rmSync(draft);
    throw atPath(error, path);
  }
}

function keepAccess(draft: string, mode: number | undefined, old: fs.Stats | undefined): void {
  try {
    if (mode !== undefined) fs.chmodSync(draft, mode);
    if (old) fs.chownSync(draft, old.uid, old.gid);
  } catch (error) {
    // FAT has neither, and only root may give a file away.
    if (!['EPERM', 'EINVAL', 'ENOSYS', 'ENOTSUP'].includes(codeOf(error) ?? '')) throw error;
  }
}

/** Adds the path to a disk error, since a write to an open file fails without one. */
export function atPath(error: unknown, path: string): unknown {
  return error instanceof Error && 'syscall' in error ? Object.assign(error, { path }) : error;
}

/** Makes a file's bytes, or the names in a folder, survive a power cut. Windows cannot do this. */
export function flushToDisk(path: string): void {
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
