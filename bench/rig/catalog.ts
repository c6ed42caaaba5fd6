import assert from 'node:assert/strict';
import { decodeSaber } from '../../src/sdk/decode.js';
import { CatalogWriter, storedHeader } from '../../src/store/catalog-file.js';
import { lineOf } from '../../src/store/catalog-row.js';
import { foldersFrom, mucuaFolders } from '../../src/store/folders.js';
import { madeUpMidia } from './archive.js';
import { asMember } from './mucua.js';
import { loggedInUser, type User } from './programs.js';
import type { Rig } from './rig.js';

/** The copy is filled through bbx's own writer: the practice mucua would take minutes to list so many. */
export async function userWithCatalog(rig: Rig, server: string, items: number): Promise<User> {
  const bbx = await loggedInUser(rig, server);
  await rig.run(bbx('catalog', 'update'));
  const folders = mucuaFolders(foldersFrom(bbx().env ?? {}), server);
  const header = storedHeader(folders, 'midia');
  const [model] = (await asMember(server, (client) => client.saberes.find({ kind: 'midia' }))).items;
  assert.ok(header && model);

  const place = { galaxia_smid: model.galaxia_smid, mucua_smid: model.mucua_smid };
  const writer = new CatalogWriter(folders, 'midia');
  for (let index = 0; index < items; index++) {
    const item = decodeSaber('midia', madeUpMidia(index, place));
    if (item) writer.add(lineOf(item));
  }
  writer.commit(header);
  writer.close();
  return bbx;
}
