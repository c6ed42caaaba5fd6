import { isUtf8 } from 'node:buffer';
import { accessSync, constants, lstatSync, realpathSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { codeOf, Failure } from '../domain/failure.js';
import { stampOf } from './blocks.js';
import { isHidden, isLitter, isTrash } from './junk.js';
import { readableName } from './names.js';
import { unreadable } from './small-file.js';
import { yieldToEventLoop } from './yield.js';

export type Oddity =
  | 'junk'
  | 'hidden'
  | 'empty'
  | 'special'
  | 'dangling'
  | 'loop'
  | 'folder_link'
  | 'own'
  | 'excluded'
  | 'fresh'
  | 'hidden_row'
  | 'left_out'
  | 'sidecar'
  | 'outside';

/** `path` is for people. `location` is for the system: a Buffer when the name is not UTF-8. */
export interface Spot {
  path: string;
  location: string | Buffer;
}

export type Found = Spot &
  (
    | { is: 'file'; size: number; stamp: string; isLink?: true }
    | { is: 'folder' }
    | { is: 'odd'; oddity: Oddity }
    | { is: 'unreadable'; failure: Failure }
  );

/** What is at a place that someone named. Any link is followed. */
export function inspect({ path, location }: Spot): Found {
  const odd = (oddity: Oddity): Found => ({ path, location, is: 'odd', oddity });
  try {
    const own = lstatSync(location);
    const stats = own.isSymbolicLink() ? statSync(location, { throwIfNoEntry: false }) : own;
    if (!stats) return odd('dangling');
    if (isLitter(basename(path))) return odd('junk');
    if (stats.isDirectory()) return { path, location, is: 'folder' };
    if (!stats.isFile()) return odd('special');
    if (stats.size === 0) return odd('empty');
    accessSync(location, constants.R_OK);
    const file = { path, location, is: 'file', size: stats.size, stamp: stampOf(stats) } as const;
    return stats === own ? file : { ...file, isLink: true };
  } catch (error) {
    if (codeOf(error) === 'ELOOP') return odd('loop');
    return { path, location, is: 'unreadable', failure: unreadable(error, path) };
  }
}

/** Where a path leads, through every link. */
export function realPathOf(location: string | Buffer): string {
  return readableName(realpathSync.native(location, 'buffer'));
}

/** Whether a real path is in one of these real folders. git-annex keeps the bytes of its links in a place of its own. */
export function liesInside(path: string, folders: readonly string[]): boolean {
  return (
    folders.some((folder) => path.startsWith(join(folder, '/'))) ||
    /\/\.git\/(?:.*\/)?annex\/objects\//.test(path)
  );
}

export interface WalkOptions {
  /** Locations never to offer, such as bbx's own folders. */
  except: Set<string>;
  /** By a spot's `path`. A folder that it matches is not entered. */
  isExcluded?: (path: string) => boolean;
  signal?: AbortSignal;
}

/**
 * Everything under a folder, in a fixed order, each folder's files before its subfolders. It only reads.
 * Links to files are followed; links to folders are not, since they may lead anywhere.
 */
export async function* walk(folder: Spot, options: WalkOptions): AsyncGenerator<Found> {
  let names: Buffer[];
  try {
    names = await readdir(folder.location, { encoding: 'buffer' });
  } catch (error) {
    yield { ...folder, is: 'unreadable', failure: unreadable(error, folder.path) };
    return;
  }
  const subfolders: Spot[] = [];
  for (const name of names.sort((first, second) => first.compare(second))) {
    await yieldToEventLoop();
    if (options.signal?.aborted) throw new Failure('interrupted', {});
    const found = inspectChild(childOf(folder, name), options);
    if (found.is === 'folder') subfolders.push(found);
    else yield found;
  }
  for (const subfolder of subfolders) yield* walk(subfolder, options);
}

function inspectChild(spot: Spot, { except, isExcluded }: WalkOptions): Found {
  const name = basename(spot.path);
  if (isLitter(name)) return { ...spot, is: 'odd', oddity: 'junk' };
  if (isHidden(name) || isTrash(name)) return { ...spot, is: 'odd', oddity: 'hidden' };
  if (except.has(spot.location.toString())) return { ...spot, is: 'odd', oddity: 'own' };
  if (isExcluded?.(spot.path)) return { ...spot, is: 'odd', oddity: 'excluded' };
  const found = inspect(spot);
  const isFolderLink = found.is === 'folder' && lstatSync(spot.location).isSymbolicLink();
  return isFolderLink ? { ...spot, is: 'odd', oddity: 'folder_link' } : found;
}

function childOf({ path, location }: Spot, name: Buffer): Spot {
  return {
    path: join(path, readableName(name)),
    location:
      typeof location === 'string' && isUtf8(name)
        ? join(location, name.toString())
        : Buffer.concat([Buffer.from(location), Buffer.from('/'), name]),
  };
}
