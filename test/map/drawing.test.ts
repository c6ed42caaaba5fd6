import fc from 'fast-check';
import { expect, test } from 'vitest';
import { positionIn, readGeoJson } from '../../src/domain/geojson.js';
import { readLayer } from '../../src/domain/layer.js';
import { widthOf } from '../../src/present/columns.js';
import { wordsFor } from '../../src/present/i18n.js';
import { scaleBar } from '../../src/present/map/describe.js';
import { drawMap } from '../../src/present/map/draw.js';
import { markLayers } from '../../src/present/map/symbols.js';
import { fitView, panView, project, revealFeature, unproject, zoomView } from '../../src/present/map/view.js';
import { createStyle } from '../../src/present/style.js';

const words = wordsFor('en-US');
const outline = { coasts: [], borders: [], countries: [] };
const size = { columns: 21, rows: 11 };
const layerOf = (data) => markLayers([readLayer({ smid: 'L', name: 'L', data }, 0)], false)[0];
const draw = (layer, more = {}) =>
  drawMap(
    { outline, layers: [layer], size, view: fitView(layer.features, size), isAscii: true, ...more },
    words,
    createStyle('none'),
  );
const square = (half) => [
  [-half, -half],
  [half, -half],
  [half, half],
  [-half, half],
];

const position = fc.tuple(
  fc.double({ min: -180, max: 180, noNaN: true }),
  fc.double({ min: -90, max: 90, noNaN: true }),
);
const line = fc.array(position, { minLength: 1, maxLength: 5 });
const geometry = fc.oneof(
  fc.record({ type: fc.constant('Point'), coordinates: position }),
  fc.record({ type: fc.constantFrom('LineString', 'MultiPoint'), coordinates: line }),
  fc.record({
    type: fc.constantFrom('Polygon', 'MultiLineString'),
    coordinates: fc.array(line, { minLength: 1, maxLength: 2 }),
  }),
);

test('any names and shapes, at any zoom, fill the canvas exactly and cleanly', () => {
  const name = fc.constantFrom('', 'Roça', '地図の名前', '\x1b[31m🌳\n', 'x'.repeat(500));
  const features = fc.array(fc.record({ geometry, properties: fc.record({ name }) }), { maxLength: 6 });
  const sizes = fc.record({
    columns: fc.integer({ min: 1, max: 60 }),
    rows: fc.integer({ min: 1, max: 12 }),
  });
  fc.assert(
    fc.property(features, sizes, fc.integer({ min: -5, max: 30 }), (data, size, levels) => {
      const layer = layerOf(data);
      const view = zoomView(fitView(layer.features, size), levels);
      const lines = draw(layer, { size, view, selected: layer.features[0], isAscii: false });
      expect(layer.skipped).toBe(0);
      expect(lines.map(widthOf)).toEqual(Array(size.rows).fill(size.columns));
      expect(lines.join('')).not.toMatch(/\p{Cc}/u);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('any JSON is read as features, or counted as faulty', () => {
  const type = fc.constantFrom('Point', 'MultiPolygon', 'GeometryCollection', 'Circle');
  const entry = fc.oneof(
    geometry,
    fc.record({ type, coordinates: fc.jsonValue(), geometries: fc.jsonValue() }),
  );
  fc.assert(
    fc.property(fc.array(entry), (entries) => {
      const { features, skipped } = readGeoJson(JSON.stringify(entries));
      expect(features.length + skipped).toBe(entries.length);
    }),
    { seed: 1 },
  );
});

test('a location gives a position only when it holds coordinates', () => {
  expect(['-22,9; -47,1', 'Campinas, SP', '95,10.5'].map(positionIn)).toEqual([
    [-47.1, -22.9],
    undefined,
    undefined,
  ]);
});

test('an area is filled, and its hole is not', () => {
  const lines = draw(layerOf({ type: 'Polygon', coordinates: [square(10), square(4)] }));
  expect(lines[2]).toBe(' #: : : : : : : : :# ');
  expect(lines[4]).toMatch(/^ #[: ]+# {7}#[: ]+# $/);
});

test('places that share a cell are counted', () => {
  const layer = layerOf({
    type: 'MultiPoint',
    coordinates: [
      [0, 0],
      [0, 0],
      [9, 9],
    ],
  });
  expect(draw(layer).join('').replaceAll(' ', '')).toBe('●2');
});

test('the view pans, and comes back only for a feature that is out of sight', () => {
  const [feature] = layerOf({ type: 'Point', coordinates: [-47, -23] }).features;
  const start = fitView([feature], size);
  const near = panView(start, size, 0.25, 0.25);
  const [longitude, latitude] = unproject(near.center);
  expect([longitude > -47, latitude < -23]).toEqual([true, true]);
  expect(revealFeature(near, size, feature)).toBe(near);
  expect(revealFeature(panView(near, size, 1, 0), size, feature)).toEqual(start);
});

test('the scale follows the latitude', () => {
  // One degree a cell is 111 km at the equator, and half of that at 60°.
  const at = (latitude) => scaleBar({ center: project([0, latitude]), step: 1 / 720 }, words, true);
  expect([at(0), at(60)]).toEqual(['|--------| 1,000 km', '|--------| 500 km']);
});

test('islands on both sides of 180° are drawn as any other neighbours, and 181.2 is -178.8', () => {
  const islands = (west, east) =>
    layerOf([
      {
        type: 'MultiPoint',
        coordinates: [
          [west, -18],
          [east, -19],
        ],
      },
      {
        type: 'LineString',
        coordinates: [
          [west, -18],
          [east, -19],
        ],
      },
    ]);
  expect(islands(178.4, 181.2).features[0].points[1]).toEqual([-178.8, -19]);
  expect(draw(islands(178.4, -178.8))).toEqual(draw(islands(8.4, 11.2)));
  expect(draw(islands(179.2, -178))).toEqual(draw(islands(9.2, 12)));
});
