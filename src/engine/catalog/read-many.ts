import type { Saber, SaberId } from '../../domain/saber.js';
import { LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import { readsAtOnce, runBatch } from '../batch.js';
import type { Connection } from '../connection.js';
import { readIfExists } from '../items.js';
import { catalogRecords, catalogStatus, SABER_KINDS } from './catalog.js';
import { updateCatalog } from './update.js';

const FEW = 8;

export interface ManyReads {
  ids: SaberId[];
  /** Gets each item as the mucua has it now, or `undefined` when it says that the item is gone. */
  onItem(id: SaberId, saber: Saber | undefined): void;
  /** For items newer than the catalogue: whether a record is surely up to date. It avoids a full listing. */
  isCurrent?(saber: Saber): boolean;
}

/** Asks about many items: by the listing when that takes fewer requests than asking one by one. */
export async function readMany(connection: Connection, { ids, onItem, isCurrent }: ManyReads): Promise<void> {
  const unseen = new Map(ids.map((id) => [id.smid, id]));
  for (const kind of SABER_KINDS) {
    const count = ids.filter((id) => id.kind === kind).length;
    if (count <= FEW) continue;
    const pages = (catalogStatus(connection)[kind]?.count ?? 0) / LISTING_PAGE_SIZE;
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
  await runBatch(connection, [...unseen.values()], {
    step: 'checking',
    parallel: readsAtOnce(connection),
    work: async (id) => ({ id, saber: await readIfExists(connection, id) }),
    onResult: ({ id, saber }) => onItem(id, saber),
  });
}
