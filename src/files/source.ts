import { access, constants, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import mime from 'mime';
import type { ByteSource } from '../domain/bytes.js';
import { Failure } from '../domain/failure.js';
import { blocksOf, stampOf } from './blocks.js';
import { readableName } from './names.js';
import { unreadable } from './small-file.js';

const SMALLEST_SLICE = 32 * 1024;
const LARGEST_SLICE = 1024 * 1024;
const SLICE_MS = 100;

export interface SourceOptions {
  /** The bytes handed over so far. It starts again with each attempt. */
  onProgress?(sent: number): void;
  bytesPerSecond?: number;
  /** Fails as `file_changed` unless the file still has this stamp. */
  stamp?: string;
}

/** A file of the user's, ready to send in flat memory. Its buffers are reused: copy any chunk that you keep. */
export async function fileSource(
  location: string | Buffer,
  options: SourceOptions = {},
): Promise<ByteSource> {
  const path = readableName(location);
  const [stats] = await Promise.all([stat(location), access(location, constants.R_OK)]).catch(
    (error: unknown) => {
      throw unreadable(error, path);
    },
  );
  if (!stats.isFile()) throw new Failure('not_a_file', { path });
  if (options.stamp && options.stamp !== stampOf(stats)) throw new Failure('file_changed', { path });
  if (stats.size === 0) throw new Failure('file_empty', { path });
  return {
    name: basename(path).normalize('NFC'),
    size: stats.size,
    mimeType: mime.getType(path) ?? undefined,
    open: () => paced(blocksOf(location, stampOf(stats)), options),
  };
}

/** Slices that each take about a tenth of a second keep progress and the rate limit smooth on any link. */
async function* paced(
  blocks: AsyncIterable<Buffer>,
  { onProgress, bytesPerSecond = Infinity }: SourceOptions,
): AsyncGenerator<Uint8Array> {
  const largest = Math.min(LARGEST_SLICE, Math.ceil((bytesPerSecond * SLICE_MS) / 1000));
  let length = Math.min(SMALLEST_SLICE, largest);
  let sent = 0;
  let due = performance.now();
  onProgress?.(0);
  for await (const block of blocks) {
    for (let offset = 0; offset < block.length;) {
      const slice = block.subarray(offset, offset + length);
      const started = performance.now();
      yield slice;
      const now = performance.now();
      offset += slice.length;
      sent += slice.length;
      onProgress?.(sent);
      length = Math.min(largest, now - started < SLICE_MS ? length * 2 : SMALLEST_SLICE);
      // A stall earns no credit, so the link is never flooded after one.
      due = Math.max(due, started - SLICE_MS) + (slice.length * 1000) / bytesPerSecond;
      if (due > now) await sleep(due - now);
    }
  }
}
