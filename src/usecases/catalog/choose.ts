import type { Failure } from '../../domain/failure.js';
import { parseReference } from '../../domain/reference.js';
import type { Saber, SaberId, SaberKind } from '../../domain/saber.js';
import type { SearchQuery } from '../../domain/search.js';
import { LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import { readsAtOnce, runBatch } from '../core/batch.js';
import { type Connection, reportProgress } from '../core/connection.js';
import { lookUp } from '../core/items.js';
import { catalogRecords, catalogStatus } from './catalog.js';
import { findSaber } from './find.js';
import { searchAll } from './search.js';
import { updateCatalog } from './update.js';

const FEW = 8;

/** Items by name, by search, or both. Neither means nothing, never everything. */
export interface Selection {
  refs?: string[];
  /** Narrows what a bare id may be. */
  kind?: SaberKind;
  queries?: SearchQuery[];
  /** Of the searches' matches, the ones to keep. */
  where?(item: Saber): boolean;
}

export interface Missing {
  ref: string;
  failure: Failure;
}

export interface Chosen {
  /** `items` and `missing` together, in the order asked. */
  all: (Saber | Missing)[];
  /** Each once. */
  items: Saber[];
  missing: Missing[];
  /** False when a listing kept shifting or came from the catalogue, so that a match may be missing. */
  isComplete: boolean;
}

/** Fixes the list that a batch will work on. A ref that names nothing fails alone, unless it is all that was asked. */
export async function chooseItems(
  connection: Connection,
  { refs = [], kind, queries = [], where }: Selection,
): Promise<Chosen> {
  refs.forEach(parseReference);
  const items = new Map<string, Saber | Missing>();
  const named = await runBatch<string, Saber | Missing>(connection, [...new Set(refs)], {
    step: 'choosing',
    work: (ref) => findSaber(connection, ref, kind),
    failed: refs.length + queries.length > 1 ? (ref, failure) => ({ ref, failure }) : undefined,
  });
  for (const each of named) items.set('failure' in each ? each.ref : each.smid, each);
  let isComplete = true;
  for (const query of queries) {
    const end = await searchAll(connection, query, (page) => {
      for (const item of page) if (where?.(item) ?? true) items.set(item.smid, item);
      reportProgress(connection, { step: 'choosing', done: items.size });
      return true;
    });
    isComplete &&= end.isComplete && end.source === 'live';
  }
  const all = [...items.values()];
  const missing = all.filter((each) => 'failure' in each);
  return { all, items: all.filter((each) => 'smid' in each), missing, isComplete };
}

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
    work: async (id) => ({ id, saber: await lookUp(connection, id) }),
    onResult: ({ id, saber }) => onItem(id, saber),
  });
}
