import { randomUUID } from 'node:crypto';
import { readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, Failure } from '../domain/failure.js';
import { CacheFile, ignoreDiskErrors, namesIn, writePrivateFile } from './json-file.js';
import { FORMATS, pathOf } from './formats.js';

const ATTEMPTS = 4;
const FOLDER_LOCK = 'folder';

export interface LockHolder {
  pid: number;
  /** The boot id and the process's start time: a pid alone is reused. */
  birth?: string;
  since: string;
}

/** How to wait for a lock, rather than fail. */
export interface Waiting {
  signal?: AbortSignal;
  onWait(): void;
}

/** Runs `work` as the only holder of the lock `name`, or fails as `locked`. */
export async function withLock<T>(stateFolder: string, name: string, work: () => Promise<T>): Promise<T> {
  const release = await acquire(stateFolder, name);
  try {
    return await work();
  } finally {
    release();
  }
}

/** Waits for the lock `name`, and gives the way to release it. A holder that asks again goes behind whoever waits. */
export async function takeTurn(stateFolder: string, name: string, waiting: Waiting): Promise<() => void> {
  const leaveQueue = await acquire(stateFolder, `${name}-next`, waiting);
  return acquire(stateFolder, name, waiting).finally(leaveQueue);
}

/** Each run writes its own claim file, then looks for others. So a dead run's claim can be deleted safely. */
async function acquire(stateFolder: string, name: string, waiting?: Waiting): Promise<() => void> {
  const path = pathOf(FORMATS.lock, { state: stateFolder }, name, randomUUID());
  const folder = dirname(path);
  const release = (): void => rmSync(path, { force: true });

  for (let attempt = 1; ; attempt++) {
    let holder = liveHolder(folder);
    if (!holder) {
      const claim = { pid: process.pid, birth: birthOf(process.pid), since: new Date().toISOString() };
      // A claim means nothing after a power cut, so it need not reach the disk.
      writePrivateFile(path, JSON.stringify({ version: FORMATS.lock.version, ...claim }), { fsync: false });
      holder = liveHolder(folder, path);
      if (!holder) return release;
      release();
    }
    if (attempt === ATTEMPTS && !waiting)
      throw new Failure('locked', { pid: holder.pid, since: holder.since });
    if (attempt === ATTEMPTS) waiting?.onWait();
    // Two runs that start together both give up. A random wait lets one go first.
    await sleep(Math.random() * 60, undefined, { signal: waiting?.signal });
  }
}

export function lockHolder(stateFolder: string, name: string): LockHolder | undefined {
  return liveHolder(dirname(pathOf(FORMATS.lock, { state: stateFolder }, name)));
}

function liveHolder(folder: string, ownClaim?: string): LockHolder | undefined {
  const claims = namesIn(folder).map((name) => join(folder, name));
  for (const path of claims.filter((claim) => claim.endsWith('.json') && claim !== ownClaim)) {
    const holder = new CacheFile<LockHolder>(path, FORMATS.lock).read();
    if (holder && isAlive(holder)) return holder;
    if (holder) rmSync(path, { force: true });
  }
  return undefined;
}

function isAlive({ pid, birth }: LockHolder): boolean {
  if (birth) return birthOf(pid) === birth;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** `undefined` where there is no /proc, and for a process that has ended. */
function birthOf(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return state === 'Z' ? undefined : `${boot}:${fields[18]}`;
  } catch {
    return undefined;
  }
}

/** Runs `work` alone in one of the user's folders. The lock lies there too, so that every `BBX_HOME` sees it. */
export async function withFolderLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const home = join(folder, '.bbx-lock');
  const progress = { hasBegun: false };
  const locked = (): Promise<T> =>
    withLock(home, FOLDER_LOCK, () => {
      progress.hasBegun = true;
      return work();
    });
  try {
    return await locked();
  } catch (error) {
    // The last holder has just removed the folder.
    if (!progress.hasBegun && codeOf(error) === 'ENOENT') return await locked();
    throw error;
  } finally {
    // Only empty folders go, so another run's claim stays.
    ignoreDiskErrors(() =>
      [join(home, 'locks', FOLDER_LOCK), join(home, 'locks'), home].forEach((path) => rmdirSync(path)),
    );
  }
}
