/** Where an import's originals lie, and which folder somebody would erase after it. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isWebAddress } from '../../domain/address.js';
import type { Connection } from '../../engine/connection.js';
import type { Journal } from '../../store/journal.js';

/** Where systems put the disks that people plug in. */
const PLUGGED_IN = /^\/(?:media|run\/media|mnt|Volumes)\//;

export function isPluggedIn(path: string): boolean {
  return PLUGGED_IN.test(path);
}

/** A file or a folder that an import was given, by its absolute path. */
export interface Source {
  path: string;
  /** Some of the import's files are in it now. A disk that is not mounted leaves an empty folder. */
  isThere: boolean;
}

export function sourcesOf(connection: Connection, { state }: Journal): Source[] {
  const { paths = [], cwd = connection.host.cwd } = state.request ?? {};
  const absolute = (list: string[]): string[] =>
    list.flatMap((path) => (path && !isWebAddress(path) ? resolve(cwd, path) : []));
  const sent = [...state.items.values(), ...state.undoneItems].flatMap(({ files }) => files);
  const borrowed = (state.ending?.borrowed ?? []).map(({ file }) => file);
  const files = absolute([...sent, ...borrowed].map(({ path }) => path));
  // A sheet may lie anywhere, so its files tell which folder it is about.
  const folder = paths.length === 0 && commonFolder(connection, files.map(dirname));
  const given = paths.length > 0 ? absolute(paths) : folder ? [folder] : files;
  const all = new Set(files);
  return [...new Set(given)].map((path) => {
    const own = all.has(path) ? [path] : files.filter((file) => isWithin(file, path));
    return { path, isThere: own.length > 0 ? own.some(mayExist) : existsSync(path) };
  });
}

/** A name that is not UTF-8 is recorded in a readable form, which finds no file. */
function mayExist(path: string): boolean {
  return existsSync(path) || (/[^ -~]/.test(path) && hasAccentedName(path.replace(/\/[^/]*[^ -~].*/s, '')));
}

function hasAccentedName(folder: string): boolean {
  return isFolder(folder) && readdirSync(folder).some((name) => /[^ -~]/.test(name));
}

/**
 * One disk often goes up in several imports, and is erased whole. Gives the plugged-in disk that `own` are on, or else
 * the folder that holds them and the sources of the `others` beside them. Loose files alone make no disk.
 */
export function diskOf(connection: Connection, own: string[], others: () => string[]): string | undefined {
  const shared = commonFolder(connection, own);
  if (!shared) return undefined;
  const { dev } = statSync(shared);
  const beside = others().filter(
    (path) => statSync(path).dev === dev && commonFolder(connection, [shared, path]),
  );
  if (![...own, ...beside].some(isFolder)) return undefined;
  let disk = commonFolder(connection, [shared, ...beside]) ?? shared;
  const isOwnDisk = isPluggedIn(disk) && statSync('/').dev !== dev;
  while (isOwnDisk && statSync(dirname(disk)).dev === dev && commonFolder(connection, [dirname(disk)]))
    disk = dirname(disk);
  return disk;
}

/** The deepest path that holds them all, unless it holds the user's home or bbx's own too: nobody erases that. */
function commonFolder({ folders, host }: Connection, paths: string[]): string | undefined {
  const [first] = paths;
  if (!first) return undefined;
  let common = first;
  for (const path of paths) while (!isWithin(path, common)) common = dirname(common);
  return [host.env.HOME ?? homedir(), folders.state].some((home) => isWithin(home, common))
    ? undefined
    : common;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(join(folder, '/'));
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
