/** `search --csv` and `search --dublin-core`. */
import type { Saber } from '../../../domain/saber.js';
import type { Connection } from '../../../engine/connection.js';
import { directoryWithNames } from '../../../engine/places.js';
import { webPageOf } from '../../../engine/web-page.js';
import { EXPORT_COLUMNS, exportRow, sheetText } from '../../../files/sheet/write.js';
import { safeText } from '../../../present/safe.js';
import { DUBLIN_CORE_END, DUBLIN_CORE_START, dublinCoreRecord } from '../../../present/search/dublin-core.js';
import type { Invocation } from '../../invocation.js';
import type { ListStream } from '../../printer.js';

interface Format {
  start: string;
  record(item: Saber, link: string): string;
  end: string;
}

/** Prints in pieces. The start comes with the first piece, so a failed search prints nothing. */
export function exportPrinter(
  { output, words: { locale } }: Invocation,
  connection: Connection,
  name: 'csv' | 'dublin_core',
): ListStream<Saber> {
  const sheet = sheetText({ columns: EXPORT_COLUMNS, locale });
  const format: Format =
    name === 'csv'
      ? { start: sheet.header, record: (item, link) => sheet.lines([exportRow(item, link)]), end: '' }
      : { start: DUBLIN_CORE_START, record: dublinCoreRecord, end: DUBLIN_CORE_END };
  let { start } = format;
  let count = 0;
  async function write(text: string): Promise<void> {
    // A file must keep every cell as it is, to be read back.
    await output.write(output.isTerminal ? safeText(start + text) : start + text);
    start = '';
  }
  return {
    async add(items) {
      count += items.length;
      const listed = await directoryWithNames(connection, ...items);
      const linkOf = (item: Saber): string => webPageOf(item, listed, connection.site, locale);
      await write(items.map((item) => format.record(item, linkOf(item))).join(''));
    },
    end: () => write(format.end).then(() => count),
  };
}
