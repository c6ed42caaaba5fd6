import { isUtf8 } from 'node:buffer';
import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { CsvError, type Options, parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { headerOf } from '../domain/columns.js';
import { codeOf } from '../domain/failure.js';
import type { Locale } from '../domain/locale.js';
import { nameKey, namesLike } from './safe-name.js';
import { unguardCell } from './sheet/guard.js';
import {
  csvCell,
  INDEX_COLUMNS,
  sheetText,
  withoutControls,
  type WrittenColumn,
  type WrittenRow,
} from './sheet/write.js';
import { decodeText } from './text.js';
import { replaceFile } from './whole-file.js';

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

/** Gives a test of whether a print is of a row about one of these items. */
export function isPrintOf(smids: Iterable<string>): (print: string) => boolean {
  const prints = new Set(Array.from(smids, cellPrint));
  return (print) => prints.has(print.split(',')[INDEX_COLUMNS.indexOf('smid')] ?? '');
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
    if (file) eachRow(file, (cells) => rows.push(rowOf(cells, file)));
    return rows;
  }

  /** `hasOwnCells`: somebody has filled a column that they added. */
  removeRows(isUnwanted: (row: WrittenRow, hasOwnCells: boolean) => boolean): void {
    const { file } = this;
    if (!file) return;
    const lines = [Buffer.from('\uFEFF'), lineOf(file.header, file)];
    eachRow(file, (cells) => {
      const hasOwnCells = cells.some((cell, at) => cell && file.columns[at] === FOREIGN);
      if (!isUnwanted(rowOf(cells, file), hasOwnCells)) lines.push(lineOf(cells, file));
    });
    replaceFile(join(this.folder, this.name), Buffer.concat(lines));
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
    replaceFile(join(this.folder, this.name), Buffer.concat([...start, ...fresh]));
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
  const lines = [
    lineOf(
      columns.map((name, at) => (at < width ? (file.header[at] ?? '') : name)),
      file,
    ),
  ];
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
      return csvCell(now, column);
    });
    lines.push(lineOf(refreshed, file));
  });
  return changes > 0 ? lines : undefined;
}

function rowOf(cells: string[], { columns }: IndexFile): WrittenRow {
  return Object.fromEntries(columns.map((name) => [name, cellOf(cells, columns, name)]));
}

function lineOf(cells: string[], { delimiter }: IndexFile): Buffer {
  return Buffer.from(
    stringify([cells], { delimiter, record_delimiter: 'windows', quoted_match: /[,;\t\r\n]/ }),
  );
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

/** Only a download's index has all of these. */
const SIGNATURE: WrittenColumn[] = ['file', 'smid', 'uploader'];
const HEADER_BYTES = 100_000;
/** Stands for a column that someone added: an index never fills it. */
const FOREIGN: WrittenColumn = 'reason';

/** An index as it was saved. Its rows stay bytes, since there may be 50,000 of them. */
interface IndexFile {
  /** UTF-8, with no byte order mark. */
  bytes: Buffer;
  delimiter: string;
  header: string[];
  /** As many as the longest row has cells. */
  columns: WrittenColumn[];
  /** The smid beside each file, by `nameKey`. */
  owners: Map<string, string>;
}

/** `undefined` for a file that is not a download's index, or cannot be read as one. */
async function readIndexFile(path: string): Promise<IndexFile | undefined> {
  try {
    const saved = await readFile(path);
    const text = isUtf8(saved) && !saved.includes(0) ? saved : Buffer.from(await decodeText(saved));
    const start = text.toString('utf8', 0, HEADER_BYTES);
    const bytes = text.subarray(Buffer.byteLength(/^\uFEFF*(?:"?sep=.*\r?\n)?/.exec(start)?.[0] ?? ''));
    const delimiter = /[;,\t|](?="?smid)|(?<=smid"?)[;,\t|]/.exec(start)?.[0];
    return delimiter ? surveyed(bytes, delimiter) : undefined;
  } catch (error) {
    if (error instanceof CsvError || codeOf(error)) return undefined;
    throw error;
  }
}

/** Every row below the header, with its cells as they stand. */
function eachRow(file: Pick<IndexFile, 'bytes' | 'delimiter'>, take: (cells: string[]) => void): void {
  parse(file.bytes, {
    ...optionsFor(file.delimiter),
    from: 2,
    on_record: (cells: string[]) => void take(cells),
  });
}

function surveyed(bytes: Buffer, delimiter: string): IndexFile | undefined {
  const [header = []] = parse(bytes, { ...optionsFor(delimiter), to: 1 });
  const columns = header.map(
    (cell) => INDEX_COLUMNS.find((name) => headerOf(name) === cell.trim()) ?? FOREIGN,
  );
  if (!SIGNATURE.every((name) => columns.includes(name))) return undefined;
  const owners = new Map<string, string>();
  const swallowed: string[] = [];
  eachRow({ bytes, delimiter }, (cells) => {
    while (columns.length < cells.length) columns.push(FOREIGN);
    owners.set(nameKey(cellOf(cells, columns, 'file')), cellOf(cells, columns, 'smid'));
    // A quote that was left open has taken in the rows below.
    swallowed.push(...cells.filter((cell) => cell.startsWith('"') && /[\r\n]/.test(cell)));
  });
  return swallowed.length > 0 ? undefined : { bytes, delimiter, header, columns, owners };
}

function cellOf(cells: string[], columns: WrittenColumn[], name: WrittenColumn): string {
  return unguardCell(cells[columns.indexOf(name)]?.trim() ?? '');
}

function optionsFor(delimiter: string): Options {
  return {
    delimiter,
    record_delimiter: ['\r\r\n', '\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
  };
}
