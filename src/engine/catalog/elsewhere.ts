/** What the other profiles' catalogues know of the items that a sync has just brought. */
import type { Saber, SaberKind } from '../../domain/saber.js';
import { isOlder, withoutChanges } from '../../domain/versions.js';
import { storedHeader } from '../../store/catalog-file.js';
import type { MucuaFolders } from '../../store/folders.js';
import { changesIn, readings } from '../../store/seen-changes.js';
import type { Connection } from '../connection.js';
import { Catalog, memberOf, unlessDamaged } from './catalog.js';
import { foldersOfOthers } from './own-work.js';

/** By smid: each item as it was before others edited it. */
export async function knownElsewhere(
  connection: Connection,
  kind: SaberKind,
  smids: Pick<Set<string>, 'has'>,
): Promise<Map<string, Saber>> {
  const known = new Map<string, Saber>();
  for (const folders of await foldersOfOthers(connection)) {
    // A member may have another name there. A visitor gets only what was public.
    const member = memberOf(connection) && (storedHeader(folders, kind)?.member ?? null);
    for (const [smid, item] of unlessDamaged(() => itemsIn(folders, kind, member, smids)) ?? [])
      if (!known.has(smid) || isOlder(item, known.get(smid) ?? item)) known.set(smid, item);
  }
  return known;
}

function itemsIn(
  folders: MucuaFolders,
  kind: SaberKind,
  member: string | null,
  smids: Pick<Set<string>, 'has'>,
): Map<string, Saber> {
  const items = new Map<string, Saber>();
  const catalog = Catalog.open(folders, kind, member);
  try {
    for (const item of catalog?.itemsAmong(smids) ?? []) items.set(item.smid, item);
  } finally {
    catalog?.close();
  }
  for (const reading of items.size > 0 ? readings(folders) : [])
    for (const { kind, item, fields } of reading.member === member ? changesIn(reading) : []) {
      const edited = kind === 'edited' && items.get(item.smid);
      if (edited) items.set(item.smid, withoutChanges(edited, fields));
    }
  return items;
}
