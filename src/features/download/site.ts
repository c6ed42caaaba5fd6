import { type Dirent, existsSync } from 'node:fs';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { onFailure, recoverable } from '../../domain/failure.js';
import {
  type ArtigoText,
  type ContentItem,
  MAX_TEXT_BYTES,
  type Saber,
  textFileOf,
} from '../../domain/saber.js';
import { type Connection, reportProgress, signalOf } from '../../engine/connection.js';
import { directoryWithNames } from '../../engine/places.js';
import { IndexSheet } from '../../files/index-sheet.js';
import { isJunk } from '../../files/junk.js';
import { readSmallFile } from '../../files/small-file.js';
import { decodeText } from '../../files/text.js';
import { selectItems } from '../search/select.js';
import { indexName, pagesFolderName, possiblePages, sealed, stateOf } from './site-pages.js';

export interface SiteFile {
  /** In the download's folder. */
  saved: string;
  /** On the mucua, which is what an artigo's text refers to. */
  name: string;
  caption: string | null;
  size: number;
}

export interface SiteItem {
  item: Saber;
  /** Without an artigo's text. */
  files: SiteFile[];
  /** How many of its files are not in the folder. */
  missing: number;
  /** Read when its page is made, so that a large blog is never in memory at once. */
  readText?(): Promise<ArtigoText | undefined>;
}

export interface Site {
  /** The names of the galaxias that the items belong to. */
  galaxias: string[];
  items: SiteItem[];
  /** The first page, which lies beside the files. */
  index: string;
  /** The folder of the other pages. */
  pages: string;
}

export interface SitePage {
  /** `index`, or a name inside `pages`. */
  path: string;
  html: string;
}

/** A front end hands this in, since a use case knows no words. */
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
  /** What lies in the folder and may be private. No page links to it, but it would travel with them. */
  strangers: string[];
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

  const written = new Set<string>();
  const edited: string[] = [];
  for await (const { path, html } of render({
    galaxias,
    items: await itemsOf(request, shown),
    index,
    pages,
  })) {
    signalOf(connection)?.throwIfAborted();
    reportProgress(connection, { step: 'saving', done: written.size, name: path });
    written.add(path);
    if (['absent', 'ours'].includes(await stateOf(join(folder, path))))
      await writeFileAtomic(join(folder, path), sealed(html), { fsync: false });
    else edited.push(path);
  }

  for (const path of await possiblePages(folder)) {
    const state = written.has(path) || downloaded.has(path) ? undefined : await stateOf(join(folder, path));
    if (state === 'ours') await rm(join(folder, path));
  }
  // An edited page may still show an item that has been hidden since.
  const ours = new Set([...written, ...downloaded].filter((path) => !edited.includes(path)));
  const read = [...request.items, ...(request.hidden ?? [])];
  const others = withPrivate
    ? { strangers: [], unshown: [] }
    : await othersIn(connection, folder, ours, read);
  return { index: join(folder, index), pages: written.size, edited, ...others };
}

async function itemsOf({ folder, saved }: SiteRequest, shown: Saber[]): Promise<SiteItem[]> {
  const keyOf = (item: Saber, file: ContentItem): string =>
    JSON.stringify([item.smid, file.name, file.hash_sum]);
  const names = new Map(Array.from(saved, ({ item, file, name }) => [keyOf(item, file), name]));
  const items: SiteItem[] = [];
  for (const item of shown) {
    const entry: SiteItem = { item, files: [], missing: 0 };
    const text = item.kind === 'artigo' ? textFileOf(item) : undefined;
    for (const file of item.content) {
      const name = names.get(keyOf(item, file));
      const size = name && (await stat(join(folder, name)).catch(() => undefined))?.size;
      if (!name || typeof size !== 'number') entry.missing++;
      else if (file === text && size <= MAX_TEXT_BYTES) entry.readText = textReader(join(folder, name));
      else entry.files.push({ saved: name, name: file.name ?? name, caption: file.caption, size });
    }
    items.push(entry);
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

/** Bins and caches of thumbnails, which outlast the files that were removed from the folder. */
const HOLDS_COPIES = /^[.$#]?(trash|recycle|(eh)?thumb)/i;

/**
 * The `strangers` are all in the folder that is not known to be public now. `ours` are the site's pages and files, and `listed` the items
 * that were just read. The index is named when it describes an item that is private or gone.
 */
export async function othersIn(
  connection: Connection,
  folder: string,
  ours: Set<string>,
  listed: Saber[],
): Promise<{ strangers: string[]; unshown: string[] }> {
  const index = await IndexSheet.open(folder);
  const rows = index.rows();
  const now = new Map(listed.map((item) => [item.smid, item]));
  // The index says only what an item was when it was saved. One that cannot be read now counts as private.
  const refs = rows.flatMap(({ smid = '', ref }) => (now.has(smid) ? [] : ref || smid || []));
  const { items } = await selectItems(connection, { refs, mustBeLive: true }).catch((error: unknown) => {
    recoverable(error);
    return { items: [] };
  });
  for (const item of items) now.set(item.smid, item);
  const open = rows.filter(({ smid = '' }) => now.get(smid)?.is_public);
  // A file may have been taken out of a public item just because it must not be shown.
  const attached = open.filter(({ smid = '', file, stored_name }) =>
    now.get(smid)?.content.some(({ name }) => name === null || name === (stored_name || file)),
  );
  const known = new Set([...ours, index.name, ...attached.map(({ file }) => file)]);

  const strangers: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const { name } = entry;
    const holdsPages = entry.isDirectory() && /^site(-\d+)?$/.test(name);
    const paths = holdsPages ? (await readdir(join(folder, name))).map((each) => `${name}/${each}`) : [name];
    if (!(await isHarmless(folder, entry))) strangers.push(...paths.filter((path) => !known.has(path)));
  }
  if (open.length < rows.length) strangers.push(index.name);
  const unshown = attached.flatMap(({ file }) =>
    file && !ours.has(file) && existsSync(join(folder, file)) ? file : [],
  );
  return { strangers, unshown };
}

async function isHarmless(folder: string, entry: Dirent): Promise<boolean> {
  const { name } = entry;
  // What bbx left half downloaded is no junk here: it may be part of a private file.
  if (name.startsWith('.bbx-')) return name === '.bbx-lock';
  if (!isJunk(name) || !HOLDS_COPIES.test(name)) return isJunk(name);
  if (!entry.isDirectory()) return false;
  // A system makes its bin on every stick, and may let nobody read it.
  const inside = await readdir(join(folder, name), { recursive: true, withFileTypes: true }).catch(() => []);
  return inside.every((each) => each.isDirectory() || isJunk(each.name));
}
