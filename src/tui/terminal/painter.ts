import { widthOf } from '../../present/columns.js';
import { toAscii } from './ascii.js';
import { type Cell, cellsOf, isBlank, isGrid, looksSame, textOfCells } from './cells.js';
import { PLACEHOLDER } from './graphic-layer.js';

export interface Abilities {
  hasColour: boolean;
  isAscii: boolean;
}

/** Unchanged cells cheaper to write again than to jump over. */
const SHORTEST_JUMP = 8;
const EMOJI = /\p{Extended_Pictographic}|\p{Regional_Indicator}|\u20e3/u;
const ERASE_TO_END = '\x1b[K';

/** Ink redraws the whole frame on every change. This sends only the cells that differ from the last one. */
export class Painter {
  #lines: string[] = [];
  #cells: Cell[][] = [];

  constructor(private readonly abilities: Abilities) {}

  /** Call when the screen has been cleared. */
  forget(): void {
    this.#lines = [];
    this.#cells = [];
  }

  /** The bytes that turn the last frame into this one. */
  paint(frame: string, rows: number): string {
    const lines = frame.split('\n');
    let bytes = '';
    for (let row = 0; row < rows; row++) {
      const line = lines[row] ?? '';
      if (line === (this.#lines[row] ?? '')) continue;
      const cells = cellsOf(this.abilities.isAscii ? toAscii(line) : line, this.abilities.hasColour);
      cells.length = cells.findLastIndex((cell) => !isBlank(cell)) + 1;
      bytes += rowChanges(row, this.#cells[row] ?? [], cells);
      this.#lines[row] = line;
      this.#cells[row] = cells;
    }
    return bytes;
  }
}

function rowChanges(row: number, before: Cell[], after: Cell[]): string {
  const moveTo = (column: number): string => `\x1b[${row + 1}${column > 0 ? `;${column + 1}` : ''}H`;
  if (!isGrid(before) || !isGrid(after)) return moveTo(0) + ERASE_TO_END + realigned(after);
  const patched = cellChanges(moveTo, before, after);
  // Erasing the row would take a part of the picture, which would all have to be sent again.
  if (after.some(({ text }) => text.search(PLACEHOLDER) === 0)) return patched;
  // Where a bar or a long text is gone, erasing is cheaper than writing spaces over it.
  const rewritten = moveTo(0) + ERASE_TO_END + cellChanges(moveTo, [], after);
  return rewritten.length < patched.length ? rewritten : patched;
}

function cellChanges(moveTo: (column: number) => string, before: Cell[], after: Cell[]): string {
  let bytes = '';
  let cursor = -1;
  for (let start = 0; start < after.length; start++) {
    if (looksSame(before[start], after[start])) continue;
    let end = start + 1;
    for (let next = end; next < after.length && next - end < SHORTEST_JUMP; next++) {
      if (!looksSame(before[next], after[next])) end = next + 1;
    }
    bytes += moveTo(start) + textOfCells(after.slice(start, end));
    cursor = start = end;
  }
  if (before.length <= after.length) return bytes;
  return bytes + (cursor === after.length ? '' : moveTo(after.length)) + ERASE_TO_END;
}

/**
 * Terminals disagree about the width of an emoji, so the cursor is put right after each. Where one is drawn too wide,
 * what follows covers its excess, and no letter is lost.
 */
function realigned(cells: Cell[]): string {
  const line = cells.map(({ text }) => text).join('');
  let bytes = '';
  let [start, end, column] = [0, 0, 0];
  for (const { segment } of new Intl.Segmenter().segment(line)) {
    end += [...segment].length;
    column += widthOf(segment);
    if (!EMOJI.test(segment)) continue;
    bytes += `${textOfCells(cells.slice(start, end))}\x1b[${column + 1}G`;
    start = end;
  }
  return bytes + textOfCells(cells.slice(start));
}
