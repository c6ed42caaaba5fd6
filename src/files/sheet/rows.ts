import { type ColumnName, recogniseHeader } from '../../domain/columns.js';
import { type DateOrder, orderShownBy, readDate } from '../../domain/dates.js';
import {
  questionsIn,
  readStatus,
  readVisibility,
  saysHide,
  saysNotToShow,
  visibilityText,
} from '../../domain/field-words.js';
import { cleanText, type FieldName, FIELDS, type FieldTexts, readField } from '../../domain/fields.js';
import { joinCoordinates } from '../../domain/locations.js';
import type { Fields } from '../../domain/saber.js';
import { fold } from '../../domain/text.js';
import { unguardCell } from './guard.js';
import { type Header, KEY_COLUMNS } from './header.js';
import {
  columnLetter,
  NOT_CALCULATED,
  type RowNoteKind,
  type SheetKey,
  type SheetNote,
  type SheetProblem,
  type SheetRow,
  type Tab,
} from './sheet.js';

type Remark = (kind: RowNoteKind, value: string, read?: string) => void;
/** The filled cells under a column's headers. */
type Cells = (name: ColumnName) => string[];

/** The rows below the header, without the blank ones. */
export function readRows(
  { grid, hiddenRows }: Tab,
  header: Header,
  key: SheetKey,
  usualOrder: DateOrder,
): { rows: SheetRow[]; notes: SheetNote[] } {
  const lines = grid
    .map((cells, index) => ({ cells, number: index + 1 }))
    .slice(header.index + 1)
    .filter(({ cells }) => isData(cells, header));
  const dates = dateColumnOf(
    lines.map(({ cells }) => cellsOf(cells, header)('date').join()),
    usualOrder,
  );
  // Some programs end every row with a separator.
  const shortest = lines.reduce((least, { cells }) => Math.min(least, cells.length), Infinity);
  const width = Math.max(header.cells.length, shortest);
  const remarks = new Map<RowNoteKind, Extract<SheetNote, { row: number }>>();

  const isTainacan = header.cells[header.positions.get('file')?.[0] ?? -1] === 'special_document';

  const hasMark = markFinder(header);

  const rows = lines.map(({ cells, number }) => {
    const remark: Remark = (kind, value, read) => {
      const note = remarks.get(kind) ?? { kind, row: number, count: 0, value, read };
      remarks.set(kind, { ...note, count: note.count + 1 });
    };
    const row = readRow(number, cellsOf(cells, header), dates, remark);
    if (isTainacan && row.file) row.file = row.file.replace(/^(?:file|url):(?!\/\/)/, '');
    if (hiddenRows?.has(number - 1)) row.isHidden = true;
    // An upload names each of them among its results.
    if (row.isHidden && key === 'item') remark('hidden_row', '');
    // A separator typed inside a cell pushes all that follows into the wrong columns.
    if (cells.length > width || cells.slice(header.cells.length).some((cell) => cell.trim())) {
      row.problems.unshift({ kind: 'extra_cells', value: cells.join(' | ') });
    }
    if (!(key === 'file' ? row.file : row.ref)) row.problems.unshift({ kind: `no_${key}` });
    if (hasMark(row, cells)) row.hasMark = true;
    return row;
  });

  const unnamed = header.cells.flatMap((cell, at): SheetNote[] =>
    !cell && lines.some(({ cells }) => cells[at]?.trim())
      ? [{ kind: 'unnamed_column', value: columnLetter(at) }]
      : [],
  );
  const wanted = key === 'item' ? rows.filter(({ isHidden }) => !isHidden) : rows;
  return { rows: wanted, notes: [...unnamed, ...remarks.values()] };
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

function readRow(number: number, cells: Cells, dates: DateColumn, remark: Remark): SheetRow {
  const cell = (name: ColumnName): string | undefined => cells(name)[0];
  const row: SheetRow = {
    number,
    file: cell('file'),
    ref: KEY_COLUMNS.item.map(cell).find(Boolean),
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
  placeByCoordinates(row, cells, remark);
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

function fieldCells(cells: Cells): FieldTexts {
  const statuses = cells('status');
  const chosen: FieldTexts = {
    is_public: visibilityText(cells('is_public'), cells('private'), statuses) ?? '',
    status: statuses.find(readStatus) ?? statuses.find((text) => !saysHide(text)) ?? '',
  };
  const texts: FieldTexts = {};
  for (const { name } of FIELDS) {
    const text = cleanText(chosen[name] ?? cells(name).join(';'));
    if (text) texts[name] = text;
  }
  return texts;
}

function placeByCoordinates(row: SheetRow, cells: Cells, remark: Remark): void {
  const [latitude, longitude] = [cells('latitude').join(), cells('longitude').join()];
  if (!/\d/.test(latitude + longitude)) return;
  const pair = joinCoordinates(latitude, longitude);
  if (!pair) {
    row.problems.push({ kind: 'bad_location', field: 'location', value: `${latitude}; ${longitude}` });
    return;
  }
  if (row.cells.location && row.cells.location !== pair) remark('place_dropped', row.cells.location);
  row.cells.location = pair;
}

/** Written in a cell to say "none", since an empty cell says nothing. */
const NONE = '-';

const UNKNOWN =
  /^(?:[?–—-]+|n[/.]?[ad]\.?|null|none|nan|s[/.] ?[dlf]\.?|sem (?:data|local)|sin fecha|senza data|unknown|undated|desconhecid[ao]|desconocid[ao]|sconosciut[ao])$/;
const FORMULA_ERROR =
  /^Err:\d{3}$|^#(?:NULL!|SPILL!|NAME\?|NOME\?|¿NOMBRE\?|REF!|RIF!|VALUE!|VALORE?!|¡\w+!|DIV\/0!|N\/[AD]|NUM!|ERROR!|#{3,})$/;
/** Typed into a cell formatted as a date, 1987 becomes the 1987th day since 1900. */
const YEAR_AS_DAY = /^1905-0[3-7]-/;
const GARBLED = /\uFFFD|Ã[\u00a1-\u00bf]|â€/;

/** How a column's dates are read: as its own values show, else as the locale has it. */
interface DateColumn {
  order: DateOrder;
  basis: 'values' | 'locale' | 'mixed';
}

interface CellReading {
  value?: Fields[FieldName];
  problem?: SheetProblem;
  notes?: RowNoteKind[];
}

function dateColumnOf(texts: Iterable<string>, usual: DateOrder): DateColumn {
  const shown = new Set([...new Set(texts)].map(orderShownBy));
  const [order, other] = (['day_first', 'month_first'] as const).filter((each) => shown.has(each));
  return order ? { order, basis: other ? 'mixed' : 'values' } : { order: usual, basis: 'locale' };
}

/** `text` is clean and not empty. */
function readCell(field: FieldName, text: string, dates: DateColumn): CellReading {
  if (text === NOT_CALCULATED) return { problem: { kind: 'not_calculated', field, value: text } };
  if (FORMULA_ERROR.test(text)) return { problem: { kind: 'formula_error', field, value: text } };
  if (text === NONE) return { value: readField(field, '', dates.order) };
  if ((field === 'date' || field === 'location') && UNKNOWN.test(fold(text))) return {};
  if (field === 'date') return readDateCell(text, dates);
  const value = readField(field, text, dates.order);
  if (value !== undefined) return GARBLED.test(text) ? { value, notes: ['garbled'] } : { value };
  if (field === 'type') return fold(text) === 'artigo' ? {} : { notes: ['foreign_type'] };
  if (field === 'status') return { notes: ['foreign_status'] };
  return { problem: { kind: field === 'location' ? 'bad_location' : 'bad_visibility', field, value: text } };
}

function readDateCell(text: string, { order, basis }: DateColumn): CellReading {
  const shown = basis === 'values' ? undefined : orderShownBy(text);
  if (shown === 'either' && basis === 'mixed')
    return { problem: { kind: 'mixed_dates', field: 'date', value: text } };
  const date = readDate(text, shown && shown !== 'either' ? shown : order);
  if (!date) return { problem: { kind: 'bad_date', field: 'date', value: text } };
  const notes: RowNoteKind[] = date.doubt ? [date.doubt] : [];
  if (shown === 'either') notes.push(order);
  if (YEAR_AS_DAY.test(date.value)) notes.push('year_as_day');
  return { value: date.value, notes };
}

/** What may mean "private" in a row, apart from its answer under a column of visibility. */

function markFinder(header: Header): (row: SheetRow, cells: string[]) => boolean {
  const read = new Set([...header.positions.values()].flat());
  const unread = header.cells.flatMap((heading, at) =>
    read.has(at) ? [] : { at, forbids: forbidsShowing(heading) },
  );
  return (row, cells) =>
    isDoubtful(row) || hasRemark(row) || unread.some(({ at, forbids }) => forbids(cells[at] ?? ''));
}

/** A cell that could not be read, or that fell off its row, may have said "private". */
function isDoubtful({ problems }: SheetRow): boolean {
  return problems.some(
    (problem) => !('field' in problem) || ['is_public', 'status'].includes(problem.field ?? ''),
  );
}

/** For a column that is not read: a remark such as "do not publish", or "no" to a question such as "May we show it?". */
function forbidsShowing(heading: string): (cell: string) => boolean {
  const name = recogniseHeader(heading)?.name;
  const questions =
    name === 'private'
      ? (['private'] as const)
      : name === 'is_public'
        ? (['public'] as const)
        : questionsIn(heading);
  // An answer may go on, as in "no, only for the family".
  const hides = (cell: string, question: 'public' | 'private'): boolean =>
    [cell, cell.replace(/(?:[,.;:!(–—]|\s-).*/s, '')].some(
      (text) => readVisibility(text, question) === false,
    );
  return (cell) =>
    cell !== '' && (saysNotToShow(cell) || questions.some((question) => hides(cell, question)));
}

/** In a row that answers "public?", such as those that bbx writes, these are only the item's own words. */
function hasRemark({ fields, cells: { title, description, rights } }: SheetRow): boolean {
  return (
    fields.is_public === undefined && [title, description, rights].some((text) => text && saysNotToShow(text))
  );
}
