import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { survivable } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import { IndexSheet } from '../../files/index-sheet.js';
import { isJunk } from '../../files/junk.js';
import { chooseItems } from '../catalog/index.js';
import type { Connection } from '../core/connection.js';

/**
 * All in the folder that is not known to be public now. `ours` are the site's pages and files, and `listed` the items
 * that were just read. The index is named when it describes an item that is private or gone.
 */
export async function strangersIn(
  connection: Connection,
  folder: string,
  ours: Set<string>,
  listed: Saber[],
): Promise<string[]> {
  const index = await IndexSheet.open(folder);
  const rows = index.rows();
  const isPublic = new Map(listed.map(({ smid, is_public }) => [smid, is_public]));
  // The index says only what an item was when it was saved. One that cannot be read now counts as private.
  const refs = rows.flatMap(({ smid = '', ref }) => (isPublic.has(smid) ? [] : ref || smid || []));
  const { items } = await chooseItems(connection, { refs, mustBeLive: true }).catch((error: unknown) => {
    survivable(error);
    return { items: [] };
  });
  for (const { smid, is_public } of items) isPublic.set(smid, is_public);
  const open = rows.filter(({ smid = '' }) => isPublic.get(smid));
  const known = new Set([...ours, index.name, ...open.map(({ file }) => file)]);

  const strangers: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const { name } = entry;
    const holdsPages = entry.isDirectory() && /^site(-\d+)?$/.test(name);
    const paths = holdsPages ? (await readdir(join(folder, name))).map((each) => `${name}/${each}`) : [name];
    // What bbx left half downloaded is no junk here: it may be part of a private file.
    const isHarmless = name === '.bbx-lock' || (isJunk(name) && !name.startsWith('.bbx-'));
    for (const path of paths) if (!isHarmless && !known.has(path)) strangers.push(path);
  }
  return open.length < rows.length ? [...strangers, index.name] : strangers;
}
