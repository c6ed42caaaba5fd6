import assert from 'node:assert/strict';
import type { Saber } from '../../src/domain/saber.js';
import { type BagItem, newFolderFor, RECORD, recordText } from '../../src/features/backup/bag-format.js';
import { NO_NETWORK } from '../../src/features/backup/bag-network.js';
import { withBagWriter } from '../../src/features/backup/bag-writer.js';

export const RUNS = 365;
const DAY_MS = 86_400_000;

/** Gives a bag a year of nightly runs, with bbx's own writer. Really running them on 50,000 items would take hours. */
export function addHistory(bag: string, aNight: { edits: number; deletions: number }): Promise<void> {
  const start = Date.now() - (RUNS + 1) * DAY_MS;
  const timeOf = (run: number): string => new Date(start + run * DAY_MS).toISOString();
  const withFields = (item: Saber, fields: object): Saber => ({
    ...item,
    ...fields,
    raw: { ...item.raw, ...fields },
  });

  return withBagWriter(bag, async (writer) => {
    await writer.bag.load();
    const put = (folder: string, bagItem: BagItem): void =>
      writer.putText(`${folder}/${RECORD}`, [recordText(bagItem)]);
    const folders = [...writer.bag.folders.values()];
    for (const [index, folder] of folders.entries()) {
      const bagItem = writer.bag.itemAt(folder);
      assert(bagItem);
      let seenAt = timeOf(0);
      for (let edit = index; edit < RUNS * aNight.edits; edit += folders.length) {
        const item = withFields(bagItem.item, { description: `${bagItem.item.description} ${edit}` });
        bagItem.earlier.push({ item, seenAt, files: bagItem.files });
        seenAt = timeOf(1 + Math.floor(edit / aNight.edits));
      }
      put(folder, { ...bagItem, seenAt });
      for (let gone = index; gone < RUNS * aNight.deletions; gone += folders.length) {
        const item = withFields(bagItem.item, { smid: `gone${gone}`, content: [] });
        const lostAt = timeOf(1 + Math.floor(gone / aNight.deletions));
        put(newFolderFor(item, NO_NETWORK), {
          item,
          seenAt: timeOf(0),
          lostAt,
          files: [],
          former: [],
          earlier: [],
        });
      }
    }
    await writer.commit('');
    writer.emptyWorkFolder(() => false);
  });
}
