import { mkdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { onFailure } from '../../../domain/failure.js';
import { type ContentItem, MAX_TEXT_BYTES, type Saber, textFileOf } from '../../../domain/saber.js';
import { type Connection, reportProgress, signalOf } from '../../../engine/connection.js';
import { directoryWithNames } from '../../../engine/places.js';
import { readSmallFile } from '../../../files/small-file.js';
import { decodeText } from '../../../files/text.js';
import { indexName, pagesFolderName, possiblePages, sealed, stateOf } from './own-pages.js';
import type { RenderSite, SiteItem } from './site.js';
import { othersIn } from './strangers.js';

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
      (bytes) => ({ text: decodeText(bytes), format }),
      onFailure(['file_missing', 'file_unreadable'], undefined),
    );
}
