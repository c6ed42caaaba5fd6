import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';
import writeFileAtomic from 'write-file-atomic';
import type { Locale } from '../domain/locale.js';
import { cellOf, eachRow, FOREIGN, type IndexFile, readIndexFile } from './index-file.js';
import { atPath } from './partial-file.js';
import { nameKey, namesLike } from './safe-name.js';
import { guardCell, unguardCell } from './sheet/guard.js';
import {
  INDEX_COLUMNS,
  sheetText,
  withoutControls,
  type WrittenColumn,
  type WrittenRow,
} from './sheet/write.js';

const MAX_INDEX_BYTES = 100_000_000;
/** An earlier release's index gains these when it is next written. */
const LATER_COLUMNS: WrittenColumn[] = ['file_caption', 'stored_name'];

export type IndexRow = WrittenRow & { file: string };

/** A row as the mucua now has it. */
export interface RowChange {
  row: IndexRow;
  /** The print of what bbx last wrote there. */
  before?: string;
  /** The name that the row is listed under, if that is no longer its file. */
  replaces?: string;
}

/** Enough of a row to tell later whether each cell is still the same. */
export function printOf(row: WrittenRow): string {
  return INDEX_COLUMNS.map((column) => cellPrint(row[column])).join();
}

/** A folder's `index.csv`. Whatever someone typed in it stays. */
export class IndexSheet {
  private constructor(
    private readonly folder: string,
    readonly name: string,
    private readonly file: IndexFile | undefined,
  ) {}

  /** Beside an `index.csv` that is not ours, it is `index-2.csv`. */
  static async open(folder: string): Promise<IndexSheet> {
    const names = namesLike('index.csv');
    for (;;) {
      const name = names.next().value;
      const stats = await lstat(join(folder, name)).catch(() => undefined);
      const file =
        stats?.isFile() && stats.size <= MAX_INDEX_BYTES
          ? await readIndexFile(join(folder, name))
          : undefined;
      if (!stats || file) return new IndexSheet(folder, name, file);
    }
  }

  /** The smid beside each file, by `nameKey`. */
  owners(): ReadonlyMap<string, string> {
    return this.file?.owners ?? new Map<string, string>();
  }

  rows(): WrittenRow[] {
    const { file } = this;
    const rows: WrittenRow[] = [];
    if (file)
      eachRow(file, (cells) =>
        rows.push(Object.fromEntries(file.columns.map((name) => [name, cellOf(cells, file.columns, name)]))),
      );
    return rows;
  }

  /** Adds the rows of new files. In the others, only a cell that still holds what bbx wrote before changes. */
  async list(changes: Iterable<RowChange>, locale: Locale): Promise<void> {
    const { file } = this;
    const columns = file
      ? [...file.columns, ...LATER_COLUMNS.filter((name) => !file.columns.includes(name))]
      : INDEX_COLUMNS;
    const { header, lines } = sheetText({ columns, locale }, file?.delimiter);
    const listed = new Map<string, RowChange>();
    const fresh: Buffer[] = [];
    for (const change of changes) {
      const name = [change.row.file, change.replaces].find((each) => each && file?.owners.has(nameKey(each)));
      if (name) listed.set(name, change);
      else fresh.push(Buffer.from(lines([change.row])));
    }
    const refreshed = file && refreshedLines(file, columns, listed);
    if (fresh.length === 0 && !refreshed) return;
    const start = file
      ? [Buffer.from('\uFEFF'), ...(refreshed ?? withLastBreak(file.bytes))]
      : [Buffer.from(header)];
    const path = join(this.folder, this.name);
    await writeFileAtomic(path, Buffer.concat([...start, ...fresh])).catch((error: unknown) => {
      throw atPath(error, path);
    });
  }
}

/** `undefined` when no cell changes, so that the sheet stays as it was saved. */
function refreshedLines(
  file: IndexFile,
  columns: WrittenColumn[],
  listed: Map<string, RowChange>,
): Buffer[] | undefined {
  const width = file.columns.length;
  let changes = columns.length - width;
  if (listed.size + changes === 0) return undefined;
  const options = { delimiter: file.delimiter, record_delimiter: 'windows', quoted_match: /[,;\t\r\n]/ };
  const lineOf = (cells: string[]): Buffer => Buffer.from(stringify([cells], options));
  const lines = [lineOf(columns.map((name, at) => (at < width ? (file.header[at] ?? '') : name)))];
  eachRow(file, (cells) => {
    const change = listed.get(cellOf(cells, columns, 'file'));
    const isOwn = change && change.row.smid === cellOf(cells, columns, 'smid');
    const before = change?.before?.split(',');
    const refreshed = columns.map((column, at) => {
      const cell = cells[at] ?? '';
      if (!isOwn || column === FOREIGN) return cell;
      const [held, now] = [plain(unguardCell(cell)), plain(change.row[column])];
      const written = before?.[INDEX_COLUMNS.indexOf(column)];
      const isOurs = column === 'file' || at >= width || cellPrint(held) === written;
      // Uploaded again, a stale "yes" would publish the item.
      const isNewlyPrivate = column === 'is_public' && now === 'false' && written !== cellPrint(now);
      if (!(isOurs || isNewlyPrivate) || held === now) return cell;
      changes++;
      return guardCell(now);
    });
    lines.push(lineOf(refreshed));
  });
  return changes > 0 ? lines : undefined;
}

function withLastBreak(bytes: Buffer): Buffer[] {
  return bytes.subarray(-1).includes('\n') ? [bytes] : [bytes, Buffer.from('\r\n')];
}

function plain(text = ''): string {
  return withoutControls(text).trim();
}

function cellPrint(text: string | undefined): string {
  const held = text && plain(text);
  return held ? crc32(held).toString(36) : '';
}
