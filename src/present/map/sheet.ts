import { COLUMN_GAP, truncate, widthOf } from '../columns.js';
import type { Words } from '../i18n.js';
import type { Style } from '../style.js';
import { formatPosition, layerName, scaleBar } from './describe.js';
import { drawMap, type Scene } from './draw.js';
import type { MarkedLayer } from './symbols.js';
import { unproject } from './view.js';

/** The cells that the frame adds, across and down. */
export const FRAME_CELLS = 2;

/** The drawing in a frame, whose lower edge holds the scale and the coordinates of the middle. */
export function framedMap(scene: Scene, words: Words, style: Style): string[] {
  const { view, size, isAscii } = scene;
  const [across = '', down = '', topLeft, topRight, bottomLeft, bottomRight] = isAscii ? '-|++++' : '─│╭╮╰╯';
  const notes = [scaleBar(view, words, isAscii), formatPosition(unproject(view.center), words)].map(
    (note) => ` ${note} `,
  );
  while (notes.length > 0 && widthOf(notes.join('')) + 2 > size.columns) notes.pop();
  const [scale = '', middle = ''] = notes;
  const gap = across.repeat(Math.max(0, size.columns - 2 - widthOf(scale + middle)));
  return [
    style.dim(topLeft + across.repeat(size.columns) + topRight),
    ...drawMap(scene, words, style).map((line) => style.dim(down) + line + style.dim(down)),
    style.dim(bottomLeft + across) + scale + style.dim(gap) + middle + style.dim(across + bottomRight),
  ];
}

/** Each layer's mark, name and count, flowing over lines. */
export function legendLines(layers: MarkedLayer[], width: number, words: Words, style: Style): string[] {
  const lines: string[] = [];
  let used = Infinity;
  for (const layer of layers) {
    const count = `(${words.format.number(layer.features.length)})`;
    const name = truncate(layerName(layer, words), width - count.length - 3 - COLUMN_GAP);
    const cells = COLUMN_GAP + widthOf(name) + count.length + 3;
    const entry = `${' '.repeat(COLUMN_GAP)}${style[layer.colour](layer.mark)} ${name} ${style.dim(count)}`;
    const fits = used + cells <= width;
    lines.push((fits ? (lines.pop() ?? '') : '') + entry);
    used = (fits ? used : 0) + cells;
  }
  return lines;
}
