import type { ColumnChoices } from '../../domain/columns.js';
import { dateOrderOf } from '../../domain/dates.js';
import { Failure } from '../../domain/failure.js';
import type { Locale } from '../../domain/locale.js';
import { readSmallFile } from '../small-file.js';
import { decodeText } from '../text.js';
import { csvGrid } from './csv.js';
import { findHeader, type Header, isSameHeader } from './header.js';
import { readRows } from './rows.js';
import type { Grid, Sheet, SheetKey, SheetNote } from './sheet.js';
import type { Tab } from './xlsx.js';

export type { Sheet, SheetNote, SheetProblem, SheetRow } from './sheet.js';

const MAX_SHEET_BYTES = 100_000_000;
const HEADERS_SHOWN = 200;

export interface SheetOptions {
  locale: Locale;
  columns?: ColumnChoices;
  /** `file` unless given. */
  key?: SheetKey;
}

/** Reads CSV, TSV or xlsx, told apart by content. Fails unless there is a header and a row below it. */
export async function readSheet(
  path: string,
  { locale, columns = {}, key = 'file' }: SheetOptions,
): Promise<Sheet> {
  const headerOf = (grid: Grid): Header => findHeader(grid, key, columns);
  const tabs = (await readTabs(path, headerOf)).map((tab) => ({ ...tab, header: headerOf(tab.grid) }));
  const [first, ...others] = tabs.filter(({ header }) => header.hasKey);
  const tab = first ?? tabs.find(({ header }) => header.cells.some(Boolean));
  if (!tab) throw new Failure('sheet_empty', { path });
  const { header, grid } = tab;
  checkHeader(path, header, key, columns);

  const { rows, notes } = readRows(grid, header, key, dateOrderOf(locale));
  if (rows.length === 0) throw new Failure('sheet_empty', { path });
  const unread = others.map(({ name }): SheetNote => ({ kind: 'other_tab', value: name, used: tab.name }));
  return {
    path,
    columns: [...header.positions.keys()],
    unknownColumns: header.unknown,
    rows,
    notes: [...unread, ...header.notes, ...notes],
  };
}

async function readTabs(path: string, headerOf: (grid: Grid) => Header): Promise<Tab[]> {
  const bytes = await readSmallFile(path, MAX_SHEET_BYTES);
  if (bytes.toString('latin1', 0, 4) === 'PK\x03\x04')
    return (await import('./xlsx.js')).xlsxTabs(path, bytes);
  const text = decodeText(bytes).replace(/(?<!\0)\0+$/, '');
  if (text.includes('\0') || text.startsWith('%PDF')) throw new Failure('sheet_format', { path });
  return [{ name: '', grid: csvGrid(path, text, (start) => headerOf(start).rating) }];
}

function checkHeader(path: string, header: Header, key: SheetKey, columns: ColumnChoices): void {
  const found = header.cells.filter(Boolean).join(', ').slice(0, HEADERS_SHOWN);
  const absent = Object.values(columns).find(
    (name) => !header.cells.some((cell) => isSameHeader(cell, name)),
  );
  if (absent !== undefined) throw new Failure('sheet_lacks_column', { path, header: absent, found });
  if (!header.hasKey) throw new Failure(`sheet_lacks_${key}`, { path, found });
}
