/** A sheet that merely lies among the files. It gives them no fields, but what it hides must stay hidden. */
import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { isWebAddress } from '../../domain/address.js';
import { codeOf, isFailure } from '../../domain/failure.js';
import { hasIdentityNumber, isPersonalColumn } from '../../domain/personal.js';
import { typeByName } from '../media-type.js';
import { readableName } from '../names.js';
import { CODE_PAGES } from '../text.js';
import { findHeader, type Header, HEADER_ROWS } from './header.js';
import { readRows } from './rows.js';
import type { Grid, SheetRow, Tab } from './sheet.js';
import { fillMerges, MAX_SHEET_BYTES, readTabs } from './tabs.js';

/** Enough of a huge table to tell whether it lists files. */
const START_BYTES = 1_000_000;

export interface LooseSheet {
  /** It describes files, or may. Other tables are ordinary files. */
  listsFiles: boolean;
  /** The files that it does not want shown, in any tab: by a value, a value not understood, or by being hidden. */
  hidden: string[];
  /** It holds people's identity numbers, phones or passwords. */
  isPersonal?: true;
  /** Why it may hide more than that. Never set for a table that is known to list no files. */
  unread?: 'open_quote' | 'cut_short' | 'too_large' | 'damaged';
}

export async function readLooseSheet(location: string | Buffer): Promise<LooseSheet> {
  let isTooLarge = false;
  try {
    isTooLarge = (await stat(location)).size > MAX_SHEET_BYTES;
    const bytes = await (isTooLarge
      ? buffer(createReadStream(location, { end: START_BYTES }))
      : readFile(location));
    const tabs = await everyReading(readableName(location), bytes);
    const rows = tabs.flatMap((tab) => rowsOf(tab));
    const hidden = [...new Set(rows.flatMap((row) => (row.file && hides(row) ? row.file : [])))];
    const listsFiles = hidden.length > 0 || rows.some(({ file }) => isFileName(file));
    const [{ openQuote, isCut } = {}] = tabs;
    const unread = isTooLarge ? 'too_large' : openQuote ? 'open_quote' : isCut ? 'cut_short' : undefined;
    return {
      listsFiles,
      hidden,
      isPersonal: tabs.some(isPersonal) || undefined,
      unread: listsFiles ? unread : undefined,
    };
  } catch (error) {
    if (!isFailure(error) && !codeOf(error)) throw error;
    isTooLarge ||= isFailure(error, 'sheet_too_large') || isFailure(error, 'input_too_big');
    return { listsFiles: true, hidden: [], unread: isTooLarge ? 'too_large' : 'damaged' };
  }
}

/** A wrong guess of the encoding would garble a private file's name, and so publish it. */
async function everyReading(path: string, bytes: Buffer): Promise<Tab[]> {
  const tabs = await readTabs(path, bytes, undefined, headerOf);
  for (const encoding of tabs[0]?.guessed ? ['utf-8', ...CODE_PAGES] : [])
    tabs.push(...(await readTabs(path, bytes, encoding, headerOf)));
  return tabs;
}

function isPersonal({ grid }: Tab): boolean {
  return grid.some((cells, row) =>
    cells.some((cell) => hasIdentityNumber(cell) || (row < HEADER_ROWS && isPersonalColumn(cell))),
  );
}

function headerOf(grid: Grid): Header {
  return findHeader(grid, 'file', {});
}

function rowsOf(tab: Tab): SheetRow[] {
  const found = headerOf(tab.grid);
  const header = found.hasKey ? found : withFileColumn(tab.grid, found);
  if (!header) return [];
  fillMerges(tab, header);
  const { rows } = readRows(tab, header, 'file');
  return tab.isHidden ? rows.map((row) => ({ ...row, isHidden: true })) : rows;
}

/** Nobody can give `--column` for this sheet, so its files are known by their names, under any heading or none. */
function withFileColumn(grid: Grid, header: Header): Header | undefined {
  const row = grid.slice(0, HEADER_ROWS * 2).findIndex((cells) => cells.some(isFileName));
  const column = grid[row]?.findIndex(isFileName);
  if (column === undefined) return undefined;
  if (header.index < row) return { ...header, positions: new Map([...header.positions, ['file', [column]]]) };
  const cells = header.cells.map(() => '');
  return { ...header, index: row - 1, cells, positions: new Map([['file', [column]]]) };
}

function isFileName(cell: string | undefined): boolean {
  return cell !== undefined && typeByName(cell) !== undefined && !isWebAddress(cell) && !cell.includes('@');
}

function hides({ isHidden, hasMark, fields }: SheetRow): boolean {
  return Boolean(isHidden ?? hasMark) || fields.is_public === false;
}
