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
  return [(x - 0.5) * 360, (Math.atan(Math.sinh((0.5 - y) * 2 * Math.PI)) * 180) / Math.PI];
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
  return shapes.points[0] ?? onLine ?? unproject(middleOf(boxOf((shapes.areas[0]?.[0] ?? []).map(project))));
}

/** Turns a point of the world into dots from the top left corner. */
export function placer({ center, step }: MapView, { columns, rows }: MapSize): (point: Point) => Point {
  const [x0, y0] = [(columns * CELL.width) / 2, (rows * CELL.height) / 2];
  return ([x, y]) => [(x - center[0]) / step + x0, (y - center[1]) / step + y0];
}

/** The closest view that holds all of `features`. */
export function fitView(features: Shapes[], { columns, rows }: MapSize): MapView {
  const positions = features.flatMap(positionsOf);
  const box = boxOf((positions.length > 0 ? positions : SOUTH_AMERICA_AND_AFRICA).map(project));
  const [width, height] = [columns * CELL.width, rows * CELL.height];
  const step = Math.max((box.right - box.left) / width, (box.bottom - box.top) / height) * FIT_MARGIN;
  return { center: middleOf(box), step: Math.max(FINEST_STEP, step || LONE_POINT_SPAN / height) };
}

/** Moves east and south by these shares of what is shown. */
export function panView({ center, step }: MapView, size: MapSize, east: number, south: number): MapView {
  const x = center[0] + east * size.columns * CELL.width * step;
  const y = center[1] + south * size.rows * CELL.height * step;
  return { center: [clamp(x, 0, 1), clamp(y, 0, 1)], step };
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
  const [x, y] = placer(view, size)(project(anchorOf(feature)));
  const isInSight = x >= 0 && y >= 0 && x < size.columns * CELL.width && y < size.rows * CELL.height;
  return isInSight ? view : centerView(view, anchorOf(feature));
}

/** At the middle of the view: Mercator stretches towards the poles. */
export function metresPerCell({ center, step }: MapView): number {
  return step * CELL.width * EQUATOR_METRES * Math.cos((unproject(center)[1] * Math.PI) / 180);
}
