import type { Saber, SaberId, SaberKind } from '../../domain/saber.js';
import { LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import type { Connection } from '../core/connection.js';
import { lookUp } from '../core/lookup.js';
import { catalogRecords, catalogStatus } from './catalog.js';
import { updateCatalog } from './update.js';

const LOOKUPS_AT_ONCE = 4;
const FEW = 8;

export interface Look {
  ids: SaberId[];
  /** Gets each item as the mucua has it now, or `undefined` when it says that the item is gone. */
  onItem(id: SaberId, saber: Saber | undefined): void;
  /** For items newer than the catalogue: whether a record is surely up to date. It spares a whole listing. */
  isCurrent?(saber: Saber): boolean;
}

/** Asks about many items: by the listing when that takes fewer requests than asking one by one. */
export async function lookAtAll(connection: Connection, { ids, onItem, isCurrent }: Look): Promise<void> {
  const unseen = new Map(ids.map((id) => [id.smid, id]));
  for (const kind of ['midia', 'artigo'] satisfies SaberKind[]) {
    const count = ids.filter((id) => id.kind === kind).length;
    if (count <= FEW) continue;
    const pages = ((await catalogStatus(connection))[kind]?.count ?? 0) / LISTING_PAGE_SIZE;
    if (!isCurrent && count < pages) continue;
    const { isComplete } = await updateCatalog(connection, { kinds: [kind], full: !isCurrent });
    if (!isComplete) continue;
    for await (const saber of catalogRecords(connection, kind)) {
      const id = unseen.get(saber.smid);
      if (!id || isCurrent?.(saber) === false) continue;
      unseen.delete(id.smid);
      onItem(id, saber);
    }
  }
  const rest = [...unseen.values()];
  for (let start = 0; start < rest.length; start += LOOKUPS_AT_ONCE) {
    const batch = rest.slice(start, start + LOOKUPS_AT_ONCE);
    const sabers = await Promise.all(batch.map((id) => lookUp(connection, id)));
    batch.forEach((id, index) => onItem(id, sabers[index]));
  }
}
