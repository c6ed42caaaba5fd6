import { widthOf } from '../columns.js';
import type { Canvas } from './canvas.js';
import type { Outline, Stretch } from './outline.js';
import { type Plot, spansAt, thinned, traceLine } from './raster.js';
import { type Box, CELL, type MapView, placer } from './view.js';

const LEAST_ISLAND_DOTS = 2.5;
/** Coarser than this, borders would fill the land. Finer than that, the atlas's coasts would mislead. */
const COARSEST_BORDER_STEP = 1 / 300;
const FINEST_OUTLINE_STEP = 1 / 200_000;

/** Solid coasts and dotted borders. */
export function drawOutline(canvas: Canvas, outline: Outline, view: MapView): void {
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
export function nameCountries(canvas: Canvas, outline: Outline, view: MapView, language: string): void {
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
