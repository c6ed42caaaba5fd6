import { type Dirent, existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { recoverable } from '../../../domain/failure.js';
import type { Saber } from '../../../domain/saber.js';
import type { Connection } from '../../../engine/connection.js';
import { IndexSheet } from '../../../files/index-sheet.js';
import { isJunk } from '../../../files/junk.js';
import { chooseItems } from '../../search/select.js';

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
  const { items } = await chooseItems(connection, { refs, mustBeLive: true }).catch((error: unknown) => {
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
