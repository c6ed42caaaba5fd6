import { chmodSync, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { type Failure, stopsBatch } from '../../../domain/failure.js';
import type { ContentItem, Saber } from '../../../domain/saber.js';
import { readSum, shortDigest } from '../../../domain/sums.js';
import { type Many, type OnBytes, readsAtOnce, runBatch } from '../../../engine/batch.js';
import { Checksums } from '../../../engine/checksums.js';
import { type Connection, signalOf } from '../../../engine/connection.js';
import { fetchFile } from '../../../engine/fetch.js';
import { digestFile } from '../../../files/digest.js';
import { PartialFile } from '../../../files/partial-file.js';
import { ignoreDiskErrors, PRIVATE_FILE } from '../../../store/json-file.js';
import type { BagWriter } from '../bag/writer.js';
import { isReplaceable } from './survey.js';

/** A whole file in the work folder, under its key. */
export interface Fetched {
  size: number;
  sha256: string;
  verified: boolean;
  /** Only for a file that has no name. */
  mimeType?: string;
}

/** A failure without its stack: a run may hold one for every file of an archive. */
export type Setback = Pick<Failure, 'kind' | 'facts'>;

export type Fetches = Map<string, Fetched | Setback>;

interface Wanted {
  item: Saber;
  file: ContentItem;
}

/** The same from run to run until the file may have changed, so that a cut run's bytes are not fetched again. */
export function keyOf(item: Saber, file: ContentItem): string {
  return shortDigest(
    JSON.stringify([item.smid, file.name, file.hash_sum, isReplaceable(item, file) && item.last_update]),
  );
}

/** Fills `results` by key as it goes, so that they outlast what stops it. One file fails alone. */
export async function fetchFiles(
  connection: Connection,
  writer: BagWriter,
  items: Iterable<Saber>,
  positions: Map<string, readonly number[]>,
  results: Fetches,
): Promise<void> {
  const sums = new Checksums(connection);

  async function fetchOne({ item, file }: Wanted, onBytes: OnBytes): Promise<void> {
    const key = keyOf(item, file);
    const path = writer.workPath(key);
    const sum = readSum(file.hash_sum);
    const digestsNow = (): ReturnType<typeof digestFile> =>
      digestFile(path, sum ? ['sha256', sum.algorithm] : ['sha256'], signalOf(connection));
    let digests = existsSync(path) ? await digestsNow() : undefined;
    let mimeType: string | undefined;
    if (!digests || sums.contradicts(file, digests)) {
      rmSync(path, { force: true });
      const partial = new PartialFile(`${path}.part`);
      ({ mimeType } = await fetchFile(
        sums,
        { item, file },
        partial,
        new PartialFile(`${path}.damaged`),
        onBytes,
      ));
      // FAT has no modes.
      ignoreDiskErrors(() => chmodSync(partial.path, PRIVATE_FILE));
      renameSync(partial.path, path);
      digests = await digestsNow();
    }
    const verified = sums.proves(file, digests);
    results.set(key, {
      size: statSync(path).size,
      sha256: digests.sha256 ?? '',
      verified,
      mimeType: file.name ? undefined : mimeType,
    });
  }

  function* wanted(): Generator<Wanted> {
    for (const item of items)
      for (const position of positions.get(item.smid) ?? [])
        yield { item, file: item.content[position] as ContentItem };
  }

  const fetchAll = (files: Many<Wanted>): Promise<unknown> =>
    runBatch<Wanted, unknown>(connection, files, {
      step: 'saving',
      parallel: readsAtOnce(connection),
      nameOf: ({ item, file }) => file.name ?? item.title,
      sizeOf: ({ file }) => file.size ?? undefined,
      work: fetchOne,
      stops: (failure) => failure.kind !== 'no_local_copy' && stopsBatch(failure),
      failed: ({ item, file }, { kind, facts }) => results.set(keyOf(item, file), { kind, facts }),
    });

  const length = [...positions.values()].reduce((total, list) => total + list.length, 0);
  if (length === 0) return;
  await fetchAll({ length, [Symbol.iterator]: wanted });
  // A later file may have shown that this mucua's sums do match, which makes an earlier mismatch damage.
  const suspects: Wanted[] = [];
  for (const each of wanted()) {
    const result = results.get(keyOf(each.item, each.file));
    if (result && 'verified' in result && !result.verified && sums.isReliable(each.file)) suspects.push(each);
  }
  await fetchAll(suspects);
}
