/** Shapes as the dots that they cover. The work is bounded by the canvas, however far a shape reaches. */
import type { Point } from './view.js';

export interface Bounds {
  width: number;
  height: number;
}

export type Plot = (x: number, y: number) => void;

/** Without the points that fall on the same dot as the one before: from afar, that is nearly all of them. */
export function thinned(points: Point[]): Point[] {
  let [lastX, lastY] = [NaN, NaN];
  return points.filter((point) => {
    const isSame = Math.floor(point[0]) === lastX && Math.floor(point[1]) === lastY;
    lastX = Math.floor(point[0]);
    lastY = Math.floor(point[1]);
    return !isSame;
  });
}

export function traceLine(points: Point[], bounds: Bounds, plot: Plot): void {
  let from = points[0];
  for (const to of points) {
    if (from) traceSegment(from, to, bounds, plot);
    from = to;
  }
}

/** Where the rings cross the height `y`, from the left. Between each pair lies the inside. */
export function spansAt(rings: Point[][], y: number): [from: number, to: number][] {
  const crossings: number[] = [];
  for (const ring of rings) {
    let from = ring.at(-1);
    for (const to of ring) {
      if (from && from[1] <= y !== to[1] <= y)
        crossings.push(from[0] + ((y - from[1]) / (to[1] - from[1])) * (to[0] - from[0]));
      from = to;
    }
  }
  crossings.sort((first, second) => first - second);
  return crossings.flatMap((x, index) => (index % 2 ? [] : [[x, crossings[index + 1] ?? x]]));
}

/** A staggered pattern of `spacing` dots, through which the land still shows. */
export function stipple(rings: Point[][], { width, height }: Bounds, spacing: number, plot: Plot): void {
  for (let y = 1, row = 0; y < height; y += spacing, row++) {
    const shift = (row % 2) * (spacing / 2);
    for (const [from, to] of spansAt(rings, y + 0.5)) {
      const first = Math.ceil((Math.max(0, from) - shift) / spacing) * spacing + shift;
      for (let x = first; x < Math.min(width, to); x += spacing) plot(x, y);
    }
  }
}

function traceSegment([x0, y0]: Point, [x1, y1]: Point, { width, height }: Bounds, plot: Plot): void {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const start = Math.max(0, entering(x0, dx, width), entering(y0, dy, height));
  const end = Math.min(1, 1 - entering(x1, -dx, width), 1 - entering(y1, -dy, height));
  if (start > end) return;
  const [left, top] = [Math.floor(x0 + dx * start), Math.floor(y0 + dy * start)];
  const [across, down] = [Math.floor(x0 + dx * end) - left, Math.floor(y0 + dy * end) - top];
  const steps = Math.max(1, Math.abs(across), Math.abs(down));
  for (let step = 0; step <= steps; step++)
    plot(left + Math.round((across * step) / steps), top + Math.round((down * step) / steps));
}

/** The share of a move by `delta` after which `from` is within 0 and `limit`. */
function entering(from: number, delta: number, limit: number): number {
  if (from < 0) return delta > 0 ? -from / delta : Infinity;
  if (from > limit) return delta < 0 ? (limit - from) / delta : Infinity;
  return 0;
}
