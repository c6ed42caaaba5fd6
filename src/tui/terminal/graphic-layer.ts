import { stripVTControlCharacters } from 'node:util';
import { widthOf } from '../../present/columns.js';
import type { Graphic } from '../../present/items/picture/graphic.js';

/**
 * A frame holds a picture's place with cells of one of these two, which are not characters. Pictures take them in
 * turn, so that the painter writes over the last one's pixels. On the terminal those cells are only erased.
 */
export const PLACEHOLDERS = ['\ufdd0', '\ufdd1'] as const;
export const PLACEHOLDER = /[\ufdd0\ufdd1]/g;

/** The one real picture on the screen. It is drawn only while all its cells are in view. */
export class GraphicLayer {
  #wanted: Graphic | undefined;
  #shown: Graphic | undefined;
  #changes = 0;

  set(graphic: Graphic | undefined): void {
    if (graphic) this.#changes++;
    this.#wanted = graphic;
  }

  /** The bytes that take the picture away, for when the screen is cleared or left. */
  erase(): string {
    const bytes = this.#shown?.erase ?? '';
    this.#shown = undefined;
    return bytes;
  }

  /** What `paintText` gives for the frame, with the picture erased before it and drawn after it as needed. */
  paint(frame: string, paintText: (frame: string) => string): string {
    const graphic = this.#wanted;
    const corner = graphic && cornerOf(graphic, frame);
    const mark = corner ? (PLACEHOLDERS[this.#changes % PLACEHOLDERS.length] ?? ' ') : ' ';
    const marked = paintText(frame.replace(PLACEHOLDER, mark));
    const text = marked.replace(/[\ufdd0\ufdd1]+/g, ({ length }) => `\x1b[${length}X\x1b[${length}C`);
    const isUntouched = corner && graphic === this.#shown && text === marked;
    if (isUntouched) return text;
    const erasing = this.erase();
    if (!corner) return erasing + text;
    this.#shown = graphic;
    return `${erasing}${text}\x1b[${corner.row + 1};${corner.column + 1}H${graphic.draw}`;
  }
}

/** `undefined` when a dialog or a message covers a part of it. */
function cornerOf({ columns, rows }: Graphic, frame: string): { row: number; column: number } | undefined {
  if (frame.match(PLACEHOLDER)?.length !== columns * rows) return undefined;
  const above = frame.slice(0, frame.search(PLACEHOLDER)).split('\n');
  return { row: above.length - 1, column: widthOf(stripVTControlCharacters(above.at(-1) ?? '')) };
}
