import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectExactlyOnce, itemsOn, LISTING, resultsOf, textsOn, WRITE } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const FILES = { 'd/1/IMG_0001.JPG': 'one', 'd/2/IMG_0001.JPG': 'two', 'd/2/cópia.jpg': 'one' };

test.each(['md5', 'sha1', 'sha256', 'annex', 'opaque'])(
  'with %s sums nothing goes twice, even from another mount point or computer',
  async (hash) => {
    const mucua = await startMucua({ hash });
    const bbx = newUser({ mucua, as: 'ana', files: FILES });
    const [original, , copy] = (await bbx('upload d --private --json')).json.results;
    expect(copy).toMatchObject({
      result: 'skipped',
      smid: original.smid,
      reason: 'A copy of d/1/IMG_0001.JPG.',
    });
    const writes = mucua.lines(WRITE).length;

    renameSync(join(bbx.cwd, 'd'), join(bbx.cwd, 'disk'));
    const moved = await bbx('upload disk --json');
    const elsewhere = await newUser({ mucua, as: 'ana', files: FILES })('upload d --json');
    expect([moved.code, moved.json.import, elsewhere.code]).toEqual([0, null, 0]);
    expect(mucua.lines(WRITE)).toHaveLength(writes);
    expectExactlyOnce(mucua, FILES);
  },
);

test('a duplicate that was deleted is never called stored, and one without a local copy says so', async () => {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana', files: { 'd/a.jpg': 'a', 'd/b.jpg': 'b' } });
  await bbx('upload d');
  const [a, b] = itemsOn(mucua);
  mucua.db.remove('acervo', a.smid);
  mucua.db.put('acervo', { ...b, is_local: false });
  expect((await bbx('upload d --resend --json')).json.results).toMatchObject([
    { result: 'uploaded' },
    { result: 'skipped', reason: expect.stringContaining('no local copy') },
  ]);
});

test('in a large archive, the listing is read again only before something new is sent', async () => {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana', files: { 'a.jpg': 'a', 'b.jpg': 'b', 'c.jpg': 'c' } });
  const old = mucua.addMidia('Antiga', { files: { 'x.jpg': 'a' } });
  const begun = mucua.addMidia('c');
  for (let n = 0; n < 600; n++) mucua.addMidia(`Registro ${n}`);
  expect(resultsOf(await bbx('upload a.jpg --json'))).toEqual({ 'a.jpg': 'skipped' });

  mucua.db.put('acervo', { ...old, content: [] });
  mucua.db.put('acervo', { ...begun, content: [mucua.state.keepBytes('c.jpg', Buffer.from('c'))] });
  const run = await bbx('upload a.jpg c.jpg --json');
  expect(resultsOf(run)).toEqual({ 'a.jpg': 'uploaded', 'c.jpg': 'skipped' });
  const listed = mucua.lines(LISTING).length;
  await bbx('upload a.jpg c.jpg');
  expect(mucua.lines(LISTING).length - listed).toBeLessThanOrEqual(3);

  mucua.db.put('acervo', {
    ...old,
    is_public: false,
    content: [mucua.state.keepBytes('y.jpg', Buffer.from('b'))],
  });
  expect((await bbx('upload b.jpg --json')).json.results).toMatchObject([
    { result: 'skipped', is_public: false },
  ]);
});

test('a rerun asks for the listing, not for each item', async () => {
  const mucua = await startMucua({ hash: 'opaque' });
  const files = Object.fromEntries(Array.from({ length: 15 }, (_, n) => [`d/${n}/a.jpg`, `${n}`]));
  const bbx = newUser({ mucua, as: 'ana', files });
  await bbx('upload d');
  expect((await bbx('upload d')).stderr).toContain('15 skipped');
  expect(mucua.lines(/^GET .*\/acervo\/(midia|download)\//)).toEqual([]);
});

test('a file rewritten with the same size is not mistaken for its old self', async () => {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana', files: { 'a.txt': 'old' } });
  await bbx('upload a.txt');
  writeFileSync(join(bbx.cwd, 'a.txt'), 'new');
  await bbx('upload a.txt');
  expect(textsOn(mucua)).toEqual(['new', 'old']);
});

test.each([
  [LISTING, 500, 1],
  [LISTING, 502, 6],
  [LISTING, 'portal', 6],
  [/download/, 500, 3],
  [/download/, 'reset', 6],
])('a failed look-up is never read as absent: %s %s', async (match, fault, code) => {
  const mucua = await startMucua({ hash: 'opaque' });
  mucua.addMidia('Antiga', { files: { 'a.jpg': 'a' } });
  mucua.faults.set({ match, do: fault, times: Infinity });
  expect((await newUser({ mucua, as: 'ana', files: { 'a.jpg': 'a' } })('upload a.jpg --wait 0')).code).toBe(
    code,
  );
  expect(mucua.lines(WRITE)).toEqual([]);
});

test('a namesake that cannot be compared fails that file alone', async () => {
  const mucua = await startMucua({ hash: 'opaque' });
  mucua.addMidia('Longe', { files: { 'a.jpg': 'a' }, is_local: false });
  const run = await newUser({ mucua, as: 'ana', files: { 'a.jpg': 'a', 'b.jpg': 'b' } })('upload . --json');
  expect(resultsOf(run)).toEqual({ 'a.jpg': 'failed', 'b.jpg': 'uploaded' });
});

test('a folder’s midia is completed even when the journal is gone', async () => {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana', files: { 'd/b.jpg': 'b' } });
  await bbx('upload d --group folder');
  rmSync(join(bbx.home, 'state'), { recursive: true });
  writeFileSync(join(bbx.cwd, 'd/a.jpg'), 'a');
  await bbx('upload d --group folder');
  expect(itemsOn(mucua)).toMatchObject([{ content: [{ path: 'b.jpg' }, { path: 'a.jpg' }] }]);
});

test('a file too large for a hurried plan to compare is skipped if it is there under another name', async () => {
  const mucua = await startMucua();
  const film = Buffer.alloc(65_000_000);
  mucua.addMidia('Filme', { files: { 'filme.mp4': film } });
  const bbx = newUser({
    mucua,
    as: 'ana',
    files: { 'cópia.mp4': film, 'outro.mp4': Buffer.alloc(65_000_001) },
  });
  expect(resultsOf(await bbx('upload cópia.mp4 --json'))).toEqual({ 'cópia.mp4': 'skipped' });
  expect(resultsOf(await bbx('upload outro.mp4 --json'))).toEqual({ 'outro.mp4': 'uploaded' });
  expect(itemsOn(mucua).map(({ title, content }) => [title, content.length])).toEqual([
    ['Filme', 1],
    ['outro', 1],
  ]);
  expect((await bbx('imports verify')).rows[0][1]).toBe('proven');
});
