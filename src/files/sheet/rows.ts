import type { ColumnName } from '../../domain/columns.js';
import { readStatus, saysHide, visibilityText } from '../../domain/field-words.js';
import { cleanText, FIELDS, type FieldTexts } from '../../domain/fields.js';
import { positionIn } from '../../domain/geojson.js';
import { joinCoordinates } from '../../domain/locations.js';
import { type DateColumn, dateColumnOf, readCell } from './cells.js';
import { unguardCell } from './guard.js';
import { type Header, VISIBILITY_COLUMNS } from './header.js';
import { markFinder } from './row-marks.js';
import {
  columnLetter,
  NOT_CALCULATED,
  type RowNoteKind,
  type Sheet,
  type SheetKey,
  type SheetNote,
  type SheetRow,
  type Tab,
} from './sheet.js';

type Remark = (kind: RowNoteKind, value: string, read?: string) => void;
/** The filled cells under a column's headers. */
type Cells = (name: ColumnName) => string[];

/** The rows below the header, without the blank ones. */
export function readRows(
  { grid, hiddenRows, isCut }: Tab,
  header: Header,
  key: SheetKey,
): Pick<Sheet, 'rows' | 'notes' | 'dateOrder'> {
  const lines = grid
    .map((cells, index) => ({ cells, number: index + 1 }))
    .slice(header.index + 1)
    .filter(({ cells }) => isData(cells, header));
  const dates = dateColumnOf(
    lines.map(({ cells }) => cellsOf(cells, header)('date').join()),
    header.cells,
  );
  // Some programs end every row with a separator.
  const shortest = lines.reduce((least, { cells }) => Math.min(least, cells.length), Infinity);
  const width = Math.max(header.cells.length, shortest);
  const remarks = new Map<RowNoteKind, Extract<SheetNote, { row: number }>>();

  const isTainacan = header.cells[header.positions.get('file')?.[0] ?? -1] === 'special_document';

  const hasMark = markFinder(header);
  const readColumns = new Set([...header.positions.values()].flat());

  const rows = lines.map(({ cells, number }) => {
    const remark: Remark = (kind, value, read) => {
      const note = remarks.get(kind) ?? { kind, row: number, count: 0, value, read };
      remarks.set(kind, { ...note, count: note.count + 1 });
    };
    const row = readRow(number, cells, header, dates, remark);
    if (isCut && number === lines.at(-1)?.number) {
      const lost = VISIBILITY_COLUMNS.flatMap((name) => header.positions.get(name) ?? []);
      if (lost.some((at) => at >= cells.length)) row.problems.push({ kind: 'cut_short' });
      else remark('cut_short', '');
    }
    if (isTainacan && row.file) row.file = row.file.replace(/^(?:file|url):(?!\/\/)/, '');
    if (hiddenRows?.has(number - 1)) row.isHidden = true;
    // An upload names each of them among its results.
    if (row.isHidden && key === 'item') remark('hidden_row', '');
    // A separator typed inside a cell pushes all that follows into the wrong columns.
    if (cells.length > width || cells.slice(header.cells.length).some((cell) => cell.trim())) {
      row.problems.unshift({ kind: 'extra_cells', value: cells.join(' | ') });
    }
    if (!(row.file ?? (key === 'item' && row.ref))) row.problems.unshift({ kind: `no_${key}` });
    if (hasMark(row, cells)) row.hasMark = true;
    const unread = cells.filter((cell, at) => cell.trim() && !readColumns.has(at));
    if (unread.length > 0) row.unread = unread;
    return row;
  });

  const unnamed = header.cells.flatMap((cell, at): SheetNote[] =>
    !cell && lines.some(({ cells }) => cells[at]?.trim())
      ? [{ kind: 'unnamed_column', value: columnLetter(at) }]
      : [],
  );
  const wanted = key === 'item' ? rows.filter(({ isHidden }) => !isHidden) : rows;
  return {
    rows: wanted,
    notes: [...unnamed, ...remarks.values()],
    dateOrder: dates.basis === 'values' ? dates.order : undefined,
  };
}

/** Not blank in the columns that are read, and not the header again, as where two sheets were joined. */
function isData(cells: string[], header: Header): boolean {
  for (const positions of header.positions.values()) {
    if (positions.some((at) => cells[at]?.trim() && cells[at].trim() !== header.cells[at])) return true;
  }
  return false;
}

function cellsOf(cells: string[], { positions }: Header): Cells {
  return (name) => positions.get(name)?.flatMap((at) => unguardCell(cells[at]?.trim() ?? '') || []) ?? [];
}

function readRow(
  number: number,
  written: string[],
  header: Header,
  dates: DateColumn,
  remark: Remark,
): SheetRow {
  const cells = cellsOf(written, header);
  const cell = (name: ColumnName): string | undefined => cells(name)[0];
  const row: SheetRow = {
    number,
    file: cell('file'),
    ref: cell('ref') ?? cell('smid') ?? cell('link'),
    result: cell('result'),
    fields: {},
    cells: fieldCells(cells),
    problems: [],
  };
  const smid = cell('smid');
  if (smid)
    row.member = {
      smid,
      isIndexed: cell('created') !== undefined,
      caption: cell('file_caption'),
      name: cell('stored_name'),
    };
  if (row.ref && cell('fingerprint')) row.fingerprint = cell('fingerprint');
  for (const at of header.positions.get('additions') ?? []) addLine(row, header.cells[at], written[at]);
  for (const { name } of FIELDS) {
    const text = row.cells[name];
    if (text === undefined) continue;
    const { value, problem, notes } = readCell(name, text, dates);
    if (value !== undefined) Object.assign(row.fields, { [name]: value });
    if (problem) row.problems.push(problem);
    for (const kind of notes ?? []) remark(kind, text, String(value ?? ''));
  }
  placeByCoordinates(row, cells, header, remark);
  return row;
}

function fieldCells(cells: Cells): FieldTexts {
  const statuses = cells('status');
  const chosen: FieldTexts = {
    is_public: visibilityText(cells('is_public'), cells('private'), statuses) ?? '',
    status: statuses.find(readStatus) ?? statuses.find((text) => !saysHide(text)) ?? '',
  };
  const texts: FieldTexts = {};
  for (const { name } of FIELDS) {
    const text = cleanText(chosen[name] ?? cells(name).join('\n'));
    if (text) texts[name] = text;
  }
  return texts;
}

/** An item has one location, and the map needs the coordinates. So a place's name moves to the description. */
function placeByCoordinates(row: SheetRow, cells: Cells, header: Header, remark: Remark): void {
  const [latitude, longitude] = [cells('latitude').join(), cells('longitude').join()];
  if (!/\d/.test(latitude + longitude)) return;
  const pair = joinCoordinates(latitude, longitude);
  const { location } = row.fields;
  if (location === '' || positionIn(location)) {
    row.coordinates = pair;
    return;
  }
  const typed = [latitude, longitude].filter(Boolean).join('; ');
  const headerOf = (name: ColumnName): string | undefined =>
    header.cells[header.positions.get(name)?.[0] ?? -1];
  if (!pair) remark('odd_location', typed);
  if (location && !pair)
    return addLine(row, [headerOf('latitude'), headerOf('longitude')].filter(Boolean).join(', '), typed);
  if (location) {
    addLine(row, headerOf('location'), location);
    remark('place_moved', location);
  }
  row.fields.location = row.cells.location = pair ?? typed;
}

function addLine(row: SheetRow, heading = '', cell = ''): void {
  const text = cleanText(unguardCell(cell.trim()));
  if (text && text !== NOT_CALCULATED) (row.additions ??= []).push(`${cleanText(heading)}: ${text}`);
}
