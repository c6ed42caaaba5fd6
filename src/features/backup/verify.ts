import type { Progress } from '../../domain/progress.js';
import { Bag, type Damage } from './bag.js';
import { DECLARATION, INFO, MANIFEST, TAG_MANIFEST } from './bag-format.js';

export interface Problem {
  /** `unlisted` is a file under `data` that the manifest does not know. `litter` is one that does no harm. */
  kind: Damage | 'unlisted' | 'litter';
  path: string;
}

export interface VerifyResult {
  items: number;
  files: number;
  problems: Problem[];
}

export interface VerifyOptions {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** Reads every byte of a bag. It needs no mucua, and writes nothing. */
export async function verifyBackup(
  folder: string,
  { signal, onProgress }: VerifyOptions = {},
): Promise<VerifyResult> {
  const bag = Bag.at(folder);
  const isListIntact = await bag.load(signal);
  const problems = new Map<string, Problem['kind']>(bag.pathsOutside.map((path) => [path, 'outside']));
  for (const name of bag.damagedManifests) problems.set(name, 'damaged');
  if (![DECLARATION, INFO, MANIFEST].every((name) => bag.tagManifest.has(name)))
    problems.set(TAG_MANIFEST, bag.bytesOf(TAG_MANIFEST) ? 'damaged' : 'missing');
  if (!isListIntact) bag.rebuildManifest();

  const total = bag.tagManifest.size + bag.manifest.size;
  let done = 0;
  for (const digests of [bag.tagManifest, bag.manifest]) {
    for (const [path, sha256] of digests) {
      signal?.throwIfAborted();
      onProgress?.({ step: 'comparing_backup', done: done++, total, name: path });
      const damage = await bag.damageOf(path, sha256, signal);
      if (damage) problems.set(path, damage);
    }
  }
  for (const path of bag.dataFiles())
    if (!bag.manifest.has(path.normalize())) problems.set(path, bag.isLitter(path) ? 'litter' : 'unlisted');
  return {
    items: bag.folders.size,
    files: bag.manifest.size,
    problems: Array.from(problems, ([path, kind]) => ({ kind, path })),
  };
}
