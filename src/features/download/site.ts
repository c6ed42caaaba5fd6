import { type Dirent, existsSync } from 'node:fs';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { onFailure, recoverable } from '../../domain/failure.js';
import { DEFAULT_LOCALE } from '../../domain/locale.js';
import {
  type ArtigoText,
  type ContentItem,
  MAX_TEXT_BYTES,
  type Saber,
  textFileOf,
} from '../../domain/saber.js';
import { type Connection, reportProgress, signalOf } from '../../engine/connection.js';
import { directoryWithNames } from '../../engine/places.js';
import { webPageOf } from '../../engine/web-page.js';
import { IndexSheet } from '../../files/index-sheet.js';
import { isJunk } from '../../files/junk.js';
import { readSmallFile } from '../../files/small-file.js';
import { decodeText } from '../../files/text.js';
import { replaceFile } from '../../files/whole-file.js';
import { PRIVATE_FILE } from '../../store/json-file.js';
import { withFolderLock } from '../../store/lock.js';
import { lookUpMany } from '../search/look-up.js';
import { removeLeftovers } from './site-leftovers.js';
import { indexName, pagesFolderName, pageStateOf, possiblePages, sealed } from './site-pages.js';
import { addThumbnails, type Shrink } from './site-thumbnails.js';

export interface SiteFile {
  /** In the download's folder. */
  saved: string;
  /** On the mucua, which is what an artigo's text refers to. */
  name: string;
  caption: string | null;
  size: number;
  /** A small picture of it, among the pages. */
  thumbnail?: string;
}

export interface SiteItem {
  item: Saber;
  /** Without an artigo's text. */
  files: SiteFile[];
  /** How many of its files are not in the folder. */
  missing: number;
  /** Its page on the mucua. The paths in an artigo's text start from there. */
  address: string;
  /** Read when its page is made, so that a large blog is never in memory at once. */
  readText?(): Promise<ArtigoText | undefined>;
}

export interface Site {
  /** The names of the galaxias that the items belong to. */
  galaxias: string[];
  items: SiteItem[];
  /** The first page, which is beside the files. */
  index: string;
  /** The folder of the other pages. */
  pages: string;
}

export interface SitePage {
  /** `index`, or a name inside `pages`. */
  path: string;
  html: string;
}

/** A front end passes this in, since a feature has no translated texts. */
export type RenderSite = (site: Site) => AsyncIterable<SitePage>;

export interface SiteRequest {
  /** An absolute path. */
  folder: string;
  items: Iterable<Saber>;
  saved: Iterable<{ item: Saber; file: ContentItem; name: string }>;
  withPrivate?: boolean;
  /** The private items that were left out, whose files an earlier download may have saved. */
  hidden?: Iterable<Saber>;
}

export interface SiteOutcome {
  /** The first page's absolute path. */
  index: string;
  pages: number;
  /** Other files in the folder that may be private. No page links to them, but they would be copied with the site. */
  strangers: string[];
  /** Files of an earlier site, whose items are no longer public. */
  removed: string[];
  /** Public files of earlier downloads, which this site does not show. */
  unshown: string[];
  /** Pages that somebody has changed, which are left as they are. */
  edited: string[];
}

/** Writes the pages of these items, and removes those of an earlier site. It never replaces a file that is not its own. */
export async function writeSite(
  connection: Connection,
  request: SiteRequest,
  render: RenderSite,
  shrink: Shrink,
): Promise<SiteOutcome> {
  const { folder, withPrivate, saved } = request;
  const shown = [...request.items].filter((item) => withPrivate || item.is_public);
  const listed = await directoryWithNames(
    connection,
    ...new Map(shown.map((i) => [i.galaxia_smid, i])).values(),
  );
  const smids = new Set(shown.map(({ galaxia_smid }) => galaxia_smid));
  const galaxias = listed.galaxias
    .filter(({ smid, is_public }) => smids.has(smid) && (withPrivate || is_public !== false))
    .map(({ name }) => name);

  await mkdir(folder, { recursive: true });
  const downloaded = new Set(
    [...saved].flatMap(({ item, name }) => (withPrivate || item.is_public ? name : [])),
  );
  const index = await indexName(folder, downloaded);
  const pages = await pagesFolderName(folder);
  await mkdir(join(folder, pages), { recursive: true });

  const items = await itemsOf(request, shown, (item) =>
    webPageOf(item, listed, connection.site, DEFAULT_LOCALE),
  );
  const thumbnails = await addThumbnails(connection, { folder, pages }, items, shrink);
  const written = new Set(thumbnails);
  const edited: string[] = [];
  for await (const { path, html } of render({ galaxias, items, index, pages })) {
    signalOf(connection)?.throwIfAborted();
    reportProgress(connection, { step: 'saving', done: written.size, name: path });
    written.add(path);
    if (['absent', 'ours'].includes(await pageStateOf(join(folder, path))))
      replaceFile(join(folder, path), sealed(html), {
        fsync: false,
        mode: withPrivate ? PRIVATE_FILE : undefined,
      });
    else edited.push(path);
  }

  for (const path of await possiblePages(folder)) {
    const state =
      written.has(path) || downloaded.has(path) ? undefined : await pageStateOf(join(folder, path));
    if (state === 'ours') await rm(join(folder, path));
  }
  // An edited page may still show an item that has been hidden since.
  const ours = new Set([...written, ...downloaded].filter((path) => !edited.includes(path)));
  const read = [...request.items, ...(request.hidden ?? [])];
  const outcome = { index: join(folder, index), pages: written.size - thumbnails.length, edited };
  if (withPrivate) return { ...outcome, strangers: [], unshown: [], removed: [] };
  const now = await itemsInIndex(connection, folder, read);
  const removed = await withFolderLock(folder, () => removeLeftovers(connection, folder, now, ours));
  return { ...outcome, removed, ...(await findOtherFiles(folder, ours, now)) };
}

async function itemsOf(
  { folder, saved }: SiteRequest,
  shown: Saber[],
  addressOf: (item: Saber) => string,
): Promise<SiteItem[]> {
  const fileKeyOf = (item: Saber, file: ContentItem): string =>
    JSON.stringify([item.smid, file.name, file.hash_sum]);
  const names = new Map(Array.from(saved, ({ item, file, name }) => [fileKeyOf(item, file), name]));
  const items: SiteItem[] = [];
  for (const item of shown) {
    const each: SiteItem = { item, files: [], missing: 0, address: addressOf(item) };
    const text = item.kind === 'artigo' ? textFileOf(item) : undefined;
    for (const file of item.content) {
      const name = names.get(fileKeyOf(item, file));
      const size = name && (await stat(join(folder, name)).catch(() => undefined))?.size;
      if (!name || typeof size !== 'number') each.missing++;
      else if (file === text && size <= MAX_TEXT_BYTES) each.readText = textReader(join(folder, name));
      else each.files.push({ saved: name, name: file.name ?? name, caption: file.caption, size });
    }
    items.push(each);
  }
  return items;
}

function textReader(path: string): SiteItem['readText'] {
  const format = /\.html?$/i.test(path) ? 'html' : 'markdown';
  return () =>
    readSmallFile(path, MAX_TEXT_BYTES).then(
      async (bytes) => ({ text: await decodeText(bytes), format }),
      onFailure(['file_missing', 'file_unreadable'], undefined),
    );
}

/** Trash folders and thumbnail caches may still have copies of files that were removed. */
const TRASH_OR_THUMBNAILS = /^[.$#]?(trash|recycle|(eh)?thumb)/i;

/** By smid, as they are now: the index says only what an item was when it was saved. `listed` were just read. */
async function itemsInIndex(
  connection: Connection,
  folder: string,
  listed: Saber[],
): Promise<Map<string, Saber>> {
  const rows = (await IndexSheet.open(folder)).rows();
  const now = new Map(listed.map((item) => [item.smid, item]));
  const refs = rows.flatMap(({ smid = '', ref }) => (now.has(smid) ? [] : ref || smid || []));
  const { items } = await lookUpMany(connection, refs).catch((error: unknown) => {
    recoverable(error);
    return { items: [] };
  });
  for (const item of items) now.set(item.smid, item);
  return now;
}

/**
 * The `strangers` are all in the folder that is not known to be public now. `ours` are the site's pages and files.
 * An item that could not be read counts as private. The index is named when it describes one that is private or gone.
 */
async function findOtherFiles(
  folder: string,
  ours: Set<string>,
  now: Map<string, Saber>,
): Promise<{ strangers: string[]; unshown: string[] }> {
  const index = await IndexSheet.open(folder);
  const rows = index.rows();
  const publicRows = rows.filter(({ smid = '' }) => now.get(smid)?.is_public);
  // A file may have been taken out of a public item just because it must not be shown.
  const attached = publicRows.filter(({ smid = '', file, stored_name }) =>
    now.get(smid)?.content.some(({ name }) => name === null || name === (stored_name || file)),
  );
  const known = new Set([...ours, index.name, ...attached.map(({ file }) => file)]);

  const strangers: string[] = [];
  for (const each of await readdir(folder, { withFileTypes: true })) {
    const { name } = each;
    const isPagesFolder = each.isDirectory() && /^site(-\d+)?$/.test(name);
    const paths = isPagesFolder
      ? (await readdir(join(folder, name))).map((each) => `${name}/${each}`)
      : [name];
    if (!(await isHarmless(folder, each))) strangers.push(...paths.filter((path) => !known.has(path)));
  }
  if (publicRows.length < rows.length) strangers.push(index.name);
  const unshown = attached.flatMap(({ file }) =>
    file && !ours.has(file) && existsSync(join(folder, file)) ? file : [],
  );
  return { strangers, unshown };
}

async function isHarmless(folder: string, each: Dirent): Promise<boolean> {
  const { name } = each;
  // What bbx left half downloaded is no junk here: it may be part of a private file.
  if (name.startsWith('.bbx-')) return name === '.bbx-lock';
  if (!isJunk(name) || !TRASH_OR_THUMBNAILS.test(name)) return isJunk(name);
  if (!each.isDirectory()) return false;
  // A system makes a trash folder on every USB stick, and it may be unreadable.
  const inside = await readdir(join(folder, name), { recursive: true, withFileTypes: true }).catch(() => []);
  return inside.every((each) => each.isDirectory() || isJunk(each.name));
}
