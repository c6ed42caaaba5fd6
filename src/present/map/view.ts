/** Which part of the world is shown, in Web Mercator. Every change gives a new view. */
import { type Feature, type Position, positionsOf, type Shapes } from '../../domain/geojson.js';

/** From 0 to 1 across the world, east and south; or dots on a canvas. */
export type Point = [x: number, y: number];

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface MapView {
  center: Point;
  /** The share of the world's width that one dot covers. */
  step: number;
}

/** In cells. */
export interface MapSize {
  columns: number;
  rows: number;
}

/** A braille cell is two dots wide and four tall, which makes a dot about square. */
export const CELL = { width: 2, height: 4 };

const EQUATOR_METRES = 40_075_017;
const MOST_LATITUDE = 85;
const FINEST_STEP = 0.5 / EQUATOR_METRES;
const COARSEST_STEP = 1 / 64;
/** A longer step from one point of a line to the next is meant the other way round. */
const LONGEST_STEP = 0.75;
const FIT_MARGIN = 1.15;
/** A lone point is shown with enough land around it to tell where it is. */
const LONE_POINT_SPAN = 12 / 360;
const SOUTH_AMERICA_AND_AFRICA: Position[] = [
  [-82, 18],
  [45, -38],
];

const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));

export function project([longitude, latitude]: Position): Point {
  const radians = (clamp(latitude, -MOST_LATITUDE, MOST_LATITUDE) * Math.PI) / 180;
  return [longitude / 360 + 0.5, 0.5 - Math.asinh(Math.tan(radians)) / (2 * Math.PI)];
}

export function unproject([x, y]: Point): Position {
  return [(wrapped(x) - 0.5) * 360, (Math.atan(Math.sinh((0.5 - y) * 2 * Math.PI)) * 180) / Math.PI];
}

/** East of the world's edge lies its west. */
function wrapped(x: number): number {
  return x < 0 || x > 1 ? x - Math.floor(x) : x;
}

/** A line that crosses 180° goes on past the world's edge, rather than back round the globe. */
export function projectLine(line: Position[]): Point[] {
  let [turns, last] = [0, NaN];
  return line.map((position) => {
    const [x, y] = project(position);
    // From one edge to the other is a border of the whole world.
    if (Math.abs(x - last) > LONGEST_STEP && Math.abs(x - last) < 1) turns += Math.sign(last - x);
    last = x;
    return [x + turns, y];
  });
}

/** The view, and where it reaches over the world's edge, the same view from the other side. */
export function sidesOf(view: MapView, { columns }: MapSize): MapView[] {
  const {
    center: [x, y],
    step,
  } = view;
  const reach = (columns * CELL.width * step) / 2;
  if (reach >= 0.5) return [view];
  // A line may start beyond the edge, out of sight.
  return [view, { step, center: [x < 0.5 ? x + 1 : x - 1, y] }];
}

export function boxOf(points: Point[]): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.top = Math.min(box.top, y);
    box.bottom = Math.max(box.bottom, y);
  }
  return box;
}

function middleOf({ left, top, right, bottom }: Box): Point {
  return [(left + right) / 2, (top + bottom) / 2];
}

/** Where a feature's mark and name go. */
export function anchorOf(shapes: Shapes): Position {
  const [line] = shapes.lines;
  const onLine = line?.[Math.floor(line.length / 2)];
  return shapes.points[0] ?? onLine ?? unproject(middleOf(boxOf(projectLine(shapes.areas[0]?.[0] ?? []))));
}

/** Turns a point of the world into dots from the top left corner. */
export function placer({ center, step }: MapView, { columns, rows }: MapSize): (point: Point) => Point {
  const [x0, y0] = [(columns * CELL.width) / 2, (rows * CELL.height) / 2];
  return ([x, y]) => [(x - center[0]) / step + x0, (y - center[1]) / step + y0];
}

/** The closest view that holds all of `features`. */
export function fitView(features: Shapes[], { columns, rows }: MapSize): MapView {
  const positions = features.flatMap(positionsOf);
  const points = (positions.length > 0 ? positions : SOUTH_AMERICA_AND_AFRICA).map(project);
  const usual = boxOf(points);
  const pacific = boxOf(points.map(([x, y]) => [x < 0.5 ? x + 1 : x, y]));
  const pacificWidth = pacific.right - pacific.left;
  const isPacific = usual.right - usual.left > 0.5 && pacificWidth > 0 && pacificWidth < 1 - LONGEST_STEP;
  const box = isPacific ? pacific : usual;
  const [x, y] = middleOf(box);
  const [width, height] = [columns * CELL.width, rows * CELL.height];
  const step = Math.max((box.right - box.left) / width, (box.bottom - box.top) / height) * FIT_MARGIN;
  return { center: [wrapped(x), y], step: Math.max(FINEST_STEP, step || LONE_POINT_SPAN / height) };
}

/** Moves east and south by these shares of what is shown. */
export function panView({ center, step }: MapView, size: MapSize, east: number, south: number): MapView {
  const x = center[0] + east * size.columns * CELL.width * step;
  const y = center[1] + south * size.rows * CELL.height * step;
  return { center: [wrapped(x), clamp(y, 0, 1)], step };
}

/** Each level doubles the detail; a negative one steps back. */
export function zoomView({ center, step }: MapView, levels: number): MapView {
  return { center, step: clamp(step / 2 ** levels, FINEST_STEP, Math.max(step, COARSEST_STEP)) };
}

export function centerView({ step }: MapView, position: Position): MapView {
  return { center: project(position), step };
}

/** Moves only when the feature is out of sight, since a still map costs a slow link nothing. */
export function revealFeature(view: MapView, size: MapSize, feature: Feature): MapView {
  const isInSight = sidesOf(view, size).some((side) => {
    const [x, y] = placer(side, size)(project(anchorOf(feature)));
    return x >= 0 && y >= 0 && x < size.columns * CELL.width && y < size.rows * CELL.height;
  });
  return isInSight ? view : centerView(view, anchorOf(feature));
}

/** At the middle of the view: Mercator stretches towards the poles. */
export function metresPerCell({ center, step }: MapView): number {
  return step * CELL.width * EQUATOR_METRES * Math.cos((unproject(center)[1] * Math.PI) / 180);
}
