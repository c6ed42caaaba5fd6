import type { Feature, Position } from '../../domain/geojson.js';
import { COLUMN_GAP, truncate, widthOf } from '../columns.js';
import type { Words } from '../i18n.js';
import type { Style } from '../style.js';
import { drawOutline, nameCountries } from './backdrop.js';
import { Canvas } from './canvas.js';
import { formatPosition, layerName, scaleBar } from './describe.js';
import { drawMarks } from './marks.js';
import type { Outline } from './outline.js';
import { stipple, thinned, traceLine } from './raster.js';
import type { MarkedLayer } from './symbols.js';
import { boxOf, type MapSize, type MapView, placer, type Point, project, unproject } from './view.js';

export interface Scene {
  outline: Outline;
  /** Those that are switched on. */
  layers: MarkedLayer[];
  view: MapView;
  size: MapSize;
  selected?: Feature;
  isAscii: boolean;
}

const STIPPLE_DOTS = { usual: 4, selected: 2 };

/** Exactly `size.rows` lines of `size.columns` cells. */
export function drawMap(scene: Scene, words: Words, style: Style): string[] {
  const { outline, layers, view, size, selected, isAscii } = scene;
  const canvas = new Canvas(size);
  drawOutline(canvas, outline, view);
  for (const layer of layers) drawShapes(canvas, layer, scene);
  drawMarks(canvas, layers, view, selected, isAscii);
  nameCountries(canvas, outline, view, words.language);
  return canvas.lines(style, isAscii);
}

/** Lines are twice as thick as coasts, and areas are stippled, so that neither needs colour. */
function drawShapes(canvas: Canvas, { features, colour }: MarkedLayer, { view, selected }: Scene): void {
  const place = placer(view, canvas.size);
  const placed = (line: Position[]): Point[] => thinned(line.map((position) => place(project(position))));
  const stroke = canvas.pen({ style: colour, ascii: '#' });
  const fill = canvas.pen({ style: colour, ascii: ':' });
  const thick = (x: number, y: number): void => {
    stroke(x, y);
    stroke(x + 1, y);
    stroke(x, y + 1);
  };

  for (const feature of features) {
    for (const rings of feature.areas.map((area) => area.map(placed))) {
      const { left, top, right, bottom } = boxOf(rings[0] ?? []);
      if (right < 0 || bottom < 0 || left > canvas.width || top > canvas.height) continue;
      stipple(rings, canvas, STIPPLE_DOTS[feature === selected ? 'selected' : 'usual'], fill);
      for (const ring of rings) traceLine([...ring, ...ring.slice(0, 1)], canvas, stroke);
    }
    for (const line of feature.lines) traceLine(placed(line), canvas, thick);
  }
}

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
