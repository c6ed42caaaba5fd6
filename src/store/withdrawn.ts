/** The sums of the files that were withdrawn. They are all that is kept of an erased item. */
import { Failure } from '../domain/failure.js';
import type { MucuaFolders } from './folders.js';
import { FORMATS, pathOf } from './formats.js';
import { SharedLog } from './shared-log.js';

/** Each is `algorithm:digest`, or a checksum of an unknown kind. */
export function withdrawnSums(folders: MucuaFolders): string[] {
  return new SharedLog<string>(FORMATS.withdrawn, folders).values();
}

/** Fails if the disk did not take them: the files could then go public again. */
export function addWithdrawnSums(folders: MucuaFolders, sums: string[]): void {
  const log = new SharedLog<string>(FORMATS.withdrawn, folders);
  for (const sum of sums) log.set(sum, sum);
  const saved = new Set(withdrawnSums(folders));
  if (!sums.every((sum) => saved.has(sum)))
    throw new Failure('local_fault', { path: pathOf(FORMATS.withdrawn, folders), code: 'EIO' });
}
