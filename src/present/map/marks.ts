import type { Feature } from '../../domain/geojson.js';
import { truncate, widthOf } from '../columns.js';
import type { StyleName } from '../style.js';
import type { Canvas } from './canvas.js';
import type { MarkedLayer } from './symbols.js';
import { anchorOf, CELL, type MapView, placer, project } from './view.js';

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
export function drawMarks(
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
      canvas.write(column, chosen.row, `[${chosen.layer.mark}]`, { style: 'inverse' });
    const name = label(chosen, Math.floor(columns / 2) - 4);
    writeBeside(canvas, chosen, { name, gap: 2, style: 'inverse', mayHide: Infinity });
  }
  const others = spots.filter((spot) => spot !== chosen && canvas.hasRoom(spot.column, spot.row, 1));
  for (const { column, row, layer, count } of others)
    canvas.write(column, row, count === 1 ? layer.mark : count > 9 ? '+' : String(count), {
      style: layer.colour,
    });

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
  const place = placer(view, canvas.size);
  const spots = new Map<number, Spot>();
  for (const layer of layers) {
    for (const feature of layer.features) {
      for (const position of feature.points.length > 0 ? feature.points : [anchorOf(feature)]) {
        const [x, y] = place(project(position));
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
