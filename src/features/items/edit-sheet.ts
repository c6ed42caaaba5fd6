import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isWebAddress } from '../../domain/address.js';
import type { ColumnChoices } from '../../domain/columns.js';
import { type FieldName, FIELDS } from '../../domain/fields.js';
import type { Locale } from '../../domain/locale.js';
import type { Saber } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import { type Connection, requireLogin } from '../../engine/connection.js';
import { asMember } from '../../engine/items.js';
import { matchFiles } from '../../files/sheet/match.js';
import { readSheet, type Sheet, type SheetProblem, type SheetRow } from '../../files/sheet/read.js';
import type { SheetNote } from '../../files/sheet/sheet.js';
import { inspect } from '../../files/walk.js';
import { prepareLookUp } from '../search/look-up.js';
import type { Origin } from '../upload/entry.js';
import { editMany, type ItemEdit } from './edit-many.js';
import { changesByRows, staleness, storedText } from './sheet-changes.js';

/** The rows of a report that put nothing on the mucua. */
const WITHOUT_ITEM = ['failed', 'ignored'];
const CLEARABLE = FIELDS.flatMap(({ name, shape }) => (shape === 'choice' || shape === 'switch' ? [] : name));

export interface RowEdit extends Omit<ItemEdit, 'item' | 'result'> {
  row: number;
  ref: string;
  item?: Saber;
  /** `planned` until it is sent. `skipped` is a report's row that has no item of its own. */
  result: 'planned' | 'updated' | 'unchanged' | 'skipped' | 'failed';
  problems: SheetProblem[];
  /** It failed because it may be older than its item. */
  isStale?: boolean;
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
  /** Where the paths of its files start; the sheet's own folder unless given. */
  folder?: string;
  /** Also applies the rows whose item may have changed since the sheet was written. */
  force?: boolean;
}

/** Compares a sheet with the mucua, and writes nothing. */
export async function planSheetEdit(connection: Connection, request: SheetEditRequest): Promise<SheetEdit> {
  const { columns, encoding } = request;
  const path = resolve(connection.host.cwd, request.path);
  const read = await readSheet(path, { columns, encoding, key: 'item' });
  const sheet = { ...read, rows: read.rows.map((row) => withoutForeignRef(row, read)) };
  await requireLogin(connection);
  const edits: RowEdit[] = [];
  const refs = new Map<SheetRow, string>();
  const byFile: SheetRow[] = [];
  for (const row of sheet.rows) {
    if (WITHOUT_ITEM.includes(row.result ?? '')) edits.push(editOf(row, 'skipped'));
    else if (row.ref) refs.set(row, row.ref);
    else if (row.file) byFile.push(row);
    else edits.push({ ...editOf(row, 'failed'), problems: row.problems });
  }
  const folder = resolve(connection.host.cwd, request.folder ?? dirname(path));
  for (const [row, { ref, ...fault }] of await itemsOfFiles(
    connection,
    folder,
    { ...sheet, rows: byFile },
    request,
  )) {
    if (ref) refs.set(row, ref);
    else edits.push({ ...editOf(row, 'failed'), ...fault });
  }

  const find = await prepareLookUp(asMember(connection), [...refs.values()]);
  const rowsByItem = new Map<string, { item: Saber; rows: SheetRow[] }>();
  await runBatch<[SheetRow, string], unknown>(connection, [...refs], {
    step: 'checking',
    async work([row, ref]) {
      const item = await find(ref);
      return rowsByItem.get(item.ref)?.rows.push(row) ?? rowsByItem.set(item.ref, { item, rows: [row] });
    },
    failed: ([row], failure) => edits.push({ ...editOf(row, 'failed'), failure }),
  });

  const savedAt = request.force ? undefined : statSync(path).mtimeMs;
  const compared = [...rowsByItem.values()].map(({ item, rows }) => editsOfItem(item, rows, sheet, savedAt));
  const blanks = compared.reduce((sum, each) => sum + each.blanks, 0);
  for (const each of compared) edits.push(...each.edits);
  edits.sort((first, second) => first.row - second.row);
  return { sheet: { ...sheet, notes: sheet.notes.filter((note) => matters(note, edits)) }, edits, blanks };
}

/** Beside a file, another system's `ref` or `link` is a shelf mark or a web page. */
function withoutForeignRef(row: SheetRow, { columns }: Sheet): SheetRow {
  const isOurs =
    columns.includes('smid') || /^[^/\s]+(?:\/[^/\s]+){2}$|\/(?:midia|blog)\//.test(row.ref ?? '');
  return row.file && !isOurs ? { ...row, ref: undefined } : row;
}

type FoundItem = { ref?: string } & Partial<Pick<RowEdit, 'failure' | 'problems'>>;

/** By the bytes of each row's file, so that the sheet of an upload also serves after it. */
async function itemsOfFiles(
  connection: Connection,
  folder: string,
  sheet: Sheet,
  { locale }: SheetEditRequest,
): Promise<Map<SheetRow, FoundItem>> {
  const found = new Map<SheetRow, FoundItem>();
  if (sheet.rows.length === 0) return found;
  const matches = await matchFiles(folder, sheet);
  const files: { row: SheetRow; path: string; origin: Origin }[] = [];
  for (const row of sheet.rows) {
    const path = row.file ?? '';
    const { location, problem } = matches.get(path) ?? {};
    const file = location && inspect({ path, location });
    found.set(row, { problems: [problem ?? { kind: 'not_uploaded' }] });
    if (isWebAddress(path)) files.push({ row, path, origin: { url: path, size: 0 } });
    else if (file && file.is === 'file') files.push({ row, path, origin: { ...file, isNamed: true } });
    else if (file && file.is === 'unreadable') found.set(row, { failure: file.failure });
  }
  const { findStored } = await import('../upload/find-stored.js');
  const stored = await findStored(
    asMember(connection),
    files.map(({ path, origin }) => ({ path, origin })),
    locale,
  );
  files.forEach(({ row }, at) => {
    const each = stored[at];
    if (each?.ref ?? each?.failure) found.set(row, each);
  });
  return found;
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
    onResult,
  });
}

/** The result for an item goes on the first row that names it. Without `savedAt`, no row is too old. */
function editsOfItem(
  item: Saber,
  rows: SheetRow[],
  sheet: Sheet,
  savedAt?: number,
): Omit<SheetEdit, 'sheet'> {
  // In a report, a copy that was skipped points at its original, and must not rename it.
  const hasOriginal = rows.some(({ result }) => result === 'uploaded' || result === 'planned');
  const isCopy = (row: SheetRow): boolean => hasOriginal && row.result === 'skipped';
  const own = rows.filter((row) => !isCopy(row));
  const found = changesByRows(item, own, sheet);
  const isChanged = found.differences.length > 0;
  const stale = isChanged && savedAt !== undefined && staleness(item, own, found.changes, sheet, savedAt);
  if (stale) found.problems.push(stale);
  const result = found.problems.length > 0 ? 'failed' : isChanged ? 'planned' : 'unchanged';
  const edits = [
    ...own.slice(0, 1).map((row) => ({
      ...editOf(row, result),
      ref: row.ref ?? item.ref,
      ...found,
      item,
      isStale: Boolean(stale),
    })),
    ...rows.filter(isCopy).map((row) => ({ ...editOf(row, 'skipped'), item })),
  ];
  const isBlank = (name: FieldName): boolean =>
    sheet.columns.includes(name) && storedText(item, name) !== '' && own.every(({ cells }) => !cells[name]);
  return { edits, blanks: result === 'failed' ? 0 : CLEARABLE.filter(isBlank).length };
}

/** When nothing changes, only the notes about new values that could not be read matter. */
function matters(note: SheetNote, edits: RowEdit[]): boolean {
  if (!('row' in note) || edits.some(({ result }) => result === 'planned')) return true;
  const item = edits.find(({ row }) => row === note.row)?.item;
  return (
    !note.read && !(item && note.value && FIELDS.some(({ name }) => storedText(item, name) === note.value))
  );
}

function editOf({ number, ref = '' }: SheetRow, result: RowEdit['result']): RowEdit {
  return { row: number, ref, result, changes: {}, differences: [], problems: [] };
}
