import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mucuaFolders } from '../../src/store/folders.js';
import { descriptionFile } from '../../src/store/small-files.js';
import { startAdmin } from '../support/admin.js';

const DOCUMENT = /api\/v2\/openapi/;
const MOVED = {
  list_pedidos: 'GET /pedidos/listar',
  process_pedidos: 'GET /{g}/pedidos/processar',
  remove_pedido: 'POST /pedidos/remover',
  list_rotas: 'GET /{g}/routes',
  add_rota: 'PUT /{g}/routes',
  remove_rota: 'DELETE /{g}/routes/{name}',
  list_layers: 'GET /{g}/{m}/mapa/camadas',
  add_key: 'POST /chaves',
};

const keptBy = (bbx, mucua) =>
  descriptionFile(mucuaFolders({ state: '', cache: join(bbx.home, 'cache') }, mucua.url));

test.each([
  ['moved routes', { routes: MOVED }],
  ['no document', { servesOpenApi: false }],
])('everything works on a mucua with %s, which is asked about itself once', async (_, behaviour) => {
  const { bbx, mucua, addDistant } = await startAdmin(behaviour);
  const [first, second] = [addDistant('Um'), addDistant('Dois')];
  const steps = [
    'rotas list',
    'rotas add a a@b:c',
    'rotas add b a@b:d',
    'rotas remove a',
    'map list',
    'pedidos add --all',
    `pedidos remove ${first.ref}`,
    'pedidos process',
  ];
  for (const step of steps) expect([step, (await bbx(step)).code]).toEqual([step, 0]);
  expect(mucua.db.all('rotas')).toMatchObject([{ name: 'b' }]);
  expect(mucua.db.all('acervo').filter(({ is_local }) => is_local)).toMatchObject([{ smid: second.smid }]);
  expect(mucua.lines(DOCUMENT)).toHaveLength(1);
});

test('search, upload and sync never wait for the document', async () => {
  const { bbx, mucua } = await startAdmin({}, { files: { 'nota.txt': 'nota' } });
  for (const step of ['upload nota.txt --yes', 'search', 'sync'])
    expect([step, (await bbx(step)).code]).toEqual([step, 0]);
  expect(mucua.lines(/openapi/)).toEqual([]);
});

test.each([
  [
    'another path',
    (endpoints) => endpoints.map((each) => ({ ...each, path: each.path.replace('listar', 'lista') })),
  ],
  ['no such call', (endpoints) => endpoints.filter(({ path }) => !path.includes('listar'))],
  ['no document', () => undefined],
])('it looks again when what it kept says %s', async (_, outdated) => {
  const { bbx, mucua } = await startAdmin({ routes: MOVED });
  await bbx('pedidos list');
  const kept = keptBy(bbx, mucua);
  kept.merge({ endpoints: outdated(kept.read().endpoints) });
  expect([(await bbx('pedidos list')).code, (await bbx('pedidos list')).code]).toEqual([0, 0]);
  expect(mucua.lines(DOCUMENT)).toHaveLength(2);
});

test('with no document, a moved call names the setting that mends it', async () => {
  const { bbx } = await startAdmin({ routes: MOVED, servesOpenApi: false });
  expect(await bbx('pedidos list')).toMatchObject({
    code: 5,
    stderr: expect.stringContaining('bbx config set operations.listPedidos'),
  });
  await bbx(['config', 'set', 'operations.listPedidos', 'GET /pedidos/listar']);
  expect((await bbx('pedidos list --json')).json).toEqual({ items: [] });
});

test('an outage that hides the document sends no guessed write, and is not remembered', async () => {
  const { bbx, mucua } = await startAdmin();
  mucua.faults.set({ match: DOCUMENT, do: 503 });
  expect([(await bbx('rotas add a a@b:c --wait 0')).code, mucua.lines(/POST .*rota/)]).toEqual([6, []]);
  mucua.faults.set({ match: DOCUMENT, do: 'portal' });
  await bbx('rotas add a a@b:c');
  expect(keptBy(bbx, mucua).read()).toBeUndefined();
});

test('an action that the mucua serves by GET is still never resent', async () => {
  const { bbx, mucua, addDistant } = await startAdmin({ routes: MOVED });
  await bbx(`pedidos add ${addDistant('Longe').ref}`);
  mucua.faults.set({ match: /processar/, do: 'lose-reply' });
  expect((await bbx('pedidos process')).code).toBe(0);
  expect(mucua.lines(/processar/)).toHaveLength(1);
});

test('a call that has moved under a galaxia goes to the one that is chosen', async () => {
  const { bbx, mucua } = await startAdmin({ routes: { ...MOVED, list_keys: 'GET /{g}/{m}/chaves' } });
  const [home, other] = mucua.db.all('galaxias').map(({ smid, default_mucua }) => `${smid}/${default_mucua}`);
  await bbx('map list');
  await bbx('map list --galaxia cantorias');
  await bbx('keys list', { env: { BBX_GALAXIA: 'cantorias' } });
  expect(mucua.lines(/camadas|chaves/).map((line) => line.split('?')[0])).toEqual([
    `GET /api/v2/${home}/mapa/camadas`,
    `GET /api/v2/${other}/mapa/camadas`,
    `GET /api/v2/${other}/chaves`,
  ]);
});

test('a setting that asks for a value that its call does not have is refused', async () => {
  const { bbx } = await startAdmin();
  const set = (name) => bbx(['config', 'set', `operations.${name}`, 'GET /{g}/find', '--json']);
  expect((await set('findMidias')).error.kind).toBe('unfillable_override');
  expect((await set('listLayers')).code).toBe(0);
});
