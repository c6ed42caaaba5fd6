import type { Feature, Position } from '../../domain/geojson.js';
import { COLUMN_GAP, truncate, widthOf } from '../columns.js';
import type { Words } from '../i18n.js';
import type { Style, StyleName } from '../style.js';
import { Canvas } from './canvas.js';
import { formatPosition, layerName, scaleBar } from './describe.js';
import type { Outline, Stretch } from './outline.js';
import { type Plot, spansAt, stipple, thinned, traceLine } from './raster.js';
import type { MarkedLayer } from './symbols.js';
import {
  anchorOf,
  type Box,
  boxOf,
  CELL,
  type MapSize,
  type MapView,
  placer,
  type Point,
  project,
  projectLine,
  sidesOf,
  unproject,
} from './view.js';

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
  const sides = sidesOf(view, size);
  for (const side of sides) drawOutline(canvas, outline, side);
  for (const side of sides) for (const layer of layers) drawShapes(canvas, layer, { ...scene, view: side });
  drawMarks(canvas, layers, view, selected, isAscii);
  for (const side of sides) nameCountries(canvas, outline, side, words.language);
  return canvas.lines(style, isAscii);
}

/** Lines are twice as thick as coasts, and areas are stippled, so that neither needs colour. */
function drawShapes(canvas: Canvas, { features, colour }: MarkedLayer, { view, selected }: Scene): void {
  const place = placer(view, canvas.size);
  const placed = (line: Position[]): Point[] => thinned(projectLine(line).map(place));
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

/** For the place of a private midia, so that nobody shows this map without knowing. */
const PRIVATE_MARK = '!';

function isPrivate({ properties }: Feature): boolean {
  return properties.is_public === false;
}

function markOf({ layer, feature }: Spot): string {
  return isPrivate(feature) ? PRIVATE_MARK : layer.mark;
}

/** Each layer's mark, name and count, flowing over lines. */
export function legendLines(layers: MarkedLayer[], width: number, words: Words, style: Style): string[] {
  const lines: string[] = [];
  let used = Infinity;
  const entries = layers.flatMap((layer) => {
    const whole = { ...layer, name: layerName(layer, words) };
    const features = layer.features.filter(isPrivate);
    return features.length > 0
      ? [whole, { ...layer, features, mark: PRIVATE_MARK, name: words.t('badge.private') }]
      : whole;
  });
  for (const layer of entries) {
    const count = `(${words.format.number(layer.features.length)})`;
    const name = truncate(layer.name, width - count.length - 3 - COLUMN_GAP);
    const cells = COLUMN_GAP + widthOf(name) + count.length + 3;
    const entry = `${' '.repeat(COLUMN_GAP)}${style[layer.colour](layer.mark)} ${name} ${style.dim(count)}`;
    const fits = used + cells <= width;
    lines.push((fits ? (lines.pop() ?? '') : '') + entry);
    used = (fits ? used : 0) + cells;
  }
  return lines;
}

const LEAST_ISLAND_DOTS = 2.5;
/** Coarser than this, borders would fill the land. Finer than that, the atlas's coasts would mislead. */
const COARSEST_BORDER_STEP = 1 / 300;
const FINEST_OUTLINE_STEP = 1 / 200_000;

/** Solid coasts and dotted borders. */
function drawOutline(canvas: Canvas, outline: Outline, view: MapView): void {
  if (view.step < FINEST_OUTLINE_STEP) return;
  const place = placer(view, canvas.size);
  const draw = (stretches: Stretch[], plot: Plot): void => {
    for (const { points, box, isRing } of stretches) {
      const dots = Math.max(box.right - box.left, box.bottom - box.top) / view.step;
      if ((!isRing || dots >= LEAST_ISLAND_DOTS) && shownPart(canvas, view, box))
        traceLine(thinned(points.map(place)), canvas, plot);
    }
  };
  const border = canvas.pen({ style: 'dim', ascii: '.' });
  if (view.step <= COARSEST_BORDER_STEP) draw(outline.borders, (x, y) => x % 2 === y % 2 && border(x, y));
  draw(outline.coasts, canvas.pen({}));
}

/** Each name goes on blank land of its own country, near the middle of what shows; or not at all. */
function nameCountries(canvas: Canvas, outline: Outline, view: MapView, language: string): void {
  const place = placer(view, canvas.size);
  const names = new Intl.DisplayNames(language, { type: 'region', fallback: 'none' });
  for (const { code, box, shore } of outline.countries) {
    const shown = shownPart(canvas, view, box);
    if (!shown || shown.right - shown.left < 4 * CELL.width) continue;
    const name = names.of(new Intl.Locale(`und-${code}`).region ?? code)?.toLocaleUpperCase(language);
    if (!name) continue;
    const [width, ring] = [widthOf(name), shore.map(place)];
    const middle = Math.floor((shown.top + shown.bottom) / 2 / CELL.height);
    const spots = [0, 1, -1, 2, -2, 3, -3, 4, -4].flatMap((offset) =>
      spansAt([ring], (middle + offset + 0.5) * CELL.height).flatMap(([from, to]) => {
        const [left, right] = [Math.max(0, from) / CELL.width, Math.min(canvas.width, to) / CELL.width];
        return right - left < width
          ? []
          : [{ column: Math.round((left + right - width) / 2), row: middle + offset }];
      }),
    );
    const spot = spots.find(
      ({ column, row }) =>
        canvas.hasRoom(column - 1, row, width + 2) && canvas.drawnCells(column - 1, row, width + 2) === 0,
    );
    if (spot) canvas.write(spot.column, spot.row, name, { style: 'dim' });
  }
}

/** In dots. */
function shownPart(canvas: Canvas, view: MapView, box: Box): Box | undefined {
  const place = placer(view, canvas.size);
  const [[left, top], [right, bottom]] = [place([box.left, box.top]), place([box.right, box.bottom])];
  if (right < 0 || bottom < 0 || left > canvas.width || top > canvas.height) return undefined;
  return {
    left: Math.max(0, left),
    top: Math.max(0, top),
    right: Math.min(canvas.width, right),
    bottom: Math.min(canvas.height, bottom),
  };
}

/** A cell where features are marked. The first of them gives the look. */
interface Spot {
  column: number;
  row: number;
  layer: MarkedLayer;
  feature: Feature;
  count: number;
}

interface Label {
  name: string;
  /** Cells from the middle of the mark. */
  gap: number;
  style: StyleName;
  /** How many drawn cells it may cover. */
  mayHide: number;
}

const MOST_LABEL_WIDTH = 26;
const FEW_FEATURES = 5;
const MOST_HIDDEN_CELLS = 3;
const CELLS_PER_LABEL = 170;

/** A mark for each feature, a count where several share a cell, and as many names as stay legible. */
function drawMarks(
  canvas: Canvas,
  layers: MarkedLayer[],
  view: MapView,
  selected: Feature | undefined,
  isAscii: boolean,
): void {
  const spots = spotsOf(canvas, layers, view, selected);
  const chosen = spots.find(({ feature }) => feature === selected);
  const label = ({ feature }: Spot, width: number): string => {
    const text = truncate(feature.name, width);
    return isAscii ? text.replace(/…$/, '~') : text;
  };

  if (chosen) {
    // Brackets show the selection even where nothing can be inverse.
    const { columns } = canvas.size;
    const column = Math.max(0, Math.min(chosen.column - 1, columns - 3));
    if (canvas.hasRoom(column, chosen.row, 3))
      canvas.write(column, chosen.row, `[${markOf(chosen)}]`, { style: 'inverse' });
    const name = label(chosen, Math.floor(columns / 2) - 4);
    writeBeside(canvas, chosen, { name, gap: 2, style: 'inverse', mayHide: Infinity });
  }
  const others = spots.filter((spot) => spot !== chosen && canvas.hasRoom(spot.column, spot.row, 1));
  for (const spot of others) {
    const { column, row, layer, count } = spot;
    canvas.write(column, row, count === 1 ? markOf(spot) : count > 9 ? '+' : String(count), {
      style: layer.colour,
    });
  }

  let labels = Math.ceil((canvas.size.columns * canvas.size.rows) / CELLS_PER_LABEL);
  for (const spot of others) {
    if (labels === 0) break;
    // In a crowd the coast matters more than one more name. An area's name lies on its own stipple.
    const isCrowded = spot.layer.features.length > FEW_FEATURES;
    const mayHide = isCrowded && spot.feature.areas.length === 0 ? MOST_HIDDEN_CELLS : Infinity;
    const name = label(spot, MOST_LABEL_WIDTH);
    if (writeBeside(canvas, spot, { name, gap: 1, style: spot.layer.colour, mayHide })) labels--;
  }
}

function spotsOf(
  canvas: Canvas,
  layers: MarkedLayer[],
  view: MapView,
  selected: Feature | undefined,
): Spot[] {
  const places = sidesOf(view, canvas.size).map((side) => placer(side, canvas.size));
  const spots = new Map<number, Spot>();
  for (const layer of layers) {
    for (const feature of layer.features) {
      for (const position of feature.points.length > 0 ? feature.points : [anchorOf(feature)]) {
        const point = project(position);
        const [x = -1, y = -1] =
          places.map((place) => place(point)).find(([at]) => at >= 0 && at < canvas.width) ?? [];
        const [column, row] = [Math.floor(x / CELL.width), Math.floor(y / CELL.height)];
        if (!canvas.hasRoom(column, row, 1)) continue;
        const cell = row * canvas.size.columns + column;
        const spot = spots.get(cell) ?? { column, row, layer, feature, count: 0 };
        spots.set(cell, { ...spot, ...(feature === selected && { layer, feature }), count: spot.count + 1 });
      }
    }
  }
  return [...spots.values()];
}

/** On the side that hides less of the drawing. False when neither has room, or both would hide too much. */
function writeBeside(canvas: Canvas, { column, row }: Spot, { name, gap, style, mayHide }: Label): boolean {
  const width = widthOf(name) + 1;
  // The extra cell of `room` keeps a name from running into the next mark.
  const [side] = [
    { start: column + gap, room: column + gap, text: ` ${name}` },
    { start: column - gap - width + 1, room: column - gap - width, text: `${name} ` },
  ]
    .filter(({ room }) => name && canvas.hasRoom(room, row, width + 1))
    .map((each) => ({ ...each, hidden: canvas.drawnCells(each.start, row, width) }))
    .filter(({ hidden }) => hidden <= mayHide)
    .sort((first, second) => first.hidden - second.hidden);
  if (side) canvas.write(side.start, row, side.text, { style });
  return side !== undefined;
}
