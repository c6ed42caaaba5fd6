import { expect, it } from 'vitest';
import { startMucua } from '../support/mucua.js';
import { openScreens } from '../support/screens.js';

const point = (name, coordinates) => ({
  type: 'Feature',
  properties: { name, famílias: 12 },
  geometry: { type: 'Point', coordinates },
});
const scaleAndMiddle = (screen) => /╰.*╯/.exec(screen.text())[0];

async function mapOf(layers, midias = {}) {
  const mucua = await startMucua();
  layers.forEach(([name, data]) => mucua.db.put('layers', { smid: name, name, data }));
  Object.entries(midias).forEach(([title, location]) => mucua.addMidia(title, { location }));
  const screen = await openScreens(mucua, { route: 'mapa' });
  await screen.sees(/Midias +\d/);
  await screen.stopsSeeing(/Loading/);
  return screen;
}

const ROCAS = [
  'Roças',
  {
    type: 'FeatureCollection',
    features: [point('Sul', [-47.0616, -22.9064]), point('Norte', [-48.4902, -1.4558])],
  },
];

it('draws the layers over the coast, reports a broken one, and switches them', async () => {
  const screen = await mapOf([ROCAS, ['Torta', '{ nada']]);
  expect(screen.text()).toMatch(/1 \[●\] Roças +2[^]*2 \[▲\] Torta +✗[^]*“Torta”/);
  expect(screen.text()).toMatch(/[\u2801-\u28ff]{3}/);
  expect(screen.text()).toContain('Norte');
  await screen.press('1');
  expect(screen.text()).toContain('1 [ ] Roças');
  expect(screen.text()).not.toContain('Norte');
});

it('pans, zooms and fits again', async () => {
  const screen = await mapOf([ROCAS]);
  const views = [scaleAndMiddle(screen)];
  for (const key of ['left', '+', 'f']) {
    await screen.press(key);
    views.push(scaleAndMiddle(screen));
  }
  expect(new Set(views).size).toBe(3);
  expect(views[3]).toBe(views[0]);
});

it('lists the places near the cursor, nearest first, steps through them and reads their details', async () => {
  const screen = await mapOf([ROCAS], { Farinhada: '-12.973,-38.5014' });
  expect(screen.text()).toMatch(
    /Near the cursor.*\n.*Farinhada +5\d\d km.*\n.*Sul +1,2\d\d km.*\n.*Norte +1,3\d\d km/,
  );
  await screen.press('n', 'n');
  expect(screen.text()).toMatch(/Sul +-22\.9064, -47\.0616 · 2\/3/);
  await screen.press('enter');
  expect(screen.text()).toMatch(/famílias +12/);
  await screen.press('escape', 'p', 'enter');
  await screen.sees(/Farinhada[^]*Uploaded by/);
});

it('finds a place by name, puts the cursor on it, and opens it', async () => {
  const screen = await mapOf([ROCAS], { 'Praça do Baobá': '-12.973,-38.5014' });
  await screen.type('/nor\r');
  expect(screen.text()).toMatch(/▸ Norte +0 m.*\n.*Praça/);
  await screen.type('/baoba\r\r');
  await screen.sees(/Praça do Baobá[^]*Uploaded by/);
});
