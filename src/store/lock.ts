import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, Failure } from '../domain/failure.js';
import { CacheFile, JsonFile, PRIVATE_FOLDER } from './json-file.js';

const LOCK_VERSION = 1;
const ATTEMPTS = 4;

export interface LockHolder {
  pid: number;
  /** The boot id and the process's start time: a pid alone is reused. */
  birth?: string;
  since: string;
}

/**
 * Runs `work` as the only holder of the lock `name`, or fails as `locked`. Each run files its own claim and
 * then looks for others, so a dead run's claim can be swept without racing anyone for one file.
 */
export async function withLock<T>(stateFolder: string, name: string, work: () => Promise<T>): Promise<T> {
  const folder = join(stateFolder, 'locks', name);
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  const claim = new JsonFile<LockHolder>(join(folder, `${randomUUID()}.json`), LOCK_VERSION);

  for (let attempt = 1; ; attempt++) {
    claim.write({ pid: process.pid, birth: birthOf(process.pid), since: new Date().toISOString() });
    const rival = liveHolder(folder, claim.path);
    if (!rival) break;
    claim.remove();
    if (attempt === ATTEMPTS) throw new Failure('locked', { pid: rival.pid, since: rival.since });
    // Two runs that start together both step back; chance lets one through.
    await sleep(Math.random() * 60);
  }
  try {
    return await work();
  } finally {
    claim.remove();
  }
}

export function lockHolder(stateFolder: string, name: string): LockHolder | undefined {
  try {
    return liveHolder(join(stateFolder, 'locks', name));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function liveHolder(folder: string, ownClaim?: string): LockHolder | undefined {
  const claims = readdirSync(folder).map((entry) => join(folder, entry));
  for (const path of claims.filter((claim) => claim.endsWith('.json') && claim !== ownClaim)) {
    const holder = new CacheFile<LockHolder>(path, LOCK_VERSION).read();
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

/** `undefined` where there is no /proc, and for a process that has ended, reaped or not. */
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
