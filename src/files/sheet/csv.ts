import { CsvError, type Options, parse } from 'csv-parse/sync';
import { typeByName } from '../media-type.js';
import { type Header, HEADER_ROWS } from './header.js';
import type { Grid, Tab } from './sheet.js';

/** Tabs come first, so that a sheet of one column keeps the commas in its names. */
const SEPARATORS = ['\t', ';', ',', '|'];
const SEPARATOR_LINE = /^"?sep=(.)"?[^\w\r\n]*(?:\r\n?|\n)/i;
const SAMPLE_CHARACTERS = 100_000;
const AS_SAVED: Options = { relax_column_count: true, record_delimiter: ['\r\r\n', '\r\n', '\n', '\r'] };

/**
 * The separator is the one that gives the best header. Excel hides a `sep=` line, and so do we.
 * With an `openQuote`, the grid holds only the first rows.
 */
export function readCsv(
  whole: string,
  headerOf: (grid: Grid) => Header,
): Pick<Tab, 'grid' | 'openQuote' | 'isCut'> {
  const [line = '', declared] = SEPARATOR_LINE.exec(whole) ?? [];
  // DOS ends a file with Ctrl+Z.
  const text = whole.slice(line.length, whole.endsWith('\x1a') ? -1 : undefined);
  const separators = declared ? [declared, ...SEPARATORS] : SEPARATORS;
  const rates = separators.map((delimiter) => {
    const { rating, cells } = headerOf(startOf(text, delimiter));
    // Where no column is known, the one that splits the first row.
    return rating || Math.min(cells.length, 2) / 10;
  });
  const delimiter = separators[rates.indexOf(Math.max(...rates))] ?? ',';
  const { grid, openQuote } = parseWhole(text, delimiter);
  const header = headerOf(grid);
  const row = openQuote ?? swallowingRow(grid, header, delimiter);
  if (row === undefined)
    return { grid, isCut: !/[\r\n]\s*$/.test(text.slice(-100)) && endsEarly(grid, header) };
  return { grid: startOf(text.replaceAll('"', ''), delimiter), openQuote: row };
}

/** Hand-typed quotes are kept, unless one that was left open has swallowed the rows below. */
function parseWhole(text: string, delimiter: string): Pick<Tab, 'grid' | 'openQuote'> {
  try {
    return { grid: parse(text, { ...AS_SAVED, delimiter, trim: true, on_record: compactRecords() }) };
  } catch {
    try {
      const grid = parse(text, { ...AS_SAVED, delimiter, ltrim: true, relax_quotes: true });
      const open = grid.findIndex((cells) =>
        cells.some((cell) => cell.startsWith('"') && /[\r\n]/.test(cell)),
      );
      return { grid, openQuote: open < 0 ? undefined : open + 1 };
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      return { grid: [], openQuote: Number(error.records) + 1 };
    }
  }
}

/** Two stray quotes make valid CSV: one cell that holds the rest of its row, and then another file's row. */
function swallowingRow(
  grid: Grid,
  { cells: headings, positions }: Header,
  delimiter: string,
): number | undefined {
  const [fileAt] = positions.get('file') ?? [];
  if (fileAt === undefined) return undefined;
  const swallows = (cell: string, at: number): boolean => {
    if (!cell.includes(delimiter) || !/[\r\n]/.test(cell)) return false;
    const [rest = [], next = []] = cell.split(/[\r\n]+/, 2).map((line) => line.split(delimiter));
    return (
      at + rest.length === headings.length && next.length > 1 && typeByName(next[fileAt] ?? '') !== undefined
    );
  };
  const index = grid.findIndex((cells) => cells.some(swallows));
  return index < 0 ? undefined : index + 1;
}

/** The last row is the only one that is shorter than the header, or it stops in mid-character. */
function endsEarly(grid: Grid, header: Header): boolean {
  const rows = grid.slice(header.index + 1).filter((cells) => cells.some(Boolean));
  const isShort = (cells: string[]): boolean => cells.length < header.cells.length;
  const last = rows.pop();
  return last !== undefined && ((isShort(last) && !rows.some(isShort)) || last.join('').endsWith('\uFFFD'));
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
