import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const point = (name, coordinates) => ({
  type: 'Feature',
  properties: { name, casas: 12 },
  geometry: { type: 'Point', coordinates },
});
const WELLS = {
  type: 'FeatureCollection',
  features: [point('Poço fundo', [-47.06164, -22.9]), point('Cacimba', [-38.5, -3.7])],
};

async function start(layers = { Poços: JSON.stringify(WELLS) }, behaviour = {}) {
  const mucua = await startMucua(behaviour);
  for (const [name, data] of Object.entries(layers))
    mucua.db.put('layers', { smid: `id-${name}`, name, data });
  mucua.addMidia('Canoas', { location: '-1.8,-55.9' });
  mucua.addMidia('Feira', { location: 'Campinas, SP' });
  return { mucua, bbx: newUser({ mucua }) };
}

test('every page of layers is listed, and a broken one is reported while the others are drawn', async () => {
  const { bbx } = await start(
    { Rota: '{"type": "Feat', Poços: WELLS, Meia: [point('Boa', [-60, -10]), point('Ruim', [500, 0])] },
    { pageCap: 1 },
  );
  const listed = await bbx('map list');
  expect(listed.rows.map((row) => row.slice(1).join(' '))).toEqual([
    'Rota 0 broken',
    'Poços 2 ok',
    'Meia 1 ok',
    'midias 1 ok',
  ]);
  const { code, stdout, stderr } = await bbx('map show', { terminal: true });
  expect(code).toBe(0);
  expect(stderr).toMatch(/“Rota” is damaged[^]*“Meia”, 1 place/);
  for (const name of ['Poço fundo', 'Boa', 'Canoas', 'BRAZIL', ' km']) expect(stdout).toContain(name);
  expect((stdout + stderr).trimEnd().split('\n')).toHaveLength(23);
  expect((await bbx('map export rota')).code).toBe(1);
});

test('a layer is exported as its author wrote it, and the midias as points', async () => {
  const { bbx } = await start();
  expect((await bbx('map export pocos')).json).toEqual(WELLS);
  const { features } = (await bbx('map export midias')).json;
  expect(features).toMatchObject([
    { properties: { title: 'Canoas' }, geometry: { coordinates: [-55.9, -1.8] } },
  ]);
  expect((await bbx('map export rios')).code).toBe(5);
});

test('a mucua that offers no layers still has a map', async () => {
  const { bbx } = await start({}, { routes: { list_layers: 'GET /elsewhere' }, servesOpenApi: false });
  const { code, stdout, stderr } = await bbx('map show');
  expect([code, stdout, stderr]).toEqual([
    0,
    expect.stringContaining('Canoas'),
    expect.stringContaining('offers no map layers'),
  ]);
});

test('a map seen once is drawn again offline and in an outage', async () => {
  const { mucua, bbx } = await start();
  expect((await bbx('map show --offline')).code).not.toBe(0);
  const { stdout } = await bbx('map show');
  mucua.requests.length = 0;
  expect((await bbx('map show --offline')).stdout).toBe(stdout);
  expect(mucua.requests).toEqual([]);
  await mucua.close();
  expect((await bbx('map show --wait 0')).stdout).toBe(stdout);
});

test('a chosen place stands out without colour, with its coordinates in the locale’s style', async () => {
  const { bbx } = await start();
  const { stdout } = await bbx('map show poços --feature fundo --locale pt');
  expect(stdout).toContain('[●]');
  expect(stdout).toMatch(/Coordenadas +-22,9000; -47,0616\ncasas +12/);
  expect((await bbx('map show --feature fundo')).stdout).toContain('-22.9000, -47.0616');
  expect((await bbx('map show --center -10,-50 --zoom -1 --json')).json.center.longitude).toBeCloseTo(-50);
  expect((await bbx('map show --center Bahia')).code).toBe(2);
});

test('a terminal without braille gets ASCII', async () => {
  const { bbx } = await start();
  expect((await bbx('map show midias')).stdout).toMatch(/[⠁-⣿]/);
  expect((await bbx('map show midias', { env: { LANG: 'C' } })).stdout).toMatch(/^[ -~\n]+$/);
});

test('a layer in metres names its projection, and a census column names a place', async () => {
  const crs = (code) => ({ type: 'name', properties: { name: `urn:ogc:def:crs:EPSG::${code}` } });
  const marks = { type: 'FeatureCollection', features: [point('Marco', [301_000, 7_400_000])] };
  const properties = { NM_UF: 'Pará', NM_MUN: 'Oriximiná', CD_TQ: '7', NM_TQ: 'Boa Vista' };
  const { bbx } = await start({
    Marcos: { ...marks, crs: crs(31983) },
    Soltos: marks,
    Censo: { ...WELLS, crs: crs(4674), features: [{ ...point('', [-56, -1.5]), properties }] },
  });
  const { stdout, stderr } = await bbx('map show --feature boa');
  expect(stderr).toMatch(
    /“Marcos” is in the projection EPSG:31983 \(SIRGAS 2000 \/ UTM 23S\)[^]*“Soltos” seems to be in metres/,
  );
  expect(stderr).not.toMatch(/faulty|Censo/);
  expect(stdout).toMatch(/Name +Boa Vista/);
});

test('a layer nested too deep is refused alone, with the limit', async () => {
  const { bbx, mucua } = await start();
  const deep = `{"type":"Feature","geometry":null,"properties":{"a":${'['.repeat(20_000)}${']'.repeat(20_000)}}}`;
  const items = `[{"name":"Funda","data":${deep}},${JSON.stringify({ name: 'Texto', data: deep })},${JSON.stringify({ name: 'Poços', data: WELLS })}]`;
  mucua.faults.set({ match: /mapa/, do: () => new Response(items), times: 9 });
  const { code, rows, stderr } = await bbx('map list');
  expect([code, rows.map((row) => row.at(-1))]).toEqual([0, ['broken', 'broken', 'ok', 'ok']]);
  expect(stderr).toMatch(/Funda is nested more than 100 levels[^]*Texto is nested/);
  expect((await bbx('map export Funda --json')).error.kind).toBe('too_deep');
  expect((await bbx('api GET /mapa/find --json')).error.message).toContain('200 levels');
  mucua.faults.set({ match: /find/, do: () => new Response(`[{"smid":"a","more":${deep}}]`) });
  expect((await bbx('search --json')).error).toMatchObject({
    kind: 'too_deep',
    message: expect.stringContaining('200 levels'),
  });
});
