/** Workbooks, through hucre: xlsx, ods and xls are read as their cells are shown. */
import { type Unzipped, unzipSync } from 'fflate';
import { type CellValue, formatValue, readOds, readXls, readXlsx, type Sheet, writeXlsx } from 'hucre';
import { DAY_MS } from '../../domain/day.js';
import { Failure, isFailure } from '../../domain/failure.js';
import { guardCell } from './guard.js';
import { mendOds } from './ods.js';
import { type Grid, type Layout, NOT_CALCULATED, type Tab } from './sheet.js';
import { mendXls } from './xls.js';
import { mendXlsx } from './xlsx.js';

/** hucre's own limit. */
const MAX_CELLS = 20_000_000;

export async function workbookTabs(path: string, bytes: Buffer): Promise<Tab[]> {
  try {
    const { sheets, layouts } = await open(path, bytes);
    return sheets.map((sheet, index) => {
      const layout = layouts?.[index] ?? layoutOf(sheet);
      const { formatAt, ...hidden } = layout;
      return { name: sheet.name, grid: gridOf(sheet, layout), merges: sheet.merges, ...hidden };
    });
  } catch (cause) {
    if (isFailure(cause)) throw cause;
    throw cause instanceof Error && /over the \d+ limit/.test(cause.message)
      ? new Failure('sheet_too_large', { path, cells: MAX_CELLS })
      : new Failure('sheet_format', { path }, { cause });
  }
}

/** The rows of every tab. A number has all its digits, however few the cell shows. */
export async function workbookValues(path: string, bytes: Buffer): Promise<CellValue[][][]> {
  return (await open(path, bytes, true)).sheets.map(({ rows }) => rows);
}

/** hucre tells what is hidden only for xlsx. */
async function open(
  path: string,
  bytes: Buffer,
  keepsNumbers = false,
): Promise<{ sheets: Sheet[]; layouts?: Layout[] }> {
  if (bytes.toString('latin1', 0, 2) !== 'PK') {
    const { mended, layouts } = mendXls(path, bytes);
    return { ...(await readXls(mended)), layouts };
  }
  const parts = unpack(path, bytes);
  if (!parts['content.xml']) return readXlsx(mendXlsx(parts), { readStyles: true });
  const { mended, layouts } = mendOds(path, parts, keepsNumbers);
  return { ...(await readOds(mended)), layouts };
}

function layoutOf({ hidden, veryHidden, rowDefs, columns = [], cells }: Sheet): Layout {
  return {
    isHidden: Boolean(hidden || veryHidden),
    hiddenRows: new Set([...(rowDefs ?? [])].flatMap(([index, row]) => (row.hidden ? index : []))),
    hiddenColumns: new Set(columns.flatMap((column, index) => (column?.hidden ? index : []))),
    formatAt: (row, column) => cells?.get(`${row},${column}`)?.style?.numFmt,
  };
}

function gridOf({ rows, cells }: Sheet, { formatAt }: Layout): Grid {
  for (const [place, { formula, value }] of cells ?? []) {
    const [row = 0, column = 0] = place.split(',').map(Number);
    if (formula !== undefined && value === null) (rows[row] ??= [])[column] = NOT_CALCULATED;
  }
  return Array.from(rows, (values: CellValue[] | undefined = [], row) =>
    values
      .slice(0, values.findLastIndex((value) => value !== null && value !== '') + 1)
      .map((value, column) => (typeof value === 'string' ? value : shown(value, formatAt?.(row, column)))),
  );
}

function shown(value: CellValue, format = 'General'): string {
  if (value instanceof Date) return shownDate(value, format);
  if (typeof value !== 'number') return String(value ?? '');
  return /^general$|^@$/i.test(format) ? String(Number(value.toPrecision(15))) : formatValue(value, format);
}

/** As much of the date as the cell shows, in an order that cannot be misread. A date cell has no time zone. */
function shownDate(date: Date, format: string): string {
  const codes = format.replace(/"[^"]*"|\[[^\]]*\]|\\./g, '').toLowerCase();
  if (/[hs]/.test(codes) && !/[yd]/.test(codes)) return date.toJSON()?.slice(11, 19) ?? '';
  // Only LibreOffice writes days before 1900, and it has no 29 February 1900 to make up for.
  const day = new Date(date.getTime() - (date.getUTCFullYear() < 1900 ? DAY_MS : 0)).toJSON() ?? '';
  return day.slice(0, !codes.includes('y') || codes.includes('d') ? 10 : codes.includes('m') ? 7 : 4);
}

/** One tab, every cell text. */
export async function workbookOf(grid: Grid): Promise<Buffer> {
  // A text cell needs no guard, but an apostrophe of its own must not be read as one.
  const rows = grid.map((cells) =>
    cells.map((cell) => (cell.startsWith("'") ? guardCell(cell) : cell || null)),
  );
  return Buffer.from(await writeXlsx({ sheets: [{ name: 'bbx', rows }] }));
}

const MAX_UNPACKED_BYTES = 300_000_000;
/** Pictures, charts and comments are left packed. */
const NEEDED = /^(?:mimetype|(?!.*(?:drawing|chart|comment|pivot|calcChain|Object )).*\.(?:xml|rels))$/i;

/** The parts of an xlsx or an ods that hold its cells. A part never unpacks to more than it declares. */
function unpack(path: string, bytes: Buffer): Unzipped {
  let room = MAX_UNPACKED_BYTES;
  return unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!NEEDED.test(name)) return false;
      room -= originalSize;
      if (room < 0) throw new Failure('input_too_big', { path, limit: MAX_UNPACKED_BYTES });
      return true;
    },
  });
}
