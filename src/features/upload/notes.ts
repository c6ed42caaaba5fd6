/** A Markdown artigo brings the pictures that it shows, from inside the folder given and from nowhere else. */
import { basename, dirname, extname, join, relative } from 'node:path';
import type { ImportRequest } from '../../domain/import-request.js';
import { groupBy } from '../../domain/lists.js';
import type { Connection } from '../../engine/connection.js';
import { baseNameKey, type Marks } from '../../engine/gate/marks.js';
import { textOf } from '../../engine/gate/note.js';
import { isHidden } from '../../files/junk.js';
import { readableName } from '../../files/names.js';
import { relinked } from '../../files/note-links.js';
import { fileMatcher } from '../../files/sheet/match.js';
import { inspect, liesInside, realPathOf, type Spot } from '../../files/walk.js';
import type { KnownNote } from '../../store/stamp-cache.js';
import { isHiddenByRow, joinParts } from './companions.js';
import { givenType, isArtigoRow } from './describe.js';
import { type Entry, type FileOrigin, ignore, isSendable, type Sendable } from './entry.js';

/** A Markdown file that may be an artigo, and the folder that it was found in. */
export interface Note {
  entry: Entry;
  origin: FileOrigin;
  root: { path: string; location: string };
  isExcluded(path: string): boolean;
  folderTagsOf(path: string): string[] | undefined;
}

export interface DeadLink {
  path: string;
  target: string;
}

/** The entries, less the pictures that notes took. Those are now parts, each of every note that shows it. */
export async function attachPictures(
  connection: Connection,
  marks: Marks,
  entries: Entry[],
  notes: Note[],
  request: ImportRequest,
): Promise<{ entries: Entry[]; deadLinks: DeadLink[] }> {
  const finder = new PictureFinder(entries);
  const taken = new Set<Entry>();
  const deadLinks: DeadLink[] = [];

  for (const note of notes) {
    const { entry, origin } = note;
    const read = await marks.noteAt(origin);
    if (!read || !isSendable(entry) || givenType(entry, request) || !(read.hasFrontMatter || origin.isNamed))
      continue;

    const pictures = await findPictures(note, read, finder);
    for (const { target } of read.embeds.filter(({ isMidia }) => isMidia)) {
      const path = await (await import('./note-midias.js')).midiaPath(connection, target, request.locale);
      if (path) pictures.links.set(target, path);
      else pictures.missing.push(target);
    }
    for (const target of pictures.missing) deadLinks.push({ path: entry.path, target });
    // A sheet's row for a picture stays an item of its own, unless bbx wrote that row for this part, in a report.
    for (const each of pictures.listed)
      if (!each.row || each.row.result || isArtigoRow(each)) taken.add(each);
    if (entry.row && pictures.listed.some(isHiddenByRow)) entry.row.fields.is_public = false;

    if (pictures.parts.size > 0) joinParts([entry, ...pictures.parts.values()], 'note');
    const hasNewName = [...pictures.links].some(([target, name]) => target !== name);
    if (hasNewName || read.needsRewriting) entry.newLinks = pictures.links;
  }

  return { entries: entries.filter((entry) => !taken.has(entry)), deadLinks };
}

export async function relinkedNote(
  file: Pick<FileOrigin, 'location' | 'stamp'>,
  links: Map<string, string>,
): Promise<Buffer> {
  return Buffer.from(relinked((await textOf(file)).text, links));
}

interface Pictures {
  /** By path. */
  parts: Map<string, Sendable>;
  /** Each link's target, and the name that its picture is sent under. */
  links: Map<string, string>;
  /** The entries that the same files already had. */
  listed: Entry[];
  /** The targets that lead to no picture that may be sent. */
  missing: string[];
}

async function findPictures(note: Note, { embeds }: KnownNote, finder: PictureFinder): Promise<Pictures> {
  const pictures: Pictures = { parts: new Map(), links: new Map(), listed: [], missing: [] };
  for (const { target, alt } of embeds.filter(({ isMidia }) => !isMidia)) {
    const spot = await finder.find(note, target);
    const listed = spot ? finder.entriesAt(spot) : [];
    const found = spot && pictureAt(spot, note, listed);
    if (!found) {
      pictures.missing.push(target);
      continue;
    }
    const picture = pictures.parts.get(found.path) ?? found;
    const name = picture.part?.name ?? linkName(picture.path, [...pictures.links.values()]);
    picture.part ??= { key: '', by: 'note', caption: alt.trim() || undefined, name };
    pictures.parts.set(picture.path, picture);
    pictures.links.set(target, name);
    pictures.listed.push(...listed);
  }
  return pictures;
}

/** A new entry for the picture, if it may be sent. */
function pictureAt(spot: Spot, note: Note, listed: Entry[]): Sendable | undefined {
  const found = inspect(spot);
  const isLeftOut = note.isExcluded(spot.path) || listed.some(({ row }) => row?.isHidden);
  // A report may lie far above the folder that was given, so its notes take only the pictures that it lists.
  const isUnlisted = note.entry.row?.result !== undefined && listed.length === 0;
  if (found.is !== 'file' || isLeftOut || isUnlisted) return undefined;
  if (!liesInside(realPathOf(spot.location), [realPathOf(note.root.location)])) {
    // As a midia of its own it would be public, whatever the note says.
    for (const entry of listed) if (!entry.row) ignore(entry, { is: 'odd', oddity: 'outside' });
    return undefined;
  }
  const { location, size, stamp } = found;
  return {
    path: spot.path,
    result: 'planned',
    origin: { location, size, stamp, isNamed: false },
    folderTags: note.folderTagsOf(spot.path),
  };
}

/** A name that no server changes and that a link needs no escapes for. */
function linkName(path: string, taken: string[]): string {
  const plain = (text: string): string =>
    text
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .replace(/[^\w.]+/g, '-');
  const extension = extname(path);
  const stem =
    plain(basename(path, extension))
      .replace(/^[-.]+|-$/g, '')
      .slice(0, 100) || 'file';
  let name = stem + extension;
  for (let number = 2; taken.some((each) => each.toLowerCase() === name.toLowerCase()); number++)
    name = `${stem}-${number}${extension}`;
  return name;
}

class PictureFinder {
  readonly #byName: Map<string, Entry[]>;
  readonly #matchers = new Map<string, ReturnType<typeof fileMatcher>>();

  constructor(entries: Entry[]) {
    this.#byName = groupBy(entries, ({ path }) => baseNameKey(path));
  }

  /** Beside the note, then from the top of the folder, then anywhere in it by name, as Obsidian does. */
  async find({ origin, root }: Note, target: string): Promise<Spot | undefined> {
    const match = this.#matchers.get(root.location) ?? fileMatcher(root.location);
    this.#matchers.set(root.location, match);
    const path = target.replaceAll('\\', '/');
    const beside = relative(root.location, dirname(readableName(origin.location)));
    const sameName = path.includes('/') ? [] : (this.#byName.get(baseNameKey(path)) ?? []);
    const candidates = [
      ...(path.startsWith('/') ? [] : [join(beside, path)]),
      join('.', path),
      // Where Hugo and Zola keep what a site links to from its top.
      ...(path.startsWith('/') ? [join('static', path)] : []),
      ...sameName.map((entry) => relative(root.path, entry.path)),
    ];
    for (const candidate of candidates) {
      if (candidate.split('/').some((part) => part === '..' || isHidden(part))) continue;
      const { location } = await match(candidate);
      if (location)
        return { path: join(root.path, relative(root.location, readableName(location))), location };
    }
    return undefined;
  }

  entriesAt({ path }: Spot): Entry[] {
    return (this.#byName.get(baseNameKey(path)) ?? []).filter((entry) => relative(entry.path, path) === '');
  }
}
