import { resolve } from 'node:path';
import type { ColumnChoices } from '../../domain/columns.js';
import { cleanText, type FieldName, FIELDS, fieldText, readField } from '../../domain/fields.js';
import type { Locale } from '../../domain/locale.js';
import type { Fields, Saber } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import { type Connection, requireLogin } from '../../engine/connection.js';
import { asMember } from '../../engine/items.js';
import { readSheet, type Sheet, type SheetProblem, type SheetRow } from '../../files/sheet/read.js';
import { withoutControls } from '../../files/sheet/write.js';
import { prepareLookUp } from '../search/look-up.js';
import { editMany, type ItemEdit, planEdit } from './edit-many.js';

/** The rows of a report that put nothing on the mucua. */
const WITHOUT_ITEM = ['failed', 'ignored', 'planned'];
const CLEARABLE = FIELDS.flatMap(({ name, shape }) => (shape === 'choice' || shape === 'switch' ? [] : name));

export interface RowEdit extends Omit<ItemEdit, 'item' | 'result'> {
  row: number;
  ref: string;
  item?: Saber;
  /** `planned` until it is sent. `skipped` is a report's row that has no item of its own. */
  result: 'planned' | 'updated' | 'unchanged' | 'skipped' | 'failed';
  problems: SheetProblem[];
}

export interface SheetEdit {
  sheet: Sheet;
  edits: RowEdit[];
  /** Empty cells over fields that have a value. They clear nothing. */
  blanks: number;
}

export interface SheetEditRequest {
  path: string;
  locale: Locale;
  columns?: ColumnChoices;
  encoding?: string;
}

/** Compares a sheet with the mucua, and writes nothing. */
export async function planSheetEdit(connection: Connection, request: SheetEditRequest): Promise<SheetEdit> {
  const { locale, columns, encoding } = request;
  const sheet = await readSheet(resolve(connection.host.cwd, request.path), {
    locale,
    columns,
    encoding,
    key: 'item',
  });
  await requireLogin(connection);
  const find = await prepareLookUp(
    asMember(connection),
    sheet.rows.flatMap(({ ref }) => ref ?? []),
  );
  const edits: RowEdit[] = [];
  const rowsByItem = new Map<string, { item: Saber; rows: SheetRow[] }>();

  await runBatch<SheetRow, unknown>(connection, sheet.rows, {
    step: 'checking',
    async work(row) {
      if (WITHOUT_ITEM.includes(row.result ?? '') || (row.result && !row.ref))
        return edits.push(editOf(row, 'skipped'));
      if (!row.ref) return edits.push({ ...editOf(row, 'failed'), problems: row.problems });
      const item = await find(row.ref);
      return rowsByItem.get(item.ref)?.rows.push(row) ?? rowsByItem.set(item.ref, { item, rows: [row] });
    },
    failed: (row, failure) => edits.push({ ...editOf(row, 'failed'), failure }),
  });

  const compared = [...rowsByItem.values()].map(({ item, rows }) => editsOfItem(item, rows, sheet));
  const blanks = compared.reduce((sum, each) => sum + each.blanks, 0);
  for (const each of compared) edits.push(...each.edits);
  edits.sort((first, second) => first.row - second.row);
  return {
    sheet: edits.some(({ result }) => result === 'planned') ? sheet : withoutReadNotes(sheet),
    edits,
    blanks,
  };
}

/** Sends the planned rows. One whose field has changed since the plan fails alone. */
export async function applySheetEdit(
  connection: Connection,
  { edits }: SheetEdit,
  onResult: (edit: RowEdit) => unknown,
): Promise<{ results: RowEdit[]; actionId?: string }> {
  const planned = edits.filter(
    (edit): edit is RowEdit & { item: Saber; result: 'planned' } => edit.result === 'planned',
  );
  return editMany<RowEdit & ItemEdit>(connection, planned, {
    command: 'midia edit --sheet',
    mustRecord: false,
    onResult,
  });
}

/** The result for an item goes on the first row that names it. */
function editsOfItem(item: Saber, rows: SheetRow[], { columns }: Sheet): Omit<SheetEdit, 'sheet'> {
  // In a report, a copy that was skipped points at its original, and must not rename it.
  const hasOriginal = rows.some(({ result }) => result === 'uploaded');
  const isCopy = (row: SheetRow): boolean => hasOriginal && row.result === 'skipped';
  const own = rows.filter((row) => !isCopy(row));
  const { blanks, ...found } = compareRows(
    item,
    own,
    CLEARABLE.filter((name) => columns.includes(name)),
  );
  const result =
    found.problems.length > 0 ? 'failed' : found.differences.length > 0 ? 'planned' : 'unchanged';
  const edits = [
    ...own.slice(0, 1).map((row) => ({ ...editOf(row, result), ...found, item })),
    ...rows.filter(isCopy).map((row) => ({ ...editOf(row, 'skipped'), item })),
  ];
  return { edits, blanks };
}

/** When nothing changes, only the notes about values that could not be read matter. */
function withoutReadNotes(sheet: Sheet): Sheet {
  return { ...sheet, notes: sheet.notes.filter((note) => !('read' in note && note.read)) };
}

function editOf({ number, ref = '' }: SheetRow, result: RowEdit['result']): RowEdit {
  return { row: number, ref, result, changes: {}, differences: [], problems: [] };
}

type Comparison = Pick<RowEdit, 'changes' | 'differences' | 'problems'> & Pick<SheetEdit, 'blanks'>;

/** What the rows that name one item would change in it. `columns` are the sheet's fields that can be cleared. */
function compareRows(item: Saber, rows: SheetRow[], columns: FieldName[]): Comparison {
  const stored = (name: FieldName): string => cleanText(withoutControls(fieldText(item, name)));
  // An export may have values that bbx would refuse as input. They are a problem only when changed.
  const problems = rows
    .flatMap((row) => row.problems)
    .filter((problem) => !('field' in problem && problem.value === stored(problem.field)));

  const wanted: Fields = {};
  for (const { name } of FIELDS) {
    const withValue = rows.filter(({ fields }) => fields[name] !== undefined);
    const edited = withValue.filter((row) => !isSame(row, name, stored(name)));
    const [first] = edited;
    if (!first) continue;
    const text = fieldText(first.fields, name);
    const other = withValue.find(({ fields }) => fieldText(fields, name) !== text);
    if (other)
      problems.push({ kind: 'rows_disagree', field: name, value: `${first.number}, ${other.number}` });
    Object.assign(wanted, { [name]: first.fields[name] });
  }
  if (wanted.title === '') problems.push({ kind: 'no_title' });

  const { changes, differences } = planEdit(item, wanted);
  const blanks = columns.filter((name) => stored(name) && rows.every(({ cells }) => !cells[name])).length;
  return { changes, differences, problems, blanks };
}

/** The same text, or another spelling of it, as when Excel rewrites a date. */
function isSame({ cells, fields }: SheetRow, name: FieldName, stored: string): boolean {
  if (cells[name] === stored) return true;
  const isSpelledOneWay = name !== 'date' || /^\d{4}/.test(stored);
  const read = isSpelledOneWay ? readField(name, stored, 'day_first') : undefined;
  return read !== undefined && String(read) === String(fields[name]);
}
