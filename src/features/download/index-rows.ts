import type { Locale } from '../../domain/locale.js';
import type { Connection } from '../../engine/connection.js';
import type { ItemFile } from '../../engine/fetch.js';
import { knownDirectory } from '../../engine/places.js';
import { webPageOf } from '../../engine/web-page.js';
import { type IndexRow, IndexSheet, printOf, type RowChange } from '../../files/index-sheet.js';
import { saberRow } from '../../files/sheet/write.js';
import { indexRecord, type RowPrint } from '../../store/small-files.js';
import type { DownloadFolder } from './folder.js';

export interface SavedItemFile extends ItemFile {
  /** Inside the folder. */
  name: string;
  replaces?: string;
}

/** Lists saved files in the folder's index, and gives its name. It asks the mucua nothing, which may be gone. */
export async function listInIndex(
  connection: Connection,
  folder: DownloadFolder,
  saved: Iterable<SavedItemFile>,
  locale: Locale,
): Promise<string | undefined> {
  const listed = knownDirectory(connection);
  const record = indexRecord(connection.folders, folder.folder);
  const { prints: stored = [], rows = [] } = record.read() ?? {};
  const older = rows.map((row): RowPrint => [row.file, printOf(row), row.is_public === 'true']);
  const prints = new Map([...older, ...stored].map((entry) => [entry[0], entry]));

  function* changes(): Generator<RowChange> {
    for (const { item, file, name, replaces } of saved) {
      const row: IndexRow = Object.assign(saberRow(item, webPageOf(item, listed, connection.site, locale)), {
        file: name,
        file_caption: file.caption ?? '',
        // An artigo's text refers to its attachments by their names on the mucua.
        stored_name: file.name === name ? '' : (file.name ?? ''),
      });
      const [before, print] = [prints.get(replaces ?? name)?.[1], printOf(row)];
      if (before === print && folder.isListed(name)) continue;
      yield { row, before, replaces };
      prints.delete(replaces ?? name);
      prints.set(name, [name, print, item.is_public]);
    }
  }
  if (saved[Symbol.iterator]().next().done) return undefined;
  if (changes().next().done) return folder.indexName;
  // Read afresh: someone may have typed in it during a long download.
  const index = await IndexSheet.open(folder.folder);
  await index.list(changes(), locale);
  record.write({ prints: [...prints.values()] });
  return index.name;
}
