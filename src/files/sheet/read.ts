import { readFile, stat } from 'node:fs/promises';
import { CsvError, type Options, parse } from 'csv-parse/sync';
import iconv from 'iconv-lite';
import type { ColumnChoices, ColumnName } from '../../domain/columns.js';
import { dateOrderOf } from '../../domain/dates.js';
import { Failure } from '../../domain/failure.js';
import type { Locale } from '../../domain/locale.js';
import { readableName } from '../names.js';
import { readSmallFile } from '../small-file.js';
import { CODE_PAGES, readText } from '../text.js';
import {
  findHeader,
  type Header,
  HEADER_ROWS,
  isSameHeader,
  KEY_COLUMNS,
  VISIBILITY_COLUMNS,
} from './header.js';
import { readRows } from './rows.js';
import type { Grid, Sheet, SheetKey, SheetNote, Tab } from './sheet.js';

export type { Sheet, SheetNote, SheetProblem, SheetRow } from './sheet.js';

const MAX_SHEET_BYTES = 100_000_000;
/** A zip, or an old Office file. */
const WORKBOOK = /^(?:504b0304|d0cf11e0)/;
const HEADERS_SHOWN = 200;

export interface SheetOptions {
  locale: Locale;
  columns?: ColumnChoices;
  /** `file` unless given. */
  key?: SheetKey;
  /** The code page of a text that is not Unicode; guessed unless given. */
  encoding?: string;
}

/** Reads CSV, TSV, xlsx, ods or xls, told apart by content. Fails unless there is a header and a row below it. */
export async function readSheet(
  path: string,
  { locale, columns = {}, key = 'file', encoding }: SheetOptions,
): Promise<Sheet> {
  if (encoding !== undefined && !iconv.encodingExists(encoding))
    throw new Failure('bad_encoding', { value: encoding });
  const headerOf = (grid: Grid): Header => findHeader(grid, key, columns);
  const all = await readTabs(path, await readSmallFile(path, MAX_SHEET_BYTES), encoding, headerOf);
  const tabs = all
    .filter(({ isHidden }) => !isHidden)
    .map((tab) => ({
      ...tab,
      header: headerOf(tab.grid),
    }));
  const [first, ...others] = tabs.filter(({ header }) => header.hasKey);
  const tab = first ?? tabs.find(({ header }) => header.cells.some(Boolean));
  if (!tab) throw new Failure('sheet_empty', { path });
  const { header, guessed } = tab;
  checkHeader(path, header, key, columns);

  fillMerges(tab, header);
  const assumed: SheetNote[] = [
    ...dropHiddenColumns(tab, header),
    ...(guessed ? [{ kind: 'encoding' as const, value: guessed }] : []),
  ];
  const { rows, notes } = readRows(tab, header, key, dateOrderOf(locale));
  if (rows.length === 0) throw new Failure('sheet_empty', { path });
  const unread = others.map(({ name }): SheetNote => ({ kind: 'other_tab', value: name, used: tab.name }));
  return {
    path,
    columns: [...header.positions.keys()],
    unknownColumns: header.unknown,
    rows,
    notes: [...unread, ...assumed, ...header.notes, ...notes],
  };
}

/** The files that a sheet does not want shown, in any tab: by a value, a value not understood, or by being hidden. */
export async function filesHiddenIn(location: string | Buffer, locale: Locale): Promise<string[]> {
  if ((await stat(location)).size > MAX_SHEET_BYTES) return [];
  const headerOf = (grid: Grid): Header => findHeader(grid, 'file', {});
  const [path, bytes] = [readableName(location), await readFile(location)];
  const tabs = await readTabs(path, bytes, undefined, headerOf);
  // A wrong guess would garble a private file's name, and so publish it. Every reading counts.
  for (const encoding of tabs[0]?.guessed ? ['utf-8', ...CODE_PAGES] : [])
    tabs.push(...(await readTabs(path, bytes, encoding, headerOf)));
  const files = tabs.flatMap((tab) => {
    const header = headerOf(tab.grid);
    if (!header.hasKey) return [];
    fillMerges(tab, header);
    return readRows(tab, header, 'file', dateOrderOf(locale)).rows.flatMap((row) =>
      row.file && (tab.isHidden || row.isHidden || row.hasMark || row.fields.is_public === false)
        ? row.file
        : [],
    );
  });
  return [...new Set(files)];
}

async function readTabs(
  path: string,
  bytes: Buffer,
  encoding: string | undefined,
  headerOf: (grid: Grid) => Header,
): Promise<Tab[]> {
  if (WORKBOOK.test(bytes.toString('hex', 0, 4)))
    return (await import('./workbook.js')).workbookTabs(path, bytes);
  const { text: padded, guessed } = await readText(bytes, encoding);
  const text = padded.replace(/(?<!\0)\0+$/, '');
  if (text.includes('\0') || text.startsWith('%PDF')) throw new Failure('sheet_format', { path });
  return [{ name: '', guessed, grid: csvGrid(path, text, (start) => headerOf(start).rating) }];
}

function checkHeader(path: string, header: Header, key: SheetKey, columns: ColumnChoices): void {
  const found = header.cells.filter(Boolean).join(', ').slice(0, HEADERS_SHOWN);
  const absent = Object.values(columns).find(
    (name) => !header.cells.some((cell) => isSameHeader(cell, name)),
  );
  if (absent !== undefined) throw new Failure('sheet_lacks_column', { path, header: absent, found });
  if (!header.hasKey) throw new Failure(`sheet_lacks_${key}`, { path, found });
}

/** A merged value holds for all its rows. Sideways it reaches only the columns that can hide an item. */
function fillMerges({ grid, merges = [] }: Tab, header: Header): void {
  const hiding = VISIBILITY_COLUMNS.flatMap((name) => header.positions.get(name) ?? []);
  const isFilled = grid.map((cells) => cells.some(Boolean));
  for (const { startRow, endRow, startCol, endCol } of merges) {
    const value = grid[startRow]?.[startCol];
    if (!value || startRow <= header.index) continue;
    const columns = [startCol, ...hiding.filter((column) => column > startCol && column <= endCol)];
    for (let row = startRow; row <= Math.min(endRow, grid.length - 1); row++) {
      const cells = isFilled[row] ? grid[row] : undefined;
      for (const column of cells ? columns : []) {
        while (cells && cells.length < column) cells.push('');
        if (cells) cells[column] = value;
      }
    }
  }
}

/** What was hidden is not published. A hidden column may still name the file, or hide the item. */
function dropHiddenColumns({ hiddenColumns }: Tab, { positions, cells }: Header): SheetNote[] {
  const kept: ColumnName[] = [...Object.values(KEY_COLUMNS).flat(), ...VISIBILITY_COLUMNS];
  const notes: SheetNote[] = [];
  for (const [name, columns] of positions) {
    const hidden = kept.includes(name) ? [] : columns.filter((column) => hiddenColumns?.has(column));
    notes.push(...hidden.map((column): SheetNote => ({ kind: 'hidden_column', value: cells[column] ?? '' })));
    if (hidden.length === columns.length) positions.delete(name);
    else
      positions.set(
        name,
        columns.filter((column) => !hidden.includes(column)),
      );
  }
  return notes;
}

/** Tabs come first, so that a sheet of one column keeps the commas in its names. */
const SEPARATORS = ['\t', ';', ',', '|'];
const SEPARATOR_LINE = /^"?sep=(.)"?[^\w\r\n]*(?:\r\n?|\n)/i;
const SAMPLE_CHARACTERS = 100_000;
const AS_SAVED: Options = { relax_column_count: true, record_delimiter: ['\r\r\n', '\r\n', '\n', '\r'] };

/** The separator is the one under which `rate` finds the best header. Excel hides a `sep=` line, and so do we. */
function csvGrid(path: string, whole: string, rate: (start: Grid) => number): Grid {
  const [line = '', declared] = SEPARATOR_LINE.exec(whole) ?? [];
  // DOS ends a file with Ctrl+Z.
  const text = whole.slice(line.length, whole.endsWith('\x1a') ? -1 : undefined);
  const separators = declared ? [declared, ...SEPARATORS] : SEPARATORS;
  const rates = separators.map((delimiter) => rate(startOf(text, delimiter)));
  const delimiter = separators[rates.indexOf(Math.max(...rates))] ?? ',';
  try {
    return parse(text, { ...AS_SAVED, delimiter, trim: true, on_record: compactRecords() });
  } catch {
    return withStrayQuotes(path, text, delimiter);
  }
}

/** Long sheets repeat a value down a column: one copy serves, in a record with no spare capacity. */
function compactRecords(): (cells: string[]) => string[] {
  let above: string[] = [];
  return (cells) => (above = cells.map((cell, at) => (cell === above[at] ? above[at] : cell)));
}

function startOf(text: string, delimiter: string): Grid {
  const options = { ...AS_SAVED, delimiter, ltrim: true, relax_quotes: true, skip_records_with_error: true };
  return parse(text.slice(0, SAMPLE_CHARACTERS), { ...options, to: HEADER_ROWS });
}

/** Hand-typed quotes are kept, unless one that was left open has swallowed the rows below. */
function withStrayQuotes(path: string, text: string, delimiter: string): Grid {
  let grid: Grid;
  try {
    grid = parse(text, { ...AS_SAVED, delimiter, ltrim: true, relax_quotes: true });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Failure('sheet_open_quote', { path, row: Number(error.records) + 1 });
  }
  const open = grid.findIndex((cells) => cells.some((cell) => cell.startsWith('"') && /[\r\n]/.test(cell)));
  if (open >= 0) throw new Failure('sheet_open_quote', { path, row: open + 1 });
  return grid;
}
