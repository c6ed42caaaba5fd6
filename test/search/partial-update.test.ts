import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { catalogRecords } from '../../src/engine/catalog/catalog.js';
import { updateCatalog } from '../../src/engine/catalog/update.js';
import { newUser } from '../support/bbx.js';
import { connectionOf } from '../support/connection.js';
import { startMucua } from '../support/mucua.js';

const OLD = { created: '2024-01-01T13:00:30.000' };
const update = async (bbx) => (await bbx('catalog update --json')).json.items[0];

async function archiveOf(count, behaviour, fieldsOfItem = () => ({})) {
  const mucua = await startMucua(behaviour);
  let items;
  mucua.db.together(
    () => (items = Array.from({ length: count }, (_, index) => mucua.addMidia('Foto', fieldsOfItem(index)))),
  );
  /** The pages asked for that hold more than a few items. */
  const pagesRead = () =>
    mucua.requests.splice(0).filter(({ line, query }) => /acervo/.test(line) && query.pag_tamanho > 9).length;
  return { mucua, items, pagesRead, bbx: newUser({ mucua }) };
}

test.each([{}, { pageCap: 30 }])(
  'one deletion, or one old arrival, is found without the listing (%o)',
  async (behaviour) => {
    const { mucua, items, bbx, pagesRead } = await archiveOf(800, behaviour);
    await update(bbx);
    expect(pagesRead()).toBeGreaterThanOrEqual(8);
    mucua.db.remove('acervo', items[333].smid);
    expect(await update(bbx)).toMatchObject({ pass: 'incremental', count: 799, added: 0, removed: 1 });
    mucua.addMidia('Antiga', OLD);
    expect(await update(bbx)).toMatchObject({ pass: 'incremental', count: 800, added: 1, removed: 0 });
    expect(pagesRead()).toBeLessThanOrEqual(4);
  },
);

test('after any deletions, or any arrivals, the copy holds just what the mucua does', async () => {
  const timeOf = (index) => ({ created: new Date(Date.UTC(2020, 0, 1, 0, index >> 2)).toISOString() });
  const { mucua, bbx } = await archiveOf(900, {}, timeOf);
  const connection = await connectionOf(bbx);
  await updateCatalog(connection);
  const places = fc.array(fc.oneof(fc.nat(800), fc.constantFrom(0, 99, 100, 799)), {
    minLength: 1,
    maxLength: 3,
  });
  const passes = new Set();
  for (const [isDeletion, indexes] of fc.sample(fc.tuple(fc.boolean(), places), {
    seed: 11,
    numRuns: Number(process.env.BBX_TEST_RUNS ?? 12),
  })) {
    for (const index of indexes) {
      const item = mucua.db.all('acervo')[index];
      if (isDeletion && item) mucua.db.remove('acervo', item.smid);
      else mucua.addMidia('Antiga', timeOf(index));
    }
    passes.add((await updateCatalog(connection, { kinds: ['midia'] })).kinds[0].pass);
    const inCatalog = [];
    for await (const { smid } of catalogRecords(connection, 'midia')) inCatalog.push(smid);
    expect(inCatalog.sort()).toEqual(
      mucua.db
        .all('acervo')
        .map(({ smid }) => smid)
        .sort(),
    );
  }
  expect(passes).toContain('incremental');
});

test('a logout leaves nothing private, and does not cost the whole listing', async () => {
  const { mucua, bbx, pagesRead } = await archiveOf(800);
  const secret = mucua.addMidia('Segredo', { ...OLD, is_public: false });
  const logIn = () => bbx('login -u ana --password-stdin', { stdin: 'semente' });
  await logIn();
  await update(bbx);
  await bbx('logout');
  const files = readdirSync(bbx.home, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join();
  expect([stored.includes('Segredo'), stored.includes(secret.smid)]).toEqual([false, false]);

  await logIn();
  pagesRead();
  expect(await update(bbx)).toMatchObject({ pass: 'incremental', count: 801, added: 1 });
  expect(pagesRead()).toBe(1);
});

test('a private item is found even where a public one has gone', async () => {
  const { mucua, items, bbx } = await archiveOf(400);
  await update(bbx);
  mucua.addMidia('Segredo', { ...OLD, is_public: false });
  mucua.db.remove('acervo', items[60].smid);
  await bbx('login -u ana --password-stdin', { stdin: 'semente' });
  expect(await update(bbx)).toMatchObject({ count: 400, added: 1, removed: 1 });
});
