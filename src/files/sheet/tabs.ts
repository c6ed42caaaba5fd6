/** From a sheet's bytes to grids of text. */
import { Failure } from '../../domain/failure.js';
import { readText } from '../text.js';
import { readCsv } from './csv.js';
import { type Header, VISIBILITY_COLUMNS } from './header.js';
import { isMisread, reread } from './misread.js';
import type { Grid, Tab } from './sheet.js';

export const MAX_SHEET_BYTES = 100_000_000;
/** A zip, or an old Office file. */
const WORKBOOK = /^(?:504b0304|d0cf11e0)/;

/** CSV, TSV, xlsx, ods and xls are told apart by content. */
export async function readTabs(
  path: string,
  bytes: Buffer,
  encoding: string | undefined,
  headerOf: (grid: Grid) => Header,
): Promise<Tab[]> {
  if (WORKBOOK.test(bytes.toString('hex', 0, 4))) {
    const tabs = await (await import('./workbook.js')).workbookTabs(path, bytes);
    return tabs.map((tab) =>
      isMisread(tab.grid[0]?.[0]) ? { ...tab, grid: tab.grid.map((cells) => cells.map(reread)) } : tab,
    );
  }
  const { text: padded, guessed } = await readText(bytes, encoding);
  const text = padded.replace(/(?<!\0)\0+$/, '');
  if (text.includes('\0') || text.startsWith('%PDF')) throw new Failure('sheet_format', { path });
  return [{ name: '', guessed, ...readCsv(isMisread(text) ? reread(text) : text, headerOf) }];
}

/** A merged value holds for all its rows. Sideways it reaches only the columns that can hide an item. */
export function fillMerges({ grid, merges = [] }: Tab, header: Header): void {
  const hiding = VISIBILITY_COLUMNS.flatMap((name) => header.positions.get(name) ?? []);
  const isFilled = grid.map((cells) => cells.some(Boolean));
  for (const { startRow, endRow, startCol, endCol } of merges) {
    const value = grid[startRow]?.[startCol];
    if (!value || startRow <= header.index) continue;
    const columns = [startCol, ...hiding.filter((column) => column > startCol && column <= endCol)];
    for (let row = startRow; row <= Math.min(endRow, grid.length - 1); row++) {
      const cells = isFilled[row] ? grid[row] : undefined;
      for (const column of cells ? columns : []) {
        while (cells && cells.length < column) cells.push('');
        if (cells) cells[column] = value;
      }
    }
  }
}
