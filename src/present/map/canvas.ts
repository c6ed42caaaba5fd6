import { widthOf } from '../columns.js';
import type { Style, StyleName } from '../style.js';
import type { Bounds, Plot } from './raster.js';
import { CELL, type MapSize } from './view.js';

/** What something is drawn with. A cell has one colour, so the later ink takes it. */
export interface Ink {
  style?: StyleName;
  /** Stands for its dots where there is no braille. Without one, the character follows their shape. */
  ascii?: string;
}

const BRAILLE = 0x2800;
/** By row, then column. */
const DOT_BITS = [0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80];
const [TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT] = [0x03, 0x18, 0x44, 0xa0];

/** Cells of dots, with text on top. */
export class Canvas implements Bounds {
  readonly width: number;
  readonly height: number;
  readonly #dots: Uint8Array;
  readonly #inks: (Ink | undefined)[] = [];
  readonly #texts: (string | undefined)[] = [];

  constructor(readonly size: MapSize) {
    this.width = size.columns * CELL.width;
    this.height = size.rows * CELL.height;
    this.#dots = new Uint8Array(size.columns * size.rows);
  }

  pen(ink: Ink): Plot {
    return (x, y) => {
      if (x < 0 || y < 0 || x >= this.width || y >= this.height) return;
      const cell = Math.floor(y / CELL.height) * this.size.columns + Math.floor(x / CELL.width);
      const bit = DOT_BITS[(y % CELL.height) * CELL.width + (x % CELL.width)] ?? 0;
      this.#dots[cell] = (this.#dots[cell] ?? 0) | bit;
      this.#inks[cell] = ink;
    };
  }

  /** Whether these cells exist and hold no text. */
  hasRoom(column: number, row: number, width: number): boolean {
    const { columns, rows } = this.size;
    if (column < 0 || row < 0 || column + width > columns || row >= rows) return false;
    const start = row * columns + column;
    for (let cell = start; cell < start + width; cell++) if (this.#texts[cell] !== undefined) return false;
    return true;
  }

  /** How many of these cells hold dots, which text would hide. */
  drawnCells(column: number, row: number, width: number): number {
    const start = row * this.size.columns + column;
    return this.#dots.subarray(start, start + width).filter(Boolean).length;
  }

  /** `text` must be clean, and have room. */
  write(column: number, row: number, text: string, ink: Ink): void {
    const start = row * this.size.columns + column;
    for (let offset = 0, width = widthOf(text); offset < width; offset++) {
      this.#texts[start + offset] = offset === 0 ? text : '';
      this.#inks[start + offset] = ink;
    }
  }

  /** Every line is as wide as the canvas. */
  lines(style: Style, isAscii: boolean): string[] {
    const { columns, rows } = this.size;
    return Array.from({ length: rows }, (_, row) => {
      const runs: { name?: StyleName; text: string }[] = [];
      for (let cell = row * columns; cell < (row + 1) * columns; cell++) {
        const [ink, text, last] = [this.#inks[cell], this.#textAt(cell, isAscii), runs.at(-1)];
        // Blanks join any run but an inverse one, which saves codes on a slow link.
        if (last && (last.name === ink?.style || (!ink && last.name !== 'inverse'))) last.text += text;
        else runs.push({ name: ink?.style, text });
      }
      return runs.map(({ name, text }) => (name ? style[name](text) : text)).join('');
    });
  }

  #textAt(cell: number, isAscii: boolean): string {
    const [text, dots = 0] = [this.#texts[cell], this.#dots[cell]];
    if (text !== undefined || dots === 0) return text ?? ' ';
    return isAscii ? (this.#inks[cell]?.ascii ?? asciiShape(dots)) : String.fromCharCode(BRAILLE + dots);
  }
}

function asciiShape(dots: number): string {
  const has = (part: number): boolean => (dots & part) !== 0;
  if (!has(BOTTOM_LEFT | BOTTOM_RIGHT)) return has(TOP_LEFT) && has(TOP_RIGHT) ? '-' : "'";
  if (!has(TOP_LEFT | TOP_RIGHT)) return has(BOTTOM_LEFT) && has(BOTTOM_RIGHT) ? '_' : ',';
  const slant = Number(has(TOP_RIGHT) && has(BOTTOM_LEFT)) - Number(has(TOP_LEFT) && has(BOTTOM_RIGHT));
  return slant > 0 ? '/' : slant < 0 ? '\\' : '|';
}
