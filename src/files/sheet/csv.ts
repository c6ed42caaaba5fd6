import { CsvError, type Options, parse } from 'csv-parse/sync';
import { Failure } from '../../domain/failure.js';
import { HEADER_ROWS } from './header.js';
import type { Grid } from './sheet.js';

/** Tabs come first, so that a sheet of one column keeps the commas in its names. */
const SEPARATORS = ['\t', ';', ',', '|'];
const SEPARATOR_LINE = /^"?sep=(.)"?[^\w\r\n]*(?:\r\n?|\n)/i;
const SAMPLE_CHARACTERS = 100_000;
const AS_SAVED: Options = { relax_column_count: true, record_delimiter: ['\r\r\n', '\r\n', '\n', '\r'] };

/** The separator is the one under which `rate` finds the best header. Excel hides a `sep=` line, and so do we. */
export function csvGrid(path: string, whole: string, rate: (start: Grid) => number): Grid {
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
