import { readdir, stat } from 'node:fs/promises';
import { basename, join, posix, relative, resolve } from 'node:path';
import { isWebAddress } from '../../domain/address.js';
import { codeOf } from '../../domain/failure.js';
import { groupBy } from '../../domain/lists.js';
import { percentDecoded } from '../../domain/text.js';
import { readableName } from '../names.js';
import { type Spot, walk, type WalkOptions } from '../walk.js';
import type { Sheet, SheetProblem } from './sheet.js';

/** `location` is absolute, and a Buffer only where the name on disk is not UTF-8. */
export type FileMatch =
  { location: string | Buffer; problem?: undefined } | { location?: undefined; problem: SheetProblem };

const MOST_NAMED = 5;

/** Paths are held as one character a byte, which keeps any name on disk intact. */
type RawPath = string;
type Listing = Map<string, RawPath[]>;

/** Finds what a sheet's cells name under `folder`. Each folder is listed once. */
export function fileMatcher(folder: string): (cell: string) => Promise<FileMatch> {
  const root = resolve(folder);
  const listings = new Map<RawPath, Promise<Listing>>();

  function listingOf(parent: RawPath): Promise<Listing> {
    const listing = listings.get(parent) ?? list(parent);
    listings.set(parent, listing);
    return listing;
  }

  /** Every entry that the path could mean, or only the one spelled exactly so. */
  async function candidates(path: string): Promise<RawPath[]> {
    const exact = resolve(root, path);
    const below = relative(root, exact);
    if (`${root}/`.startsWith(join(exact, '/'))) return [];
    const isOutside = below.startsWith('../');
    if (isOutside && (await exists(exact))) return [rawOf(exact)];
    let found = [isOutside ? '' : rawOf(root).replace(/\/$/, '')];
    for (const name of (isOutside ? exact.slice(1) : below).split('/')) {
      const inside = await Promise.all(found.map(listingOf));
      found = found.flatMap(
        (parent, at) => inside[at]?.get(caselessName(name))?.map((entry) => `${parent}/${entry}`) ?? [],
      );
    }
    // Outside the folder, only a name that is not UTF-8 on disk may differ from the cell.
    if (isOutside) return found.filter((raw) => readableName(Buffer.from(raw, 'latin1')) === exact);
    return found.includes(rawOf(exact)) ? [rawOf(exact)] : found;
  }

  return async (cell) => {
    for (const path of spellingsOf(cell, basename(root))) {
      const found = await candidates(path);
      if (found.length > 0) return onlyOne(cell, root, found.map(locationOf));
    }
    return { problem: { kind: 'missing_file', value: cell } };
  };
}

/** For a whole sheet. A file that is not where its cell says may lie deeper, as `objects/a.jpg` for `a.jpg`. */
export async function matchFiles(
  folder: string,
  { rows, columns }: Pick<Sheet, 'rows' | 'columns'>,
  options: WalkOptions = { except: new Set() },
): Promise<Map<string, FileMatch>> {
  const match = fileMatcher(folder);
  const matches = new Map<string, FileMatch>();
  for (const { file } of rows) if (file && !isWebAddress(file)) matches.set(file, await match(file));
  const missing = [...matches.keys()].filter((cell) => matches.get(cell)?.problem?.kind === 'missing_file');
  // bbx writes whole paths, so in its own sheets a namesake is another file.
  if (missing.length === 0 || columns.includes('smid')) return matches;

  const root = resolve(folder);
  const taken = new Set([...matches.values()].map(({ location }) => location?.toString()));
  const files: Spot[] = [];
  for await (const found of walk({ path: root, location: root }, options))
    if (found.is === 'file' && !taken.has(found.location.toString())) files.push(found);
  const byName = groupBy(files, ({ path }) => caselessName(basename(path)));
  for (const cell of missing) {
    const ending = caselessName(posix.join('/', cell.replaceAll('\\', '/')));
    const found = byName
      .get(caselessName(basename(ending)))
      ?.filter(({ path }) => caselessName(path).endsWith(ending));
    if (found?.length)
      matches.set(
        cell,
        onlyOne(
          cell,
          root,
          found.map(({ location }) => location),
        ),
      );
  }
  return matches;
}

function onlyOne(cell: string, root: string, locations: (string | Buffer)[]): FileMatch {
  const [location] = locations;
  if (location && locations.length === 1) return { location };
  const names = locations.map((each) => relative(root, readableName(each))).sort();
  return {
    problem: { kind: 'ambiguous_file', value: cell, candidates: names.slice(0, MOST_NAMED).join(', ') },
  };
}

/** Under the folder first; then as an absolute path; then what follows the folder's own name. */
function spellingsOf(cell: string, folderName: string): Set<string> {
  const written = cell.startsWith('file://') ? percentDecoded(cell.slice('file://'.length)) : cell;
  const path = posix.normalize(
    written
      .replace(/^"(.*)"$/, '$1')
      .replaceAll('\\', '/')
      .replace(/^\/?[a-z]:\//i, '/'),
  );
  const parts = path.split('/');
  const afterFolder = parts.slice(parts.map(caselessName).indexOf(caselessName(folderName)) + 1).join('/');
  return new Set([`./${cell}`, `./${path}`, path, afterFolder]);
}

function caselessName(name: string): string {
  return name.trim().toLowerCase().normalize('NFC');
}

async function list(parent: RawPath): Promise<Listing> {
  const listing: Listing = new Map();
  const names = await readdir(Buffer.from(`${parent}/`, 'latin1'), 'latin1').catch((error: unknown) => {
    if (codeOf(error) === 'EIO') throw error;
    return [];
  });
  for (const name of names) {
    const key = caselessName(readableName(Buffer.from(name, 'latin1')));
    listing.set(key, [...(listing.get(key) ?? []), name]);
  }
  return listing;
}

function exists(path: string): Promise<boolean> {
  return stat(path).then(
    () => true,
    () => false,
  );
}

function rawOf(path: string): RawPath {
  return Buffer.from(path).toString('latin1');
}

function locationOf(raw: RawPath): string | Buffer {
  const bytes = Buffer.from(raw, 'latin1');
  return rawOf(bytes.toString()) === raw ? bytes.toString() : bytes;
}
