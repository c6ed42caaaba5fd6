/** From what was asked to entries, without opening any file but the sheet, and the notes and loose sheets that are new. */
import { readFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isWebAddress } from '../../domain/address.js';
import { Failure } from '../../domain/failure.js';
import type { ImportRequest } from '../../domain/import-request.js';
import { parseTags } from '../../domain/lists.js';
import { type Connection, reportProgress, signalOf } from '../../engine/connection.js';
import { isMarkdown } from '../../files/media-type.js';
import { readableName } from '../../files/names.js';
import type { Sheet, SheetRow } from '../../files/sheet/read.js';
import { Sidecars } from '../../files/sidecars.js';
import {
  type Found,
  inspect,
  liesInside,
  realPathOf,
  type Spot,
  walk,
  type WalkOptions,
} from '../../files/walk.js';
import { yieldToEventLoop } from '../../files/yield.js';
import { ignoreDiskErrors } from '../../store/json-file.js';
import { sidecarCache } from '../../store/stamp-cache.js';
import { INFO } from '../backup/bag-format.js';
import { attachSidecars, groupByName, groupBySmid, inOrder, leaveOut } from './companions.js';
import { type Entry, type FileOrigin, ignore, reasonOf, setResult } from './entry.js';
import { markAll, markHidden, readMarks, startsOf } from './hiding.js';
import type { DeadLink, Note } from './notes.js';

export interface Gathered {
  entries: Entry[];
  /** What notes show, and is not in the folder given. */
  deadLinks?: DeadLink[];
  sheet?: Omit<Sheet, 'rows'> & {
    /** Files in its folder that no row names. */
    unlisted: string[];
  };
}

export type RootedRequest = ImportRequest & { cwd: string };

/** A folder that was given, or that of a file that was. */
type Root = Note['root'];

/** What every way of finding files shares. */
interface Search extends WalkOptions {
  sidecars: Sidecars;
  excludes(root: Root, path: string): boolean;
  /** Takes note of where an entry was found. */
  found(entry: Entry, root: Root): Entry;
}

export async function gather(connection: Connection, request: RootedRequest): Promise<Gathered> {
  const { cwd, sheet, report, exclude, picturesFrom } = request;
  const own = [sheet, report].flatMap((path) => (path ? [resolve(cwd, path)] : []));
  const { config, state, cache } = connection.store.folders;
  const excluded = exclude && (await import('../../files/exclusions.js')).exclusions(exclude);
  const notes: Note[] = [];
  const knownJson = sidecarCache(connection.folders);
  const search: Search = {
    sidecars: new Sidecars(knownJson),
    except: new Set([...own, config, state, cache]),
    signal: signalOf(connection),
    excludes: (root, path) => excluded?.(root.path, path) ?? false,
    found(entry, root) {
      const folderTagsOf = (path: string): string[] | undefined =>
        request.usesFolderTags ? folderTags(root, path) : undefined;
      if (request.usesFolderTags) entry.folderTags = folderTagsOf(entry.path);
      const { origin } = entry;
      if (origin?.location && basename(entry.path) === INFO)
        refuseBackup(dirname(readableName(origin.location)));
      if (origin?.location && isMarkdown(entry.path))
        notes.push({
          entry,
          origin,
          root: picturesFrom ? { path: picturesFrom, location: picturesFrom } : root,
          folderTagsOf,
          isExcluded: (path) => search.excludes(root, path),
        });
      return entry;
    },
  };
  for (const folder of new Set(startsOf(request).flatMap(withAncestors))) refuseBackup(folder);
  const gathered = await (sheet === undefined
    ? fromPaths(connection, request, search)
    : fromSheet(sheet, request, search));

  const marks = await readMarks(connection, gathered.entries, request, new Set(own));
  // A download's index lists an artigo's attachments itself.
  const alone = notes.filter(({ entry }) => !entry.row?.member?.isIndexed);
  if (alone.length > 0)
    Object.assign(
      gathered,
      await (await import('./notes.js')).attachPictures(connection, marks, gathered.entries, alone, request),
    );
  if (sheet !== undefined) groupBySmid(gathered.entries);

  let entries = inOrder(gathered.entries);
  markAll(entries, marks, cwd);
  markHidden(connection, entries);
  attachSidecars(entries, search.sidecars);
  knownJson.save();
  if (request.group === 'name') {
    groupByName(entries, request);
    entries = inOrder(entries);
  }
  leaveOut(entries, request);
  if (gathered.sheet) {
    // A note's pictures go with it, and need no row.
    const paths = new Set(entries.map(({ path }) => path));
    gathered.sheet.unlisted = gathered.sheet.unlisted.filter((path) => !paths.has(path));
  }
  return { ...gathered, entries };
}

async function fromPaths(
  connection: Connection,
  { paths, cwd }: RootedRequest,
  search: Search,
): Promise<Gathered> {
  const named = [...new Set(paths)].map((path) =>
    isWebAddress(path) ? urlEntry(path) : existing(path, cwd),
  );
  const folders = named.flatMap((each) =>
    'is' in each && each.is === 'folder' ? realPathOf(each.location) : [],
  );
  const entries: Entry[] = [];
  for (const each of named) {
    if (!('is' in each)) {
      entries.push(each);
      continue;
    }
    const parent = { path: dirname(each.path), location: resolve(cwd, dirname(each.path)) };
    const root = each.is === 'folder' ? { path: each.path, location: resolve(cwd, each.path) } : parent;
    if (search.excludes(parent, each.path))
      entries.push(search.found(entryOf({ ...each, is: 'odd', oddity: 'excluded' }, true), root));
    else if (each.is !== 'folder') entries.push(search.found(entryOf(each, true), root));
    else {
      for await (const found of walk(each, {
        ...search,
        isExcluded: (path) => search.excludes(root, path),
      })) {
        const entry = entryOf(found, false);
        const target = entry.origin?.location && entry.origin.target;
        if (target && !liesInside(target, folders)) ignore(entry, { is: 'odd', oddity: 'outside' });
        entries.push(search.found(entry, root));
        reportProgress(connection, { step: 'reading', done: entries.length });
      }
    }
  }
  return { entries };
}

/** The folder given is no tag. */
function folderTags(root: Root, path: string): string[] {
  const folders = relative(root.path, dirname(path)).split('/');
  return folders.includes('..') ? [] : parseTags(folders.join(',').normalize('NFC'));
}

function withAncestors(path: string): string[] {
  return path === dirname(path) ? [path] : [path, ...withAncestors(dirname(path))];
}

/** An upload would publish all that a backup holds: only `backup restore` reads its records. */
function refuseBackup(path: string): void {
  let info = '';
  ignoreDiskErrors(() => (info = readFileSync(join(path, INFO), 'latin1')));
  if (/^Bbx-Backup-Version:/m.test(info)) throw new Failure('backup_folder', { path });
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
  const origin: FileOrigin = { location, size: found.size, stamp: found.stamp, isNamed };
  if (found.isLink) origin.target = realPathOf(location);
  return { path, result: 'planned', reason: undefined, item: undefined, origin, becomes: undefined };
}

async function fromSheet(path: string, request: RootedRequest, search: Search): Promise<Gathered> {
  const { paths, cwd, columns, encoding } = request;
  const [{ readSheet }, { matchFiles }] = await Promise.all([
    import('../../files/sheet/read.js'),
    import('../../files/sheet/match.js'),
  ]);
  const { rows, ...sheet } = await readSheet(resolve(cwd, path), { columns, encoding });
  const [start = dirname(path), extra] = paths;
  if (extra !== undefined || isWebAddress(start) || existing(start, cwd).is !== 'folder') {
    throw new Failure('sheet_needs_folder', { path: extra ?? start });
  }
  const folder = resolve(cwd, start);
  const root = { path: start, location: folder };
  const matches = await matchFiles(folder, { ...sheet, rows }, search);
  const listed = new Set<string>();
  const inside = [realPathOf(folder)];

  function rowEntry(row: SheetRow): Entry {
    const { file = '' } = row;
    // A report shows every row. Fed back, it must not publish this one.
    if (row.isHidden) row.fields.is_public = false;
    const failed = (at: string, problems: SheetRow['problems']): Entry =>
      leftOut(at) ?? { path: at, result: 'failed', reason: { is: 'row', problems }, row };
    const leftOut = (at: string): Entry | undefined => {
      const oddity = row.isHidden
        ? 'hidden_row'
        : at && !isWebAddress(at) && search.excludes(root, at) && 'excluded';
      return oddity ? { path: at, result: 'ignored', reason: { is: 'odd', oddity }, row } : undefined;
    };
    if (isWebAddress(file) && URL.canParse(file)) {
      return row.problems.length > 0
        ? failed(file, row.problems)
        : (leftOut(file) ?? { ...urlEntry(file), row });
    }
    if (!file) return failed('', row.problems);
    const { location, problem } = matches.get(file) ?? { problem: { kind: 'missing_file', value: file } };
    if (problem) return failed(isAbsolute(file) ? file : join(start, file), [problem, ...row.problems]);
    const below = relative(folder, readableName(location));
    const spot: Spot = { path: join(start, below), location };

    listed.add(location.toString());
    const entry = row.problems.length > 0 ? failed(spot.path, row.problems) : leftOut(spot.path);
    const found = entry ?? { ...entryOf(inspect(spot), true), row };
    // A report lies wherever it was saved, and lists what an upload has already been given.
    if (found.origin && row.result === undefined && !liesInside(realPathOf(location), inside))
      setResult(found, 'failed', reasonOf(new Failure('outside_folder', { path: file }))).origin = undefined;
    return search.found(found, root);
  }
  const entries: Entry[] = [];
  for (const row of rows) {
    await yieldToEventLoop();
    entries.push(rowEntry(row));
  }

  // A report lies wherever it was saved, such as in a home folder, and speaks only for its files' own folder.
  const isReport = paths.length === 0 && sheet.columns.includes('result');
  const described = isReport ? sharedFolder(listed, folder) : folder;
  const unlisted = described
    ? (await unlistedIn(described, listed, search)).map((at) => join(start, relative(folder, at)))
    : [];
  return { entries, sheet: { ...sheet, unlisted } };
}

async function unlistedIn(folder: string, listed: Set<string>, search: Search): Promise<string[]> {
  const root = { path: folder, location: folder };
  const paths: string[] = [];
  for await (const { is, path, location } of walk(root, {
    ...search,
    isExcluded: (at) => search.excludes(root, at),
  })) {
    if (
      is === 'file' &&
      !listed.has(location.toString()) &&
      !search.sidecars.beside(location).isCertain(basename(path))
    )
      paths.push(path);
  }
  return paths;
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
