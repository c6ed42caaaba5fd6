/** Makes a tab's grid say what a person sees in it. */
import type { ColumnName } from '../../domain/columns.js';
import { type Header, KEY_COLUMNS, VISIBILITY_COLUMNS } from './header.js';
import type { SheetNote, Tab } from './sheet.js';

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

/** What was hidden is not published. A hidden column may still name the file, or hide the item. */
export function dropHiddenColumns({ hiddenColumns }: Tab, { positions, cells }: Header): SheetNote[] {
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
