import { widthOf } from '../../present/columns.js';

/** One character on the screen. `style` holds its SGR parameters, such as `1;33`. */
export interface Cell {
  text: string;
  style: string;
}

// eslint-disable-next-line no-control-regex -- reading terminal codes is the point
const CODE_OR_CHARACTER = /\x1b\[([\d;]*)m|(\P{Cc})/gu;
const ENDS: Record<string, string[]> = {
  22: ['1', '2'],
  23: ['3'],
  24: ['4'],
  27: ['7'],
  39: ['fg'],
  49: ['bg'],
};

/** Reads a styled line. Only styles get through: any other control character is dropped. */
export function cellsOf(line: string, hasColour: boolean): Cell[] {
  const active = new Map<string, string>();
  const cells: Cell[] = [];
  let style = '';
  for (const [, code, text] of line.matchAll(CODE_OR_CHARACTER)) {
    if (text !== undefined) {
      cells.push({ text, style });
      continue;
    }
    for (const [parameter] of (code || '0').matchAll(/[34]8;5;\d+|[34]8;2;\d+;\d+;\d+|\d+/g)) {
      const slot = /^(3\d|9\d)/.test(parameter) ? 'fg' : /^(4\d|10\d)/.test(parameter) ? 'bg' : parameter;
      if (parameter === '0') active.clear();
      else if (ENDS[parameter]) ENDS[parameter].forEach((ended) => active.delete(ended));
      else if (hasColour || slot === parameter) active.set(slot, parameter);
    }
    style = [...active.values()].sort().join(';');
  }
  return cells;
}

/** The shortest ordinary way to write cells, starting and ending with no style. */
export function textOfCells(cells: Cell[]): string {
  let current = '';
  let text = '';
  for (const cell of cells) {
    // A space looks the same in any style that draws neither a background nor a line.
    const isInvisible = cell.text === ' ' && !showsOnSpace(cell.style) && !showsOnSpace(current);
    if (cell.style !== current && !isInvisible) {
      text += `\x1b[${current && cell.style ? ';' : ''}${cell.style}m`;
      current = cell.style;
    }
    text += cell.text;
  }
  return current ? `${text}\x1b[m` : text;
}

export function looksSame(first: Cell | undefined, second: Cell | undefined): boolean {
  if (isBlank(first) && isBlank(second)) return true;
  return first?.text === second?.text && first?.style === second?.style;
}

export function isBlank(cell: Cell | undefined): boolean {
  return !cell || (cell.text === ' ' && !showsOnSpace(cell.style));
}

/** Whether a cell's index is its column. Terminals disagree about emoji and combining marks. */
export function isGrid(cells: Cell[]): boolean {
  return cells.every(
    ({ text }) => text < '\u0300' || (/[\u2010-\u28ff\ufdd0\ufdd1]/.test(text) && widthOf(text) === 1),
  );
}

function showsOnSpace(style: string): boolean {
  return /(^|;)(4\d?|7|10\d)(;|$)/.test(style);
}
