import type { Saber } from '../../../domain/saber.js';
import type { Connection } from '../../../engine/connection.js';
import { directoryWithNames } from '../../../engine/places.js';
import { webPageOf } from '../../../engine/web-page.js';
import { EXPORT_COLUMNS, saberRow, sheetText } from '../../../files/sheet/write.js';
import { safeText } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';

/** Prints a sheet in pieces. The header comes with the first piece, so a failed search prints nothing. */
export function sheetPrinter(
  { output, words: { locale } }: Invocation,
  connection: Connection,
): (items: Saber[]) => Promise<void> {
  const sheet = sheetText({ columns: EXPORT_COLUMNS, locale });
  let header = sheet.header;
  return async (items) => {
    const listed = await directoryWithNames(connection, ...items);
    const rows = items.map((item) => saberRow(item, webPageOf(item, listed, connection.site, locale)));
    const text = header + sheet.lines(rows);
    // A file must keep every cell as it is, to be read back.
    await output.write(output.isTerminal ? safeText(text) : text);
    header = '';
  };
}
