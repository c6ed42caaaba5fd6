import { createHash } from 'node:crypto';
import { Failure } from '../domain/failure.js';
import type { Algorithm, Digests } from '../domain/sums.js';
import { blocksOf } from './blocks.js';

export interface Digester {
  update(bytes: Uint8Array): void;
  finish(): Digests;
}

/** Several digests in one pass. */
export function digester(algorithms: Algorithm[]): Digester {
  const hashes = [...new Set(algorithms)].map((algorithm) => ({ algorithm, hash: createHash(algorithm) }));
  return {
    update: (bytes) => hashes.forEach(({ hash }) => hash.update(bytes)),
    finish: () => Object.fromEntries(hashes.map(({ algorithm, hash }) => [algorithm, hash.digest('hex')])),
  };
}

export async function digestStream(
  stream: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  algorithms: Algorithm[],
  signal?: AbortSignal,
): Promise<Digests> {
  const digests = digester(algorithms);
  for await (const bytes of stream) {
    if (signal?.aborted) throw new Failure('interrupted', {});
    digests.update(bytes);
  }
  return digests.finish();
}

/** Fails as `file_changed` when the file changes meanwhile. */
export function digestFile(
  path: string | Buffer,
  algorithms: Algorithm[],
  signal?: AbortSignal,
): Promise<Digests> {
  return digestStream(blocksOf(path), algorithms, signal);
}
