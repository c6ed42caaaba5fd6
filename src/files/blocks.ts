import { constants, readFileSync, type Stats, statSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { Failure } from '../domain/failure.js';
import { readableName } from './names.js';
import { unreadable } from './small-file.js';
import { yieldToEventLoop } from './yield.js';

const LARGEST_BLOCK = 1024 * 1024;
/** Each file gets its own buffers, so large ones for every photo would keep the garbage collector busy. */
const SMALLEST_BLOCK = 128 * 1024;
const LEAST_BLOCKS = 64;
/** Up to this, waiting for a thread costs more than the reading. */
const SMALL_BYTES = 64 * 1024;
// One being filled, one in the reader's hands, and one whose end may still wait in a socket.
const BUFFERS = 3;

/** Changes whenever the file's bytes may have. */
export function stampOf({ size, mtimeMs, ctimeMs }: Stats): string {
  // Joined, it is one string; a template would keep its five pieces for each of 100,000 files.
  return [size, mtimeMs, ctimeMs].join(':');
}

/** When the file was last written. A camera with a wrong clock dates it in the future: then, when it arrived. */
export function writtenAt(stamp: string): number {
  const [, modified = 0, changed = 0] = stamp.split(':').map(Number);
  return modified > Date.now() ? changed : modified;
}

/**
 * A file's bytes, read one block ahead into a few reused buffers: copy any block that you keep.
 * Fails as `file_changed` unless the file had `stamp` (or one same stamp) from start to end.
 */
export async function* blocksOf(location: string | Buffer, stamp?: string): AsyncGenerator<Buffer> {
  const path = readableName(location);
  const refuse = (error: unknown): never => {
    throw unreadable(error, path);
  };
  await yieldToEventLoop();
  const small = stamp && readIfSmall(location, stamp);
  if (small) {
    yield small;
    const after = statSync(location, { throwIfNoEntry: false });
    if (after && stampOf(after) !== stamp) throw new Failure('file_changed', { path });
    return;
  }
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  const handle = await open(location, constants.O_RDONLY | constants.O_NONBLOCK).catch(refuse);
  try {
    const before = await handle.stat().catch(refuse);
    if (!before.isFile()) throw new Failure('not_a_file', { path });
    if (stamp && stamp !== stampOf(before)) throw new Failure('file_changed', { path });

    const buffers: Buffer[] = [];
    const blockBytes = before.size > LEAST_BLOCKS * LARGEST_BLOCK ? LARGEST_BLOCK : SMALLEST_BLOCK;
    const count = Math.ceil(before.size / blockBytes);
    const start = (index: number): Promise<Buffer> => {
      const length = Math.min(blockBytes, before.size - index * blockBytes);
      const buffer = (buffers[index % BUFFERS] ??= Buffer.allocUnsafe(length)).subarray(0, length);
      const reading = fill(handle, buffer, index * blockBytes).then((isFull) => {
        if (!isFull) throw new Failure('file_changed', { path });
        return buffer;
      }, refuse);
      // It may fail while the reader is busy, or after the reader has left.
      reading.catch(() => undefined);
      return reading;
    };
    let next = count > 0 ? start(0) : undefined;
    for (let index = 1; next; index++) {
      const block = await next;
      next = index < count ? start(index) : undefined;
      yield block;
    }
    const after = await handle.stat().catch(refuse);
    if (stampOf(after) !== stampOf(before)) throw new Failure('file_changed', { path });
  } finally {
    await handle.close().catch(() => undefined);
  }
}

/** `undefined` also at any trouble, which the usual way then meets and names. */
function readIfSmall(location: string | Buffer, stamp: string): Buffer | undefined {
  const isAsPlanned = (): boolean => stampOf(statSync(location)) === stamp;
  try {
    const size = parseInt(stamp);
    const bytes = size > 0 && size <= SMALL_BYTES && isAsPlanned() ? readFileSync(location) : undefined;
    return bytes && isAsPlanned() ? bytes : undefined;
  } catch {
    return undefined;
  }
}

async function fill(handle: FileHandle, buffer: Buffer, position: number): Promise<boolean> {
  for (let filled = 0; filled < buffer.length;) {
    const { bytesRead } = await handle.read(buffer, filled, buffer.length - filled, position + filled);
    if (bytesRead === 0) return false;
    filled += bytesRead;
  }
  return true;
}
