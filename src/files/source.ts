import { access, constants, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import mime from 'mime';
import type { ByteSource } from '../domain/bytes.js';
import { Failure } from '../domain/failure.js';
import type { RateLimit } from '../domain/rate-limit.js';
import { blocksOf, stampOf } from './blocks.js';
import { readableName } from './names.js';
import { unreadable } from './small-file.js';

const SMALLEST_SLICE = 32 * 1024;
const LARGEST_SLICE = 1024 * 1024;
const SLICE_MS = 100;

export interface SourceOptions {
  /** The bytes handed over so far. It starts again with each attempt. */
  onProgress?(sent: number): void;
  /** Shared by every transfer of a run. */
  limit?: RateLimit;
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
    open() {
      const blocks = blocksOf(location, stampOf(stats));
      return sliced(options.limit?.paced(blocks) ?? blocks, options);
    },
  };
}

/** Slices that each take about a tenth of a second keep progress smooth on any link. */
async function* sliced(
  blocks: AsyncIterable<Uint8Array>,
  { onProgress }: SourceOptions,
): AsyncGenerator<Uint8Array> {
  let length = SMALLEST_SLICE;
  let sent = 0;
  onProgress?.(0);
  for await (const block of blocks) {
    for (let offset = 0; offset < block.length;) {
      const slice = block.subarray(offset, offset + length);
      const started = performance.now();
      yield slice;
      offset += slice.length;
      sent += slice.length;
      onProgress?.(sent);
      length = performance.now() - started < SLICE_MS ? Math.min(LARGEST_SLICE, length * 2) : SMALLEST_SLICE;
    }
  }
}
