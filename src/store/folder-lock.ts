import { rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../domain/failure.js';
import { ignoreDiskErrors } from './json-file.js';
import { withLock } from './lock.js';

const NAME = 'folder';

/** Runs `work` alone in one of the user's folders. The lock lies there too, so that every `BBX_HOME` sees it. */
export async function withFolderLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const home = join(folder, '.bbx-lock');
  const progress = { hasBegun: false };
  const locked = (): Promise<T> =>
    withLock(home, NAME, () => {
      progress.hasBegun = true;
      return work();
    });
  try {
    return await locked();
  } catch (error) {
    // The last holder has just tidied up.
    if (!progress.hasBegun && codeOf(error) === 'ENOENT') return await locked();
    throw error;
  } finally {
    // Only empty folders go, so another run's claim stays.
    ignoreDiskErrors(() =>
      [join(home, 'locks', NAME), join(home, 'locks'), home].forEach((path) => rmdirSync(path)),
    );
  }
}
