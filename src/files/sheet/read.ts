import iconv from 'iconv-lite';
import type { ColumnChoices, ColumnName } from '../../domain/columns.js';
import { Failure } from '../../domain/failure.js';
import { readSmallFile } from '../small-file.js';
import { findHeader, type Header, isSameHeader, KEY_COLUMNS, VISIBILITY_COLUMNS } from './header.js';
import { readRows } from './rows.js';
import type { Grid, Sheet, SheetKey, SheetNote, Tab } from './sheet.js';
import { fillMerges, MAX_SHEET_BYTES, readTabs } from './tabs.js';

export type { Sheet, SheetNote, SheetProblem, SheetRow } from './sheet.js';

const HEADERS_SHOWN = 200;

export interface SheetOptions {
  columns?: ColumnChoices;
  /** `file` unless given. */
  key?: SheetKey;
  /** The code page of a text that is not Unicode; guessed unless given. */
  encoding?: string;
}

/** Reads CSV, TSV, xlsx, ods or xls, told apart by content. Fails unless there is a header and a row below it. */
export async function readSheet(
  path: string,
  { columns = {}, key = 'file', encoding }: SheetOptions = {},
): Promise<Sheet> {
  if (encoding !== undefined && !iconv.encodingExists(encoding))
    throw new Failure('bad_encoding', { value: encoding });
  const headerOf = (grid: Grid): Header => findHeader(grid, key, columns);
  const all = await readTabs(path, await readSmallFile(path, MAX_SHEET_BYTES), encoding, headerOf);
  const row = all[0]?.openQuote;
  if (row) throw new Failure('sheet_open_quote', { path, row });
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
  const { rows, notes, dateOrder } = readRows(tab, header, key);
  if (rows.length === 0) throw new Failure('sheet_empty', { path });
  const unread = others.map(({ name }): SheetNote => ({ kind: 'other_tab', value: name, used: tab.name }));
  return {
    path,
    columns: [...header.positions.keys()],
    unknownColumns: header.unknown,
    dateOrder,
    rows,
    notes: [...unread, ...assumed, ...header.notes, ...notes],
  };
}

function checkHeader(path: string, header: Header, key: SheetKey, columns: ColumnChoices): void {
  const found = header.cells.filter(Boolean).join(', ').slice(0, HEADERS_SHOWN);
  const absent = Object.values(columns)
    .flatMap((names) => names.split('\n'))
    .find((name) => !header.cells.some((cell) => isSameHeader(cell, name)));
  if (absent !== undefined) throw new Failure('sheet_lacks_column', { path, header: absent, found });
  if (!header.hasKey) throw new Failure(`sheet_lacks_${key}`, { path, found });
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
