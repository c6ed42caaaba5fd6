/** What a bag remembers. The runs are not stored: they are read from the times in the records. */
import { Failure } from '../../domain/failure.js';
import { parseReference } from '../../domain/reference.js';
import type { Saber } from '../../domain/saber.js';
import { compareVersions, type FieldChange } from '../../domain/versions.js';
import { Bag } from './bag.js';
import { bagIdOf, type BagItem, RECORD } from './bag-format.js';
import { versionsOf } from './versions.js';

export interface Run {
  at: string;
  added: number;
  changed: number;
  deleted: number;
}

export interface ItemEvent {
  at: string;
  kind: 'added' | 'edited' | 'deleted';
  /** What differs from the version before. */
  fields: FieldChange[];
}

/** The runs that changed an item, newest first. */
export async function listRuns(folder: string, signal?: AbortSignal): Promise<Run[]> {
  const bag = await Bag.open(folder, signal);
  const runs = new Map<string, Run>();
  for await (const { bagItem } of bag.items(signal)) {
    for (const { at, kind } of bagItem ? eventsOf(bagItem) : []) {
      const run = runs.get(at) ?? { at, added: 0, changed: 0, deleted: 0 };
      run[kind === 'edited' ? 'changed' : kind]++;
      runs.set(at, run);
    }
  }
  return [...runs.values()].sort((one, other) => Date.parse(other.at) - Date.parse(one.at));
}

/** One item's versions, newest first. */
export async function listVersions(
  folder: string,
  ref: string,
  signal?: AbortSignal,
): Promise<{ item: Saber; events: ItemEvent[] }> {
  const { id } = parseReference(ref);
  const bag = await Bag.open(folder, signal);
  const own = bag.folders.get(bagIdOf({ smid: id }));
  let found = own ? bag.itemAt(own) : undefined;
  if (own && !found) throw new Failure('backup_damaged', { path: `${own}/${RECORD}` });
  for await (const { bagItem } of found ? [] : bag.items(signal))
    if (bagItem && namesOf(bagItem).includes(id)) found = bagItem;
  if (!found) throw new Failure('not_in_backup', { ref });
  return { item: found.item, events: eventsOf(found).reverse() };
}

/** Its smid, and every slug that it has had. */
export function namesOf(bagItem: BagItem): string[] {
  return [bagItem.item.smid, ...versionsOf(bagItem).map(({ item }) => item.slug)];
}

function eventsOf(bagItem: BagItem): ItemEvent[] {
  return versionsOf(bagItem).flatMap(({ item, seenAt, lostAt }, index, all): ItemEvent[] => {
    const before = all[index - 1];
    const kind = before && !before.lostAt ? 'edited' : 'added';
    const seen = { at: seenAt, kind, fields: before ? compareVersions(before.item, item) : [] } as const;
    return lostAt ? [seen, { at: lostAt, kind: 'deleted', fields: [] }] : [seen];
  });
}
