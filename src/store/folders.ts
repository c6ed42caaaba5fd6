import { mkdirSync, mkdtempSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { shortDigest } from '../domain/sums.js';
import { PRIVATE_FOLDER, removeTree } from './json-file.js';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Folders {
  /** Settings and credentials. */
  config: string;
  /** What must not be lost: journals, drafts, locks. */
  state: string;
  /** What can be fetched or computed again. */
  cache: string;
}

export function foldersFrom(env: Environment): Folders {
  if (env.BBX_HOME) {
    const home = resolve(env.BBX_HOME);
    return { config: home, state: join(home, 'state'), cache: join(home, 'cache') };
  }
  const xdg = (value: string | undefined, fallback: string): string =>
    join(value && isAbsolute(value) ? value : join(env.HOME || accountHome(), fallback), 'bbx');
  return {
    config: xdg(env.XDG_CONFIG_HOME, '.config'),
    state: xdg(env.XDG_STATE_HOME, '.local/state'),
    cache: xdg(env.XDG_CACHE_HOME, '.cache'),
  };
}

export type MucuaFolders = Pick<Folders, 'state' | 'cache'>;

/** Where bbx keeps what concerns one mucua. `key` is its site address, or `demo`. */
export function mucuaFolders(folders: Folders, key: string): MucuaFolders {
  const readable = key.replace(/^\w+:\/\//, '').replace(/[^\w.-]+/g, '_');
  const name = `${readable.slice(0, 60)}-${shortDigest(key, 8)}`;
  return { state: join(folders.state, 'mucuas', name), cache: join(folders.cache, 'mucuas', name) };
}

/** Under cron there may be no HOME, and in a container not even an account. */
export function accountHome(): string {
  try {
    return homedir();
  } catch {
    return join(tmpdir(), `bbx-${process.getuid?.() ?? 'user'}`);
  }
}

/** Who uploaded an item is no mention, and their login is in the path of their home and of their sticks. */
export function withoutLogin(path: string): string {
  const home = accountHome();
  return path.replace(`${home}/`, '').replace(`/media/${basename(home)}/`, '/');
}

/** Writes a test file in `folder`, since permissions do not show a full disk. Gives the free bytes. */
export function probeFolder(folder: string): number {
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  const probe = mkdtempSync(join(folder, 'probe-'));
  try {
    writeFileSync(join(probe, 'file'), 'bbx');
  } finally {
    removeTree(probe);
  }
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

/** Where an import keeps the copies that it is about to send. Use it only under the lock that names it. */
export class PreparedFolder {
  readonly path: string;

  constructor({ cache }: MucuaFolders, lock: string) {
    this.path = join(cache, 'prepared', lock);
  }

  /** A new, empty folder that only this user can enter. A program left over from a killed run cannot know its name. */
  newFolder(): string {
    mkdirSync(this.path, { recursive: true, mode: PRIVATE_FOLDER });
    return mkdtempSync(join(this.path, 'file-'));
  }

  /** Also removes what a killed run left. */
  clear(): void {
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }
}
