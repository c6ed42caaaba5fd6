import { cpSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseAsOf } from '../../src/features/backup/as-of.js';
import { expectValidBag, filesIn, pathIn } from '../support/bags.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { xmp, xmpList } from '../support/tagged-files.js';

const stampsOf = (bag) => filesIn(bag).map((path) => `${path} ${statSync(join(bag, path)).mtimeMs}`);

async function backedUp(behaviour) {
  const mucua = await startMucua(behaviour);
  const roda = mucua.addMidia('Canção', { description: 'A boa história', files: { 'baobá.jpg': 'capa' } });
  const reza = mucua.addMidia('Reza', { is_public: false, files: { 'reza.mp3': 'segredo' } });
  const bbx = newUser({ mucua, as: 'ana' });
  expect((await bbx('backup create bag')).code).toBe(0);
  return { mucua, bbx, bag: join(bbx.cwd, 'bag'), roda, reza };
}

test('every version stays until --prune, and a run that finds no change writes nothing', async () => {
  const { mucua, bbx, bag, roda, reza } = await backedUp();
  const stamps = stampsOf(bag);
  await bbx('sync');
  await bbx('backup create bag');
  expect(stampsOf(bag)).toEqual(stamps);

  mucua.db.put('acervo', { ...mucua.db.get('acervo', roda.smid), is_local: false });
  await bbx('backup create bag');
  await bbx(['midia', 'edit', roda.ref, '--description', '', '--title', 'Outra']);
  mucua.db.remove('acervo', reza.smid);
  await bbx('backup create bag');
  expectValidBag(bag);
  const runs = (await bbx('backup log bag --json')).json.items;
  expect(runs).toMatchObject([
    { added: 0, changed: 1, deleted: 1 },
    { added: 2, changed: 0, deleted: 0 },
  ]);
  expect((await bbx(`backup log bag ${roda.slug} --json`)).json.items).toEqual([
    {
      at: runs[0].at,
      kind: 'edited',
      fields: [
        { name: 'title', before: 'Canção', after: 'Outra' },
        { name: 'description', before: 'A boa história', after: '' },
      ],
    },
    { at: runs[1].at, kind: 'added', fields: [] },
  ]);
  expect((await bbx(`backup log bag ${roda.ref}`, { terminal: true })).stdout).toContain('- A boa história');

  expect((await bbx('backup create bag --prune --json')).json).toMatchObject({ pruned_versions: 1 });
  expect(readFileSync(pathIn(bag, 'record.json'), 'utf8')).not.toContain('A boa história');
});

test('it holds rotas, keys, accounts and layers, with no secret, also after they are gone', async () => {
  const { mucua, bbx, bag } = await backedUp();
  const { db, home } = mucua;
  db.put('rotas', { smid: 'r', name: 'porto', uri: 'https://ana:senha@porto.example/dados', ...home });
  db.put('keys', { smid: 'k', key: (await bbx('keys show')).stdout.trim() });
  const layer = { smid: 'l', name: 'Roças', data: { type: 'Point', coordinates: [1, 2] } };
  db.put('layers', layer);
  await bbx('backup create bag');
  db.remove('rotas', 'r');
  db.put('layers', { ...layer, data: { type: 'Point', coordinates: [3, 4] } });
  await bbx('backup create bag');

  expectValidBag(bag);
  const text = readFileSync(join(bag, 'data/mucua.json'), 'utf8');
  const { layers, ...network } = JSON.parse(text);
  expect(network).toMatchObject({
    rotas: [{ name: 'porto', uri: 'https://porto.example/dados', lost_at: expect.any(String) }],
    keys: [{ key: expect.stringMatching(/^ssh-ed25519 /) }],
    accounts: [{ username: 'ana' }, { username: 'bento' }],
  });
  expect(text).not.toMatch(/senha|semente|árvore/);
  const positions = layers.map(({ path }) => JSON.parse(readFileSync(join(bag, path), 'utf8')).coordinates);
  expect(positions.join(' ')).toBe('1,2 3,4');
});

test('a bag of release 0.2.0 takes new runs, and its records become earlier versions', async () => {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana' });
  const bag = join(bbx.cwd, 'bag');
  cpSync(new URL('../released/0.2.0/backup', import.meta.url), bag, { recursive: true });
  const { mucuas, mucua: own } = JSON.parse(readFileSync(join(bag, 'data/mucua.json'), 'utf8'));
  mucua.faults.set({
    match: /mucua\/default$/,
    times: Infinity,
    do: () => Response.json(mucuas.find(({ smid }) => smid === own)),
  });
  const { record } = JSON.parse(readFileSync(pathIn(bag, '9WC6oQLTzRGt9/record.json'), 'utf8'));
  mucua.db.put('acervo', { ...record, title: 'Roda nova' });

  expect((await bbx('backup create bag --json')).json).toMatchObject({ updated: 1, lost: 2, fetched: 0 });
  expectValidBag(bag);
  expect((await bbx(`backup log bag ${record.smid} --json`)).json.items).toMatchObject([
    { fields: [{ name: 'title', before: 'roda', after: 'Roda nova' }] },
    { at: '2026-12-29T00:00:00.000Z' },
  ]);
});

test('a bag that a Mac has copied is whole, restores, and is tidied by the next run', async () => {
  const { mucua, bbx, bag, roda } = await backedUp();
  const decompose = (folder) => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.isDirectory()) decompose(join(folder, entry.name));
      renameSync(join(folder, entry.name), join(folder, entry.name.normalize('NFD')));
    }
  };
  decompose(bag);
  writeFileSync(join(bag, 'data/acervo/.DS_Store'), 'x');
  expect(await bbx('backup verify bag')).toMatchObject({
    code: 0,
    rows: [['litter', 'data/acervo/.DS_Store']],
  });
  mucua.db.remove('acervo', roda.smid);
  expect((await bbx('backup restore bag --yes')).code).toBe(0);
  expect((await bbx('backup create bag')).code).toBe(0);
  expectValidBag(bag);
});

test('one guard refuses a wiped mucua, whatever the flags, until somebody says that it was meant', async () => {
  const { mucua, bbx, bag, roda, reza } = await backedUp();
  for (const { smid } of [roda, reza]) mucua.db.remove('acervo', smid);
  const stamps = stampsOf(bag);
  expect((await bbx('backup create bag --yes --json')).error.kind).toBe('backup_looks_wiped');
  expect(stampsOf(bag)).toEqual(stamps);
  expect((await bbx('backup create bag', { terminal: true, answers: ['y'] })).code).toBe(0);
  expect((await bbx('backup create bag --json')).json).toMatchObject({ lost: 2 });
});

test('a private item that no listing shows is still backed up, and never pruned', async () => {
  const { mucua, bbx, bag, reza } = await backedUp();
  mucua.behaviour.quirks = ['public-find'];
  mucua.db.put('acervo', { ...mucua.db.get('acervo', reza.smid), description: 'Nova' });
  const { json } = await bbx('backup create bag --prune --json');
  expect(json).toMatchObject({ items: 2, updated: 1, pruned: { items: 0 } });
  expect(readFileSync(pathIn(bag, 'reza.mp3'), 'utf8')).toBe('segredo');
});

test('a quiet run says nothing of files that are elsewhere', async () => {
  const { mucua, bbx } = await backedUp();
  mucua.addMidia('Longe', { is_local: false, files: { 'longe.mp4': 'longe' } });
  expect(await bbx('backup create bag --quiet')).toMatchObject({ code: 0, stdout: '', stderr: '' });
});

test.each([
  ['2026-03-09T14:00:05.123Z', '2026-03-09T14:00:05.123Z'],
  ['2026-03-09T14:00:05', '2026-03-09T14:00:05.999'],
  ['2026-03-09 14:00-03:00', '2026-03-09T17:00:59.999Z'],
  ['2026-03-09', '2026-03-09T23:59:59.999'],
  ['2026-02', '2026-02-28T23:59:59.999'],
  ['2d', '2026-03-08T00:00:00Z'],
])('--as-of %s reaches to %s', (value, end) => {
  expect(parseAsOf(value, Date.UTC(2026, 2, 10))).toBe(new Date(end).toISOString());
});

test('a whole backup keeps what uploads took out, even once this computer has lost it', async () => {
  const mucua = await startMucua();
  const sidecar = xmp(xmpList('Iptc4xmpExt:PersonInImage', 'Zefa Lima'));
  const files = {
    'd/50%.dat': 'a',
    'd/50%.dat.xmp': sidecar,
    'd/c.md': '---\ntitle: C\n---\nEra <!-- Zefa -->',
  };
  const bbx = newUser({ mucua, as: 'ana', files });
  const bag = join(bbx.cwd, 'bag');
  const expectKept = () => {
    expectValidBag(bag);
    expect(readFileSync(pathIn(bag, '.xmp'), 'utf8')).toBe(String(sidecar));
    expect(readFileSync(pathIn(bag, 'taken-out.jsonl'), 'utf8')).toContain('Zefa');
    expect(readFileSync(pathIn(bag, 'paths.jsonl'), 'utf8')).toContain('d/50%.dat');
  };
  await bbx('upload d');
  await bbx('backup create some --type arquivo');
  expect(filesIn(join(bbx.cwd, 'some')).filter((path) => path.includes('imports'))).toEqual([]);
  await bbx('backup create bag');
  expectKept();

  const stamps = stampsOf(bag);
  await bbx('backup create bag');
  expect(stampsOf(bag)).toEqual(stamps);
  writeFileSync(pathIn(bag, '.xmp'), 'rot');
  await bbx('backup create bag');
  expectKept();

  rmSync(join(bbx.home, 'state'), { recursive: true });
  writeFileSync(join(bag, 'manifest-sha256.txt'), 'rot');
  expect((await bbx('backup create bag --prune')).code).toBe(0);
  expectKept();
});
