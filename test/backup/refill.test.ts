import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { WRITE } from '../support/archive.js';
import { pathIn } from '../support/bags.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { startNetwork } from '../support/network.js';

const UNATTENDED = '--wait 0 --yes --json';

/** quintal is backed up and lost. porto has its records by sync, and none of its files. */
async function lostDisk(behaviour = { quirks: QUIRKS }) {
  const files = { 'roda.jpg': 'roda', 'reza.mp3': 'reza' };
  const { bbx, link, quintal, porto } = await startNetwork(undefined, { behaviour, files });
  await bbx('upload roda.jpg --profile quintal');
  await bbx('upload reza.mp3 --private --profile quintal');
  await bbx('backup create bag --profile quintal');
  await link('quintal', 'porto');
  await quintal.close();
  await bbx('profiles use porto');
  for (const { smid } of porto.db.all('rotas')) porto.db.remove('rotas', smid);
  const records = () => porto.db.all('acervo').map(({ is_local, ...record }) => record);
  return { bbx, porto, records, before: records() };
}

test('items whose records came by sync get their files back, and keep their links', async () => {
  const { bbx, porto, records, before } = await lostDisk();
  const plan = await bbx('backup restore bag --dry-run');
  expect(plan.stderr).toContain('2 items on the mucua have lost or damaged files');
  expect(plan.stderr).not.toContain('public');

  const carriers = [];
  const watch = () => void carriers.push(...records().slice(2));
  porto.faults.set({ match: /^DELETE/, do: watch });
  const { code, json } = await bbx(`backup restore bag ${UNATTENDED}`);
  expect(code).toBe(0);
  expect(json.results.map(({ result, old_ref, new_ref }) => [result, old_ref === new_ref])).toEqual([
    ['restored', true],
    ['restored', true],
  ]);
  expect(carriers).toMatchObject([{ is_public: false }, { is_public: false }]);
  expect(records()).toEqual(before);
  expect(porto.db.all('pedidos')).toEqual([]);
  expect((await bbx('download --all -o out')).code).toBe(0);

  porto.requests.length = 0;
  expect((await bbx(`backup restore bag ${UNATTENDED}`)).json.results).toMatchObject([
    { result: 'present' },
    { result: 'present' },
  ]);
  expect(porto.requests.filter(({ line }) => WRITE.test(line))).toEqual([]);
});

test('the next run removes the carriers that a cut left, even if the files have been noticed since', async () => {
  const { bbx, porto, records, before } = await lostDisk();
  porto.faults.set({ match: /^DELETE/, do: 503, times: Infinity });
  expect((await bbx(`backup restore bag ${UNATTENDED}`)).code).not.toBe(0);
  expect(records()).toHaveLength(4);

  porto.faults.set();
  await bbx('pedidos add --all');
  await bbx('pedidos process');
  expect((await bbx(`backup restore bag ${UNATTENDED}`)).code).toBe(0);
  expect(records()).toEqual(before);
});

test('a file that rotted in the bag is not sent', async () => {
  const { bbx } = await lostDisk();
  writeFileSync(pathIn(join(bbx.cwd, 'bag'), 'roda.jpg'), 'rota');
  const { code, json } = await bbx(`backup restore bag ${UNATTENDED}`);
  expect([code, ...json.results.map(({ result, kind }) => kind ?? result).sort()]).toEqual([
    3,
    'backup_damaged',
    'restored',
  ]);
});

test('where sums are not made from the bytes, it sends nothing and does not claim success', async () => {
  const { bbx, records, before } = await lostDisk({ hash: 'opaque' });
  const { code, json } = await bbx(`backup restore bag ${UNATTENDED}`);
  expect([code, json.results[0].kind]).toEqual([1, 'backup_not_refilled']);
  expect(records()).toEqual(before);
});

test('the findings of an audit are mended from the bag', async () => {
  const mucua = await startMucua();
  const { content } = mucua.addMidia('Roda', {
    files: { 'a.jpg': 'gone', 'b.jpg': 'rots', 'c.jpg': 'fine' },
  });
  const bbx = newUser({ mucua, as: 'ana' });
  await bbx('backup create bag');
  mucua.db.remove('blobs', content[0].hash_sum);
  writeFileSync(mucua.state.blobOf(content[1]).path, 'rats');

  const { raw: stdin } = await bbx('audit --files --only damaged');
  expect((await bbx('backup restore bag - --yes', { stdin })).code).toBe(0);
  expect(content.map((file) => String(mucua.bytesOf(file)))).toEqual(['gone', 'rots', 'fine']);
  expect(mucua.lines(/^POST .*upload/)).toHaveLength(2);
  expect(mucua.db.all('acervo')).toMatchObject([{ content }]);
});

async function backedUp(fields = {}) {
  const mucua = await startMucua({ quirks: QUIRKS });
  const item = mucua.addMidia('Reza', { files: { 'a.mp3': 'reza' }, ...fields });
  const bbx = newUser({ mucua, as: 'ana' });
  const record = mucua.db.get('acervo', item.smid);
  const loseFile = () => mucua.db.remove('blobs', item.content[0].hash_sum);
  const isServed = () => mucua.state.blobOf(item.content[0]) !== undefined;
  await bbx('backup create bag');
  return { mucua, bbx, record, loseFile, isServed };
}

test('a record that still says "local" is not believed, even if a backup found the item gone meanwhile', async () => {
  const { mucua, bbx, record, loseFile, isServed } = await backedUp();
  mucua.db.remove('acervo', record.smid);
  loseFile();
  await bbx('backup create bag');
  mucua.db.put('acervo', record);
  const { code, json } = await bbx(`backup restore bag ${UNATTENDED}`);
  expect([code, json.left_deleted, json.results[0].result, isServed()]).toEqual([0, 0, 'restored', true]);
});

async function expectHiddenFirst({ mucua, bbx, record, isServed }) {
  const isPublic = () => mucua.db.get('acervo', record.smid).is_public;
  let wasPublic;
  mucua.faults.set({ match: /^POST .*upload/, do: () => void (wasPublic = isPublic()) });
  const { code } = await bbx(`backup restore bag ${UNATTENDED}`);
  expect({ code, wasPublic, isPublic: isPublic(), isServed: isServed() }).toEqual({
    code: 0,
    wasPublic: false,
    isPublic: false,
    isServed: true,
  });
}

test.each([
  ['the bag', async (bbx) => [await bbx('backup create bag'), await bbx('history clear --yes')]],
  ['the history', () => undefined],
])(
  'an item that came back public is hidden before it gets a file, when %s knows it as private',
  async (_, after) => {
    const { mucua, bbx, record, loseFile, isServed } = await backedUp({ last_update: '2024-01-01T00:00:00' });
    await bbx(`midia edit ${record.smid} --private`);
    await after(bbx);
    mucua.db.put('acervo', record);
    loseFile();
    await expectHiddenFirst({ mucua, bbx, record, isServed });
  },
);

test('a record that is older than the bag’s is put right, also after a backup has seen it', async () => {
  const { mucua, bbx, record } = await backedUp();
  mucua.db.put('acervo', { ...record, title: 'Resa', last_update: '2020-01-01T00:00:00' });
  await bbx('backup create bag --prune');
  expect((await bbx('backup restore bag --yes')).code).toBe(0);
  expect(mucua.db.all('acervo')).toMatchObject([{ smid: record.smid, title: 'Reza' }]);
});

test.each([
  ['a file', (bbx, smid) => bbx(`midia attach ${smid} nova.jpg --wait 0`)],
  ['a title', (bbx, smid) => bbx(`midia edit ${smid} --title Ladainha --wait 0`)],
])('a carrier that somebody gave %s is not deleted', async (_, change) => {
  const { mucua, bbx, record, loseFile } = await backedUp();
  writeFileSync(join(bbx.cwd, 'nova.jpg'), 'the only copy');
  loseFile();
  mucua.faults.set({ match: /^DELETE/, do: 503, times: Infinity });
  await bbx(`backup restore bag ${UNATTENDED}`);
  mucua.faults.set();
  const { smid } = mucua.db.all('acervo').find((each) => each.smid !== record.smid);
  expect((await change(bbx, smid)).code).toBe(0);

  const { code, stderr } = await bbx('backup restore bag');
  expect(mucua.db.get('acervo', smid)).toBeDefined();
  expect([code, stderr]).toEqual([0, expect.stringContaining(smid)]);
  loseFile();
  expect((await bbx(`backup restore bag ${UNATTENDED}`)).json.results[0].result).toBe('restored');
  expect(mucua.db.all('acervo').map((each) => each.smid)).toEqual([record.smid, smid]);
});

const refuse = () => Response.json({ detail: 'Mocambola não é um pajé' }, { status: 403 });

test.each([
  ['delete', /^DELETE/, 'restored'],
  ['process pedidos', /process/, 'not_allowed'],
])('an account that may not %s still gets its deleted items back', async (_, match, outcome) => {
  const { mucua, bbx, record, loseFile } = await backedUp();
  const deleted = mucua.addMidia('Roda', { files: { 'b.jpg': 'roda' } });
  await bbx('backup create bag');
  mucua.db.remove('acervo', deleted.smid);
  loseFile();
  mucua.db.put('acervo', { ...record, is_local: outcome === 'restored' });
  mucua.faults.set({ match, do: refuse, times: Infinity });
  const { json } = await bbx(`backup restore bag ${UNATTENDED}`);
  expect(json.results.map(({ result, kind }) => kind ?? result)).toEqual([outcome, 'restored']);
});

test('a carrier that got only some of its files is deleted too', async () => {
  const { mucua, bbx, record } = await backedUp({ files: { 'a.mp3': 'reza', 'b.mp3': 'canto' } });
  for (const { hash_sum } of record.content) mucua.db.remove('blobs', hash_sum);
  mucua.faults.set({ match: /^POST .*upload/, do: 413, skip: 1, times: Infinity });
  expect((await bbx(`backup restore bag ${UNATTENDED}`)).json.results[0].result).toBe('failed');
  expect(mucua.db.all('acervo')).toHaveLength(1);
});

test.each([
  ['this computer', () => undefined],
  ['another computer', (mucua) => newUser({ mucua, as: 'ana' })],
])('an item that was restored under a new smid gets its files back from %s', async (_, other) => {
  const { mucua, bbx, record, loseFile, isServed } = await backedUp();
  const restore = ['backup', 'restore', join(bbx.cwd, 'bag'), ...UNATTENDED.split(' ')];
  mucua.db.remove('acervo', record.smid);
  await bbx(restore);
  loseFile();
  const { json } = await (other(mucua) ?? bbx)(restore);
  expect([json.results[0].result, isServed(), mucua.db.all('acervo').length]).toEqual(['restored', true, 1]);
});

test('an item that is private in the bag is hidden before it gets a file, though its public record is newer', async () => {
  const { mucua, bbx, record, loseFile, isServed } = await backedUp({ is_public: false });
  mucua.db.put('acervo', { ...record, is_public: true, last_update: '2090-01-01T00:00:00' });
  expect((await bbx(`backup restore bag ${UNATTENDED}`)).json.results[0].result).toBe('kept');
  loseFile();
  await expectHiddenFirst({ mucua, bbx, record, isServed });
});

test('an item that this computer published after the backup gets its files', async () => {
  const { bbx, record, loseFile, isServed } = await backedUp({ is_public: false });
  await bbx(`midia edit ${record.smid} --public --yes`);
  loseFile();
  expect([(await bbx(`backup restore bag ${UNATTENDED}`)).code, isServed()]).toEqual([0, true]);
});

test('a lost file that the bag never held is named', async () => {
  const { mucua, bbx, record } = await backedUp();
  const later = mucua.state.keepBytes('nova.jpg', Buffer.from('nova'));
  const { content } = mucua.db.put('acervo', { ...record, content: [...record.content, later] });
  for (const { hash_sum } of content) mucua.db.remove('blobs', hash_sum);
  const { json } = await bbx(`backup restore bag ${UNATTENDED}`);
  expect(json.results[0].missing_files).toEqual(['nova.jpg']);
});

test('--galaxia does not keep the files of another galaxia from being noticed', async () => {
  const { mucua, bbx, record, loseFile } = await backedUp();
  expect((await bbx('galaxias create Outra --yes')).code).toBe(0);
  loseFile();
  mucua.db.put('acervo', { ...record, is_local: false });
  const { json } = await bbx(`backup restore bag --galaxia Outra ${UNATTENDED}`);
  expect(json.results.map(({ result, kind }) => kind ?? result)).toEqual(['restored']);
});
