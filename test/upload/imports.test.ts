import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { advised } from '../support/advice.js';
import { itemsOn, SEND, textsOn } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

async function ana(behaviour = {}) {
  const mucua = await startMucua(behaviour);
  return {
    mucua,
    bbx: newUser({ mucua, as: 'ana', files: { 'd/a.jpg': 'a', 'd/b.jpg': 'b', 'd/c.jpg': 'c' } }),
  };
}
const statuses = ({ json }) => json.items.map(({ status }) => status);

test('list and show tell what was sent and what failed; a run with nothing to do is not listed', async () => {
  const { mucua, bbx } = await ana();
  expect((await bbx('imports show')).code).toBe(5);
  const first = (await bbx('upload d/a.jpg --json')).json.import;
  await bbx('upload d/a.jpg');
  mucua.faults.set({ match: SEND, do: 413 });
  await bbx('upload d');

  expect((await bbx('imports list --json')).json.items).toMatchObject([
    { state: 'partial', uploaded: 1, skipped: 1, failed: 1 },
    { id: first, state: 'done', uploaded: 1 },
  ]);
  expect((await bbx('imports show')).rows.map((row) => row.slice(0, 2))).toEqual([
    ['d/c.jpg', 'uploaded'],
    ['d/b.jpg', 'failed'],
  ]);
  expect((await bbx(`imports show ${first.slice(0, 5)}`, { terminal: true })).stdout).toMatch(
    /d\/a.jpg[^]*State +done/,
  );
  expect((await bbx('imports show zzz --json')).error.kind).toBe('unknown_import');
  expect((await bbx('imports verify')).code).toBe(1);
});

test('show ends with each failure in full, and its row', async () => {
  const { bbx } = await ana();
  writeFileSync(join(bbx.cwd, 's.csv'), 'file,public\nd/a.jpg,maybe\nd/b.jpg,\n');
  await bbx('upload --sheet s.csv');
  const { stdout } = await bbx('imports show', { terminal: true });
  expect(stdout).toMatch(/d\/b.jpg[^]*✗ d\/a.jpg\n +Row 2: .*maybe[^…]*no\.\n$/);
});

test('verify tells proven from missing and damaged', async () => {
  const { mucua, bbx } = await ana();
  await bbx('upload d --private');
  expect((await bbx('imports verify')).code).toBe(0);
  const [, b, c] = itemsOn(mucua);
  mucua.db.remove('acervo', b.smid);
  mucua.db.put('acervo', { ...c, content: [mucua.state.keepBytes('c.jpg', Buffer.from('x'))] });
  const run = await bbx('imports verify --json');
  expect([run.code, statuses(run)]).toEqual([1, ['proven', 'missing', 'damaged']]);
  expect((await bbx('imports verify', { terminal: true })).stdout).toMatch(/proven[^]*damaged[^]*missing/);
});

test.each(['md5', 'opaque'])('only bytes prove, whatever the sums (%s)', async (hash) => {
  const { mucua, bbx } = await ana({ hash });
  await bbx('upload d');
  const lastLine = ({ stderr }) => stderr.trim().split('\n').at(-1);
  const whole = await bbx('imports verify');
  expect(whole).toMatchObject({ code: 0, stderr: expect.stringContaining('3 files') });
  expect(lastLine(whole)).toMatch(/^You may erase/);
  expect((await bbx('imports verify --download --json')).json.may_erase).toBe(true);

  const [a, b] = itemsOn(mucua).map(({ content }) => content[0]);
  mucua.state.drop(a);
  writeFileSync(mucua.state.blobOf(b).path, 'x');
  const listed = await bbx('imports verify --no-download --json');
  expect(statuses(listed)).toEqual(Array(3).fill('present'));
  expect(listed.json.may_erase).toBe(false);
  const read = await bbx('imports verify');
  expect(read).toMatchObject({ code: 1 });
  expect(read.rows.map((row) => row[1])).toEqual(['missing', 'damaged', 'proven']);
  expect(lastLine(read)).toMatch(/Do not erase.* 2 files/);
});

test.each([{ hash: 'md5' }, { hash: 'opaque' }, { quirks: ['annex', 'annex-drop', 'absent-500'] }])(
  'the next upload gives an item its lost files again, in their places (%o)',
  async (behaviour) => {
    const { mucua, bbx } = await ana(behaviour);
    await bbx('upload d --group folder');
    const [item] = itemsOn(mucua);
    const [a, b, c] = item.content;
    mucua.db.put('acervo', { ...item, content: [{ ...a, caption: 'Roda' }, b, c] });
    mucua.state.drop(a);
    writeFileSync(mucua.state.blobOf(b).path, 'x');
    await bbx('imports verify');
    const results = async () => (await bbx('upload d --group folder --json')).json.results;
    if (behaviour.quirks) {
      // git-annex stores nothing over a rotten object, until fsck moves it away.
      expect((await results())[1]).toMatchObject({
        result: 'failed',
        reason: expect.stringContaining('fsck'),
      });
      mucua.state.drop(b);
    }
    expect((await results())[1]).toMatchObject({ result: 'uploaded', smid: item.smid });
    expect(itemsOn(mucua)).toMatchObject([
      {
        smid: item.smid,
        content: [{ path: 'a.jpg', caption: 'Roda' }, { path: 'b.jpg' }, { path: 'c.jpg' }],
      },
    ]);
    expect(textsOn(mucua)).toEqual(['a', 'b', 'c']);
    expect((await bbx('imports verify')).code).toBe(0);
    expect((await results()).map(({ result }) => result)).toEqual(Array(3).fill('skipped'));
  },
);

test('an upload that mends a loss by itself says no "error"', async () => {
  const { mucua, bbx } = await ana();
  mucua.faults.set({ match: SEND, do: () => Response.json({ detail: 'success' }) });
  expect(await bbx('upload d/a.jpg')).toMatchObject({
    code: 0,
    stderr: expect.not.stringContaining('error'),
  });
  expect(textsOn(mucua)).toEqual(['a']);
});

test('verify fails for each original that the mucua does not hold', async () => {
  const { mucua, bbx } = await ana();
  mucua.addMidia('Longe', { files: { 'b.jpg': 'b' }, is_local: false });
  writeFileSync(join(bbx.cwd, 's.csv'), 'file\na.jpg\nb.jpg\n');
  await bbx('upload d --sheet s.csv');
  const verdicts = async () => {
    const { code, rows } = await bbx('imports verify');
    return { code, ...Object.fromEntries(rows) };
  };
  expect(await verdicts()).toEqual({
    code: 1,
    'd/a.jpg': 'proven',
    'd/b.jpg': 'elsewhere',
    'd/c.jpg': 'unsent',
  });

  mucua.db.put('acervo', { ...itemsOn(mucua)[0], is_local: true });
  mucua.addMidia('De outra pessoa', { files: { 'z.jpg': 'c' } });
  expect(await verdicts()).toEqual({
    code: 0,
    'd/a.jpg': 'proven',
    'd/b.jpg': 'proven',
    'd/c.jpg': 'proven',
  });
  writeFileSync(join(bbx.cwd, 'd/a.jpg'), 'A');
  expect(await verdicts()).toMatchObject({ code: 1, 'd/a.jpg': 'unsent' });
});

test('verify never says yes of a disk that is not there, and follows what came back', async () => {
  const { mucua, bbx } = await ana();
  const answer = async () => {
    const run = await bbx('imports verify --json');
    return { code: run.code, mayErase: run.json.may_erase, statuses: statuses(run).join() };
  };
  await bbx('upload d');
  await bbx('imports undo --yes');
  await bbx(`undo ${(await bbx('history')).rows[0][0]} --yes`);
  const whole = { code: 0, statuses: 'proven,proven,proven' };
  expect(await answer()).toEqual({ ...whole, mayErase: true });

  renameSync(join(bbx.cwd, 'd'), join(bbx.cwd, 'away'));
  expect((await bbx('imports verify')).stderr).toMatch(/Do not erase.*d is not there.*\n$/);
  // A disk that is not mounted leaves an empty folder. Another computer restores an item under a new link.
  mkdirSync(join(bbx.cwd, 'd'));
  const remove = (title) =>
    mucua.db.remove('acervo', itemsOn(mucua).find((item) => item.title === title).smid);
  remove('a');
  mucua.addMidia('a', { files: { 'a.jpg': 'a' } });
  expect(await answer()).toEqual({ ...whole, mayErase: false });
  remove('b');
  expect(await answer()).toEqual({ code: 1, mayErase: false, statuses: 'proven,missing,proven' });
});

test('verify with no id answers for the whole disk, however many imports it took', async () => {
  const files = {
    'd/1/a.jpg': 'a',
    'd/2/b.jpg': 'b',
    'd/3/a.jpg': 'a',
    'd/3/.picasa.ini': '[a.jpg]\nstar=yes\n',
    'd/3/a.xmp': 'x',
    'd/.old/c.jpg': 'c',
  };
  const bbx = newUser({ mucua: await startMucua(), as: 'ana', files });
  await bbx('upload d/1');
  const id = (await bbx('upload d/2 --json')).json.import;
  const { code, rows } = await bbx('imports verify');
  expect({
    code,
    unsent: rows.flatMap(([path, status]) => (status === 'unsent' ? path : [])).sort(),
  }).toEqual({
    code: 1,
    unsent: ['d/.old/c.jpg', 'd/3/.picasa.ini', 'd/3/a.xmp'],
  });
  expect((await bbx(`imports verify ${id}`)).stderr).toContain(`You may erase ${join(bbx.cwd, 'd/2')}, and`);
  await bbx('upload d/3 d/.old');
  expect((await bbx('imports verify')).stderr).toContain(`You may erase ${join(bbx.cwd, 'd')}, and`);
});

test('what an upload excluded goes private when verify asks for it', async () => {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana', files: { 'd/a.jpg': 'a', 'd/b.jpg': 'b', 'd/c.jpg': 'c' } });
  const uploaded = await bbx('upload d --exclude c.jpg');
  expect((await bbx(advised(await bbx(advised(uploaded, 'imports verify')), 'upload'))).code).toBe(0);
  expect(Object.fromEntries(itemsOn(mucua).map(({ title, is_public }) => [title, is_public]))).toEqual({
    a: true,
    b: true,
    c: false,
  });
});

test('forget asks, then ends the warning about a row whose file will never exist', async () => {
  const { mucua, bbx } = await ana();
  writeFileSync(join(bbx.cwd, 's.csv'), 'file\nd/a.jpg\nd/nunca.jpg\n');
  const id = (await bbx('upload --sheet s.csv --json')).json.import;
  expect((await bbx('status')).stderr).toContain('bbx imports forget');
  for (const name of ['b', 'c']) rmSync(join(bbx.cwd, `d/${name}.jpg`));
  expect((await bbx('imports verify --json')).json).toMatchObject({ state: 'partial', may_erase: true });
  expect((await bbx(`imports forget ${id} --json`)).error.kind).toBe('needs_flag');
  expect((await bbx(`imports forget ${id} --yes`)).code).toBe(0);
  expect((await bbx('status --json')).json.unfinished_imports).toEqual([]);
  expect(readdirSync(bbx.home, { recursive: true }).filter((path) => path.includes(id))).toEqual([]);
  expect(textsOn(mucua)).toEqual(['a']);
});

test('undo asks first, and deletes only what that import created', async () => {
  const { mucua, bbx } = await ana();
  mucua.addMidia('Antiga', { files: { 'x.jpg': 'a' } });
  await bbx('upload d');
  expect((await bbx('imports undo --json')).error.kind).toBe('needs_flag');
  expect((await bbx('imports undo', { terminal: true, answers: ['n'] })).code).toBe(2);
  expect(textsOn(mucua)).toEqual(['a', 'b', 'c']);

  mucua.faults.set({ match: /^DELETE/, do: 'lose-reply' });
  expect((await bbx('imports undo --yes')).code).toBe(0);
  expect(itemsOn(mucua)).toMatchObject([{ title: 'Antiga' }]);
  expect((await bbx('imports list')).rows[0][2]).toBe('undone');
});

test('undo keeps the files that another import added, and the last undo takes the midia', async () => {
  const { mucua, bbx } = await ana();
  const first = (await bbx('upload d --group folder --json')).json.import;
  writeFileSync(join(bbx.cwd, 'd/e.jpg'), 'e');
  await bbx('upload d --group folder');
  await bbx(`imports undo ${first} --yes`);
  expect(textsOn(mucua)).toEqual(['e']);
  await bbx('imports undo --yes');
  expect(itemsOn(mucua)).toEqual([]);
});

test.each([true, false])(
  'undo keeps a joined midia that was described since (its creator undone: %s)',
  async (isUndone) => {
    const { mucua, bbx } = await ana();
    const first = (await bbx('upload d --group folder --json')).json.import;
    writeFileSync(join(bbx.cwd, 'd/e.jpg'), 'e');
    const second = (await bbx('upload d --group folder --json')).json.import;
    if (isUndone) await bbx(`imports undo ${first} --yes`);
    mucua.db.put('acervo', { ...itemsOn(mucua)[0], description: 'By Bento' });
    expect((await bbx(`imports undo ${second} --yes --json`)).json.items).toMatchObject([{ result: 'kept' }]);
    expect(textsOn(mucua)).toContain('e');
  },
);
