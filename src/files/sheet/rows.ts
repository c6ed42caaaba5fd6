import type { ColumnName } from '../../domain/columns.js';
import type { DateOrder } from '../../domain/dates.js';
import { visibilityText } from '../../domain/field-words.js';
import { cleanText, FIELDS, type FieldTexts } from '../../domain/fields.js';
import { joinCoordinates } from '../../domain/locations.js';
import { dateColumnOf, type DateColumn, readCell } from './cells.js';
import { unguardCell } from './guard.js';
import { type Header, KEY_COLUMNS } from './header.js';
import {
  columnLetter,
  type Grid,
  type RowNoteKind,
  type SheetKey,
  type SheetNote,
  type SheetRow,
} from './sheet.js';

type Remark = (kind: RowNoteKind, value: string, read?: string) => void;
type Cell = (name: ColumnName) => string;

/** The rows below the header, without the blank ones. */
export function readRows(
  grid: Grid,
  header: Header,
  key: SheetKey,
  usualOrder: DateOrder,
): { rows: SheetRow[]; notes: SheetNote[] } {
  const lines = grid
    .map((cells, index) => ({ cells, number: index + 1 }))
    .slice(header.index + 1)
    .filter(({ cells }) => isData(cells, header));
  const dates = dateColumnOf(
    lines.map(({ cells }) => cellsOf(cells, header)('date')),
    usualOrder,
  );
  // Some programs end every row with a separator.
  const shortest = lines.reduce((least, { cells }) => Math.min(least, cells.length), Infinity);
  const width = Math.max(header.cells.length, shortest);
  const remarks = new Map<RowNoteKind, Extract<SheetNote, { row: number }>>();

  const rows = lines.map(({ cells, number }) => {
    const row = readRow(number, cellsOf(cells, header), dates, (kind, value, read) => {
      const note = remarks.get(kind) ?? { kind, row: number, count: 0, value, read };
      remarks.set(kind, { ...note, count: note.count + 1 });
    });
    // A separator typed inside a cell pushes all that follows into the wrong columns.
    if (cells.length > width || cells.slice(header.cells.length).some((cell) => cell.trim())) {
      row.problems.unshift({ kind: 'extra_cells', value: cells.join(' | ') });
    }
    if (!(key === 'file' ? row.file : row.ref)) row.problems.unshift({ kind: `no_${key}` });
    return row;
  });

  const unnamed = header.cells.flatMap((cell, at): SheetNote[] =>
    !cell && lines.some(({ cells }) => cells[at]?.trim())
      ? [{ kind: 'unnamed_column', value: columnLetter(at) }]
      : [],
  );
  return { rows, notes: [...unnamed, ...remarks.values()] };
}

/** Not blank in the columns that are read, and not the header again, as where two sheets were joined. */
function isData(cells: string[], header: Header): boolean {
  for (const positions of header.positions.values()) {
    if (positions.some((at) => cells[at]?.trim() && cells[at].trim() !== header.cells[at])) return true;
  }
  return false;
}

function cellsOf(cells: string[], { positions }: Header): Cell {
  return (name) => {
    let joined = '';
    for (const at of positions.get(name) ?? []) {
      const text = unguardCell(cells[at]?.trim() ?? '');
      if (text) joined = joined ? `${joined};${text}` : text;
    }
    return joined;
  };
}

function readRow(number: number, cell: Cell, dates: DateColumn, remark: Remark): SheetRow {
  const row: SheetRow = {
    number,
    file: cell('file') || undefined,
    ref: KEY_COLUMNS.item.map(cell).find(Boolean),
    result: cell('result') || undefined,
    fields: {},
    cells: fieldCells(cell),
    problems: [],
  };
  placeByCoordinates(row, cell, remark);
  for (const { name } of FIELDS) {
    const text = row.cells[name];
    if (text === undefined) continue;
    const { value, problem, notes } = readCell(name, text, dates);
    if (value !== undefined) Object.assign(row.fields, { [name]: value });
    if (problem) row.problems.push(problem);
    for (const kind of notes ?? []) remark(kind, text, String(value ?? ''));
  }
  return row;
}

function fieldCells(cell: Cell): FieldTexts {
  const texts: FieldTexts = {};
  for (const { name } of FIELDS) {
    const text = cleanText(cell(name));
    if (text) texts[name] = text;
  }
  const visibility = visibilityText(texts.is_public, cell('private'));
  if (visibility) texts.is_public = visibility;
  return texts;
}

function placeByCoordinates(row: SheetRow, cell: Cell, remark: Remark): void {
  const [latitude, longitude] = [cell('latitude'), cell('longitude')];
  if (!/\d/.test(latitude + longitude)) return;
  const pair = joinCoordinates(latitude, longitude);
  if (!pair) {
    row.problems.push({ kind: 'bad_location', field: 'location', value: `${latitude}; ${longitude}` });
    return;
  }
  if (row.cells.location && row.cells.location !== pair) remark('place_dropped', row.cells.location);
  row.cells.location = pair;
}
