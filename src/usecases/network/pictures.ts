import { createHash } from 'node:crypto';
import { basename, resolve } from 'node:path';
import { type ByteSource, bytesSource } from '../../domain/bytes.js';
import { Failure } from '../../domain/failure.js';
import type { ContentItem } from '../../domain/saber.js';
import { readSum } from '../../domain/sums.js';
import { fold } from '../../domain/text.js';
import { readSmallFile } from '../../files/small-file.js';
import { MAX_PICTURE_BYTES } from '../../sdk/resources/files.js';
import type { Host } from '../core/host.js';

export interface Picture {
  source: ByteSource;
  /** Whether a stored file is this very picture, where the mucua's sums can tell. */
  isStoredAs(file: ContentItem): boolean;
}

/** Read and checked before anything is sent. */
export async function readPicture({ cwd }: Host, path: string): Promise<Picture> {
  const bytes = await readSmallFile(resolve(cwd, path), MAX_PICTURE_BYTES);
  const { fileTypeFromBuffer } = await import('file-type');
  const isSvg = /\.svg$/i.test(path) && bytes.includes('<svg');
  const mimeType = isSvg ? 'image/svg+xml' : (await fileTypeFromBuffer(bytes))?.mime;
  if (!mimeType?.startsWith('image/')) throw new Failure('not_a_picture', { path });
  return {
    source: bytesSource(basename(path), bytes, mimeType),
    isStoredAs({ hash_sum }) {
      const sum = readSum(hash_sum);
      return sum !== undefined && createHash(sum.algorithm).update(bytes).digest('hex') === sum.digest;
    },
  };
}

/** By sum or by name. One without a sum is never given: a removal must name its file. */
export function pictureIn(content: ContentItem[], value: string): ContentItem {
  const [picture, ...others] = content.filter(
    ({ hash_sum, name }) => hash_sum && (hash_sum === value || fold(name ?? hash_sum) === fold(value)),
  );
  if (!picture) throw new Failure('unknown_picture', { value });
  if (others.every(({ hash_sum }) => hash_sum === picture.hash_sum)) return picture;
  const candidates = [picture, ...others].map(({ hash_sum }) => hash_sum).join(', ');
  throw new Failure('ambiguous_picture', { value, candidates });
}
