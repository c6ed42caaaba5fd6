import { readdir, stat } from 'node:fs/promises';
import { basename, join, posix, relative, resolve } from 'node:path';
import { codeOf } from '../../domain/failure.js';
import { percentDecoded } from '../../domain/text.js';
import { readableName } from '../names.js';
import type { SheetProblem } from './sheet.js';

/** `location` is absolute, and a Buffer only where the name on disk is not UTF-8. */
export type FileMatch =
  { location: string | Buffer; problem?: undefined } | { location?: undefined; problem: SheetProblem };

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
        (parent, at) => inside[at]?.get(looseName(name))?.map((entry) => `${parent}/${entry}`) ?? [],
      );
    }
    // Outside the folder, only a name that is not UTF-8 on disk may differ from the cell.
    if (isOutside) return found.filter((raw) => readableName(Buffer.from(raw, 'latin1')) === exact);
    return found.includes(rawOf(exact)) ? [rawOf(exact)] : found;
  }

  return async (cell) => {
    for (const path of spellingsOf(cell, basename(root))) {
      const [only, ...others] = (await candidates(path)).map(locationOf);
      if (!only) continue;
      if (others.length === 0) return { location: only };
      const names = [only, ...others].map((each) => relative(root, readableName(each)));
      return { problem: { kind: 'ambiguous_file', value: cell, candidates: names.sort().join(', ') } };
    }
    return { problem: { kind: 'missing_file', value: cell } };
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
  const afterFolder = parts.slice(parts.map(looseName).indexOf(looseName(folderName)) + 1).join('/');
  return new Set([`./${cell}`, `./${path}`, path, afterFolder]);
}

function looseName(name: string): string {
  return name.trim().toLowerCase().normalize('NFC');
}

async function list(parent: RawPath): Promise<Listing> {
  const listing: Listing = new Map();
  const names = await readdir(Buffer.from(`${parent}/`, 'latin1'), 'latin1').catch((error: unknown) => {
    if (codeOf(error) === 'EIO') throw error;
    return [];
  });
  for (const name of names) {
    const key = looseName(readableName(Buffer.from(name, 'latin1')));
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
