/** A site's folder is given away, so the files that bbx put there for it leave when their items stop being public. */
import { realpath } from 'node:fs/promises';
import type { Saber } from '../../domain/saber.js';
import type { Connection } from '../../engine/connection.js';
import { bytesKeyOf } from '../../engine/gate/holders.js';
import { IndexSheet, printOf } from '../../files/index-sheet.js';
import { downloadRecord, indexRecord } from '../../store/small-files.js';
import { withdrawnSums } from '../../store/withdrawn.js';
import { downloadFilesOf, DownloadFolder } from './folder.js';

/**
 * A file goes only if it was withdrawn, or the mucua still has it: any other may be the last copy. Resolves to their names.
 * `now` has the items that could be read, by smid, and `shown` the files of the site.
 */
export async function removeLeftovers(
  { folders }: Connection,
  named: string,
  now: Map<string, Saber>,
  shown: Set<string>,
): Promise<string[]> {
  const path = await realpath(named);
  const folder = await DownloadFolder.open(path, downloadRecord(folders, path));
  const sums = new Set(withdrawnSums(folders));
  const removed: string[] = [];
  const withdrawn = new Set<string>();
  for (const { key, name, smid = '', hash_sum = '', isErased } of await folder.writtenForSite()) {
    const item = now.get(smid);
    if (shown.has(name) || item?.is_public) continue;
    if (isErased || sums.has(bytesKeyOf(hash_sum))) withdrawn.add(name);
    else if (!item?.is_local || !downloadFilesOf(item).some((file) => file.key === key)) continue;
    await folder.removeSaved(key, name);
    removed.push(name);
  }
  if (removed.length === 0) return [];
  folder.writeRecord();

  const record = indexRecord(folders, path);
  const prints = new Map(record.read()?.prints?.map((row) => [row[0], row]));
  const gone = new Set(removed);
  // A row that somebody has typed in stays, unless it is about somebody withdrawn.
  const index = await IndexSheet.open(path);
  index.removeRows(
    ({ file = '', ...row }, hasOwnCells) =>
      withdrawn.has(file) ||
      (gone.has(file) && !hasOwnCells && prints.get(file)?.[1] === printOf({ file, ...row })),
  );
  record.write({ prints: [...prints.values()].filter(([name]) => !gone.has(name)) });
  return removed;
}
