/** From what was asked to entries, without opening any file but the sheet. */
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isWebAddress } from '../../../domain/address.js';
import { Failure } from '../../../domain/failure.js';
import type { ImportRequest } from '../../../domain/import-request.js';
import { readableName } from '../../../files/names.js';
import type { Sheet, SheetRow } from '../../../files/sheet/read.js';
import { type Found, inspect, type Spot, walk, type WalkOptions } from '../../../files/walk.js';
import { type Connection, reportProgress, signalOf } from '../../core/connection.js';
import { type Entry, type Origin, reasonOf } from '../entry.js';

export interface Gathered {
  entries: Entry[];
  sheet?: Omit<Sheet, 'rows'> & {
    /** Files in its folder that no row names. */
    unlisted: number;
    /** Files that its rows name outside its folder. */
    outside: string[];
  };
}

export type RootedRequest = ImportRequest & { cwd: string };

export async function gather(connection: Connection, request: RootedRequest): Promise<Gathered> {
  const { paths, cwd, sheet, report } = request;
  const own = [sheet, report].flatMap((path) => (path ? [resolve(cwd, path)] : []));
  const { config, state, cache } = connection.store.folders;
  const walking = { except: new Set([...own, config, state, cache]), signal: signalOf(connection) };
  if (sheet !== undefined) return fromSheet(sheet, request, walking);

  const named = [...new Set(paths)].map((path) =>
    isWebAddress(path) ? urlEntry(path) : existing(path, cwd),
  );
  const entries: Entry[] = [];
  for (const each of named) {
    if (!('is' in each)) entries.push(each);
    else if (each.is !== 'folder') entries.push(entryOf(each, true));
    else {
      for await (const found of walk(each, walking)) {
        entries.push(entryOf(found, false));
        reportProgress(connection, { step: 'reading', done: entries.length });
      }
    }
  }
  return { entries };
}

/** Whether the file is still there, as it was planned. */
export function isUnchanged(origin: Origin): boolean {
  if (origin.url !== undefined) return true;
  const found = inspect({ path: '', location: origin.location });
  return found.is === 'file' && found.stamp === origin.stamp;
}

/** A mistyped name stops everything, before anything is sent. */
function existing(path: string, cwd: string): Found {
  // An unset shell variable must not mean the whole current folder.
  if (path === '') throw new Failure('file_missing', { path: '""' });
  const found = inspect({ path, location: resolve(cwd, path) });
  if (found.is === 'unreadable' && found.failure.kind === 'file_missing') throw found.failure;
  return found;
}

function urlEntry(url: string): Entry {
  if (!URL.canParse(url)) throw new Failure('bad_url', { value: url });
  return { path: url, result: 'planned', origin: { url, size: 0 } };
}

function entryOf(found: Found, isNamed: boolean): Entry {
  const { path, location } = found;
  if (found.is === 'odd') return { path, result: 'ignored', reason: { is: 'odd', oddity: found.oddity } };
  if (found.is !== 'file') {
    const failure = found.is === 'folder' ? new Failure('not_a_file', { path }) : found.failure;
    return { path, result: 'failed', reason: reasonOf(failure) };
  }
  const origin = { location, size: found.size, stamp: found.stamp, isNamed };
  return { path, result: 'planned', reason: undefined, item: undefined, origin, becomes: undefined };
}

async function fromSheet(path: string, request: RootedRequest, walking: WalkOptions): Promise<Gathered> {
  const { paths, cwd, locale, columns } = request;
  const [{ readSheet }, { fileMatcher }] = await Promise.all([
    import('../../../files/sheet/read.js'),
    import('../../../files/sheet/match.js'),
  ]);
  const { rows, ...sheet } = await readSheet(resolve(cwd, path), { locale, columns });
  const [start = dirname(path), extra] = paths;
  if (extra !== undefined || isWebAddress(start) || existing(start, cwd).is !== 'folder') {
    throw new Failure('sheet_needs_folder', { path: extra ?? start });
  }
  const folder = resolve(cwd, start);
  const match = fileMatcher(folder);
  const listed = new Set<string>();
  const outside: string[] = [];

  async function rowEntry(row: SheetRow): Promise<Entry> {
    const { file = '' } = row;
    const failed = (at: string, problems: SheetRow['problems']): Entry => {
      return { path: at, result: 'failed', reason: { is: 'row', problems }, row };
    };
    if (isWebAddress(file) && URL.canParse(file)) {
      return row.problems.length > 0 ? failed(file, row.problems) : { ...urlEntry(file), row };
    }
    if (!file) return failed('', row.problems);
    const { location, problem } = await match(file);
    if (problem) return failed(isAbsolute(file) ? file : join(start, file), [problem, ...row.problems]);
    const below = relative(folder, readableName(location));
    const spot: Spot = { path: join(start, below), location };
    if (below.startsWith('../')) outside.push(readableName(location));
    listed.add(location.toString());
    return row.problems.length > 0
      ? failed(spot.path, row.problems)
      : { ...entryOf(inspect(spot), true), row };
  }
  const entries: Entry[] = [];
  for (const row of rows) entries.push(await rowEntry(row));

  // A report lies wherever it was saved, such as in a home folder, and speaks only for its files' own folder.
  const isReport = paths.length === 0 && sheet.columns.includes('result');
  const covered = isReport ? sharedFolder(listed, folder) : folder;
  const unlisted = covered ? await countUnlisted(covered, listed, walking) : 0;
  return { entries, sheet: { ...sheet, unlisted, outside } };
}

async function countUnlisted(folder: string, listed: Set<string>, walking: WalkOptions): Promise<number> {
  let count = 0;
  for await (const { is, location } of walk({ path: folder, location: folder }, walking)) {
    if (is === 'file' && !listed.has(location.toString())) count++;
  }
  return count;
}

/** The deepest folder that holds all of the files that are under `root`. */
function sharedFolder(files: Set<string>, root: string): string | undefined {
  let shared: string | undefined;
  for (const file of files) {
    if (!file.startsWith(join(root, '/'))) continue;
    shared ??= dirname(file);
    while (!file.startsWith(join(shared, '/'))) shared = dirname(shared);
  }
  return shared;
}
