/** From what was asked to entries, without opening any file but the sheet, and the notes and loose sheets that are new. */
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isWebAddress } from '../../domain/address.js';
import { Failure } from '../../domain/failure.js';
import { isPrivateTag } from '../../domain/field-words.js';
import type { ImportRequest } from '../../domain/import-request.js';
import { parseTags } from '../../domain/lists.js';
import { type Connection, reportProgress, signalOf } from '../../engine/connection.js';
import { isMarkdown } from '../../files/media-type.js';
import { readableName } from '../../files/names.js';
import type { Sheet, SheetRow } from '../../files/sheet/read.js';
import { Sidecars } from '../../files/sidecars.js';
import { type Found, inspect, type Spot, walk, type WalkOptions } from '../../files/walk.js';
import { attachSidecars, groupByName, groupBySmid, inOrder, leaveOut } from './companions.js';
import { type Entry, reasonOf } from './entry.js';
import { hideByLooseSheets, markingFile } from './hiding.js';
import type { DeadLink, FolderMarks, Note } from './notes.js';

export interface Gathered {
  entries: Entry[];
  /** What notes show, and is not in the folder given. */
  deadLinks?: DeadLink[];
  sheet?: Omit<Sheet, 'rows'> & {
    /** Files in its folder that no row names. */
    unlisted: string[];
    /** Files that its rows name outside its folder. */
    outside: string[];
  };
}

export type RootedRequest = ImportRequest & { cwd: string };

/** A folder that was given, or that of a file that was. */
type Root = Note['root'];

/** What every way of finding files shares. */
interface Search extends WalkOptions {
  excludes(root: Root, path: string): boolean;
  /** Takes note of where an entry was found. */
  found(entry: Entry, root: Root): Entry;
}

export async function gather(connection: Connection, request: RootedRequest): Promise<Gathered> {
  const { cwd, sheet, report, exclude } = request;
  const own = [sheet, report].flatMap((path) => (path ? [resolve(cwd, path)] : []));
  const { config, state, cache } = connection.store.folders;
  const excluded = exclude && (await import('../../files/exclusions.js')).exclusions(exclude);
  const notes: Note[] = [];
  const search: Search = {
    except: new Set([...own, config, state, cache]),
    signal: signalOf(connection),
    excludes: (root, path) => excluded?.(root.path, path) ?? false,
    found(entry, root) {
      const fromFolders = (path: string): FolderMarks | undefined =>
        request.usesFolderTags ? folderMarks(root, path) : undefined;
      Object.assign(entry, fromFolders(entry.path));
      const origin = isMarkdown(entry.path) && !request.asArtigos && markingFile(entry, cwd);
      if (origin)
        notes.push({
          entry,
          origin,
          root,
          fromFolders,
          isExcluded: (path) => search.excludes(root, path),
        });
      return entry;
    },
  };
  const gathered = await (sheet === undefined
    ? fromPaths(connection, request, search)
    : fromSheet(sheet, request, search));

  // A download's index lists an artigo's attachments itself.
  const alone = notes.filter(({ entry }) => !entry.row?.member?.isIndexed);
  if (alone.length > 0)
    Object.assign(
      gathered,
      await (await import('./notes.js')).attachPictures(connection, gathered.entries, alone, request),
    );
  if (sheet !== undefined) groupBySmid(gathered.entries);
  else await hideByLooseSheets(connection, gathered.entries, request);
  let entries = inOrder(gathered.entries);
  attachSidecars(entries);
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
        entries.push(search.found(entryOf(found, false), root));
        reportProgress(connection, { step: 'reading', done: entries.length });
      }
    }
  }
  return { entries };
}

/** The folder given is no tag, but it hides too: a shell's `disco/*` gives each folder by itself. */
function folderMarks(root: Root, path: string): FolderMarks {
  const tagsOf = (names: string[]): string[] => parseTags(names.join(',').normalize('NFC'));
  const folders = relative(root.path, dirname(path)).split('/');
  return {
    folderTags: folders.includes('..') ? [] : tagsOf(folders),
    isHiddenByOthers: tagsOf([basename(root.location), ...folders]).some(isPrivateTag) || undefined,
  };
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

async function fromSheet(path: string, request: RootedRequest, search: Search): Promise<Gathered> {
  const { paths, cwd, locale, columns, encoding } = request;
  const [{ readSheet }, { fileMatcher }] = await Promise.all([
    import('../../files/sheet/read.js'),
    import('../../files/sheet/match.js'),
  ]);
  const { rows, ...sheet } = await readSheet(resolve(cwd, path), { locale, columns, encoding });
  const [start = dirname(path), extra] = paths;
  if (extra !== undefined || isWebAddress(start) || existing(start, cwd).is !== 'folder') {
    throw new Failure('sheet_needs_folder', { path: extra ?? start });
  }
  const folder = resolve(cwd, start);
  const root = { path: start, location: folder };
  const match = fileMatcher(folder);
  const listed = new Set<string>();
  const outside: string[] = [];

  async function rowEntry(row: SheetRow): Promise<Entry> {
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
    const { location, problem } = await match(file);
    if (problem) return failed(isAbsolute(file) ? file : join(start, file), [problem, ...row.problems]);
    const below = relative(folder, readableName(location));
    const spot: Spot = { path: join(start, below), location };
    if (below.startsWith('../')) outside.push(readableName(location));
    listed.add(location.toString());
    const entry = row.problems.length > 0 ? failed(spot.path, row.problems) : leftOut(spot.path);
    return search.found(entry ?? { ...entryOf(inspect(spot), true), row }, root);
  }
  const entries: Entry[] = [];
  for (const row of rows) entries.push(await rowEntry(row));

  // A report lies wherever it was saved, such as in a home folder, and speaks only for its files' own folder.
  const isReport = paths.length === 0 && sheet.columns.includes('result');
  const described = isReport ? sharedFolder(listed, folder) : folder;
  const unlisted = described
    ? (await unlistedIn(described, listed, search)).map((at) => join(start, relative(folder, at)))
    : [];
  return { entries, sheet: { ...sheet, unlisted, outside } };
}

async function unlistedIn(folder: string, listed: Set<string>, search: Search): Promise<string[]> {
  const root = { path: folder, location: folder };
  const sidecars = new Sidecars();
  const paths: string[] = [];
  for await (const { is, path, location } of walk(root, {
    ...search,
    isExcluded: (at) => search.excludes(root, at),
  })) {
    if (
      is === 'file' &&
      !listed.has(location.toString()) &&
      !sidecars.beside(location).isCertain(basename(path))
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
