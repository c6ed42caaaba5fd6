import type { Locale } from '../../domain/locale.js';
import { textFileOf } from '../../domain/saber.js';
import { type IndexRow, IndexSheet } from '../../files/index-sheet.js';
import { saberRow } from '../../files/sheet/write.js';
import { indexRecord } from '../../store/downloads.js';
import type { Connection } from '../core/connection.js';
import { knownDirectory } from '../core/places.js';
import { webPageOf } from '../core/web-page.js';
import type { Wanted } from './folder.js';

/** Lists saved files in the folder's index, and gives its name. It asks the mucua nothing, which may be gone. */
export async function listInIndex(
  connection: Connection,
  folder: string,
  saved: (Wanted & { name: string })[],
  locale: Locale,
): Promise<string | undefined> {
  if (saved.length === 0) return undefined;
  const listed = knownDirectory(connection);
  const rows = saved.map(({ item, file, name }) => ({
    ...saberRow(item, webPageOf(item, listed, connection.site, locale)),
    // An attachment sent again is a midia of its own type.
    ...(item.kind === 'artigo' && file !== textFileOf(item) && { type: '' }),
    file: name,
  }));
  // Read afresh: someone may have typed in it during a long download.
  const index = await IndexSheet.open(folder);
  const record = indexRecord<IndexRow>(connection.folders, folder);
  const before = record.read()?.rows ?? [];
  await index.list(rows, before, locale);
  record.write({ rows: [...new Map([...before, ...rows].map((row) => [row.file, row])).values()] });
  return index.name;
}
