import { stripVTControlCharacters } from 'node:util';
import { Failure } from '../../../domain/failure.js';
import { type Feature, type Position, positionIn } from '../../../domain/geojson.js';
import type { Layer } from '../../../domain/layer.js';
import { fold } from '../../../domain/text.js';
import { detailLines, wrap } from '../../../present/columns.js';
import { warningText } from '../../../present/explain.js';
import { featureRows } from '../../../present/map/describe.js';
import { FRAME_CELLS, framedMap, legendLines } from '../../../present/map/draw.js';
import { loadOutline } from '../../../present/map/outline.js';
import { lacksBraille, markLayers } from '../../../present/map/symbols.js';
import { anchorOf, centerView, fitView, unproject, zoomView } from '../../../present/map/view.js';
import type { Invocation } from '../../invocation.js';
import type { MAP_SHOW_OPTIONS } from './definitions.js';
import { askedLayers, layerJson } from './map.js';

const MOST_ZOOM = 20;
const DEFAULT_ROWS = 24;
const WARNING_LABEL_CELLS = 10;
const LEAST = { columns: 20, rows: 8 };

export async function show(invocation: Invocation<typeof MAP_SHOW_OPTIONS>): Promise<void> {
  const { options, host, output, words } = invocation;
  const { style, width } = output;
  const [zoom, center] = [zoomFrom(options.zoom), centerFrom(options.center)];
  const isAscii = options.ascii || lacksBraille(host.env);
  const [{ layers: asked, problems }, outline] = await Promise.all([askedLayers(invocation), loadOutline()]);
  const layers = markLayers(asked, isAscii).filter(({ geojson }) => geojson);
  const chosen = featureNamed(layers, options.feature);

  const below = [
    ...legendLines(layers, width, words, style),
    ...(chosen ? ['', ...detailLines(featureRows(chosen.feature, chosen.layer, words), width, style)] : []),
  ];
  // Warnings come last and have their rows, as the shell's prompt has one, or the map would push them off.
  const warnings = problems.flatMap((problem) =>
    wrap(warningText(problem, words), width - WARNING_LABEL_CELLS),
  );
  const rowsAround = FRAME_CELLS + below.length + (output.isTerminal ? warnings.length : 0) + 1;
  const size = {
    columns: Math.max(LEAST.columns, width - FRAME_CELLS),
    rows: Math.max(LEAST.rows, (host.stdout.rows || DEFAULT_ROWS) - rowsAround),
  };
  const whole = fitView(
    layers.flatMap(({ features }) => features),
    size,
  );
  const middle = center ?? (chosen && zoom > 0 ? anchorOf(chosen.feature) : undefined);
  const view = zoomView(middle ? centerView(whole, middle) : whole, zoom);
  const drawing = framedMap(
    { outline, layers, view, size, selected: chosen?.feature, isAscii },
    words,
    style,
  );

  await output.text([...drawing, ...below].join('\n'));
  output.warnAll(problems);
  const [longitude, latitude] = unproject(view.center);
  await output.print({
    json: () => ({
      items: asked.map(layerJson),
      center: { latitude, longitude },
      feature: chosen?.feature.properties ?? null,
      drawing: drawing.map((line) => stripVTControlCharacters(line)),
    }),
  });
}

function zoomFrom(value = '0'): number {
  if (/^[+-]?\d+$/.test(value) && Math.abs(Number(value)) <= MOST_ZOOM) return Number(value);
  throw new Failure('bad_number', { name: '--zoom', value, least: -MOST_ZOOM, most: MOST_ZOOM });
}

function centerFrom(value: string | undefined): Position | undefined {
  const position = value === undefined ? undefined : positionIn(value);
  if (value !== undefined && !position) throw new Failure('bad_center', { value });
  return position;
}

/** By its whole name, else the first whose name holds `value`. */
function featureNamed(
  layers: Layer[],
  value: string | undefined,
): { layer: Layer; feature: Feature } | undefined {
  if (value === undefined) return undefined;
  const wanted = fold(value.trim());
  const matches = layers.flatMap((layer) =>
    layer.features.filter(({ name }) => fold(name).includes(wanted)).map((feature) => ({ layer, feature })),
  );
  const match = matches.find(({ feature }) => fold(feature.name) === wanted) ?? matches[0];
  if (!match) throw new Failure('unknown_feature', { value });
  return match;
}
