import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CREATE, SEND, textsOn } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

async function ana(files, behaviour = {}) {
  const mucua = await startMucua(behaviour);
  return { mucua, bbx: newUser({ mucua, as: 'ana', files }) };
}

/** An import that stops after its first file, which someone else then replaces with one called `name`. */
async function replacedMeanwhile(name, hash) {
  const { mucua, bbx } = await ana({ 'd/a.txt': 'first', 'd/b.txt': 'second' }, { hash });
  const stop = new AbortController();
  mucua.faults.set({
    match: CREATE,
    skip: 1,
    do: () => (stop.abort(), Response.json({ detail: 'no' }, { status: 400 })),
  });
  expect((await bbx('upload d --wait 0.05', { signal: stop.signal })).code).toBe(130);
  const [item] = mucua.db.all('acervo');
  mucua.db.put('acervo', { ...item, content: [mucua.state.keepBytes(name, Buffer.from('the only copy'))] });
  return { mucua, bbx };
}

describe.each([
  ['better.txt', 'md5'],
  ['a.txt', 'md5'],
  ['better.txt', 'opaque'],
  ['a.txt', 'opaque'],
])('a file that someone put in the place of ours, as %s with %s sums', (name, hash) => {
  test('outlives the resumed import, and its undo', async () => {
    const { mucua, bbx } = await replacedMeanwhile(name, hash);
    expect((await bbx('upload d --wait 0.05')).code).toBe(0);
    // With the same name and sums that say nothing, only a download could tell that ours has gone.
    const isUnnoticed = name === 'a.txt' && hash === 'opaque';
    expect(textsOn(mucua).sort()).toEqual([...(isUnnoticed ? [] : ['first']), 'second', 'the only copy']);
    expect((await bbx('imports verify --download')).code).toBe(isUnnoticed ? 1 : 0);
    await bbx('imports undo --yes');
    expect(textsOn(mucua)).toEqual(['the only copy']);
  });

  test('outlives an undo made at once', async () => {
    const { mucua, bbx } = await replacedMeanwhile(name, hash);
    await bbx('imports undo --yes --wait 0.05');
    expect(textsOn(mucua)).toEqual(['the only copy']);
  });
});

test('two addresses that end in the same name are two files', async () => {
  const { mucua, bbx } = await ana({});
  const addresses = ['https://fotos.example/2019/IMG_0001.JPG', 'https://fotos.example/2020/IMG_0001.JPG'];
  for (const address of [...addresses, ...addresses]) expect((await bbx(['upload', address])).code).toBe(0);
  expect(textsOn(mucua).sort()).toEqual(addresses);
});

test('a late "foto (1)" is not taken for the lost "foto (2)"', async () => {
  const { mucua, bbx } = await ana(
    { 'd/foto (1).jpg': 'one', 'd/foto (2).jpg': 'second' },
    { hash: 'opaque' },
  );
  let land;
  const until = new Promise((resolve) => (land = resolve));
  const sizesSent = () =>
    new Set(
      mucua.requests.filter(({ line }) => SEND.test(line)).map(({ headers }) => headers['content-length']),
    );
  // The first file lands while bbx watches for the second, which never will.
  mucua.faults.set(
    { match: SEND, do: 'late', until },
    { match: SEND, do: 'late', until: new Promise(() => {}), times: Infinity },
    { match: /GET .*acervo\/midia\//, do: () => void (sizesSent().size > 1 && land()), times: Infinity },
  );
  const { results } = (await bbx('upload d --group folder --wait 0.3 --json')).json;
  expect(results[1]).toMatchObject({ path: 'd/foto (2).jpg', result: 'failed' });
  await until;
  mucua.faults.set();
  expect((await bbx('upload d --group folder --wait 0.3')).code).toBe(0);
  expect(textsOn(mucua).sort()).toEqual(['one', 'second']);
});

test.each(['md5', 'opaque'])('verify also asks about what was skipped (%s)', async (hash) => {
  const { bbx } = await ana({ 'old/a.txt': 'a', 'new/copy.txt': 'a', 'new/b.txt': 'b' }, { hash });
  const first = (await bbx('upload old --json')).json.import;
  const second = (await bbx('upload new --json')).json.import;
  expect((await bbx(`imports verify ${second} --download`)).rows.map((row) => row.slice(0, 2))).toEqual([
    ['new/b.txt', 'proven'],
    ['new/copy.txt', 'proven'],
  ]);
  await bbx(`imports undo ${first} --yes`);
  const after = await bbx(`imports verify ${second}`);
  expect([after.code, after.rows[1][1]]).toEqual([1, 'missing']);
});

test('a report that someone typed in is kept when it is replaced', async () => {
  const { bbx } = await ana({ 'd/roda.jpg': 'a' });
  const report = join(bbx.cwd, 'r.csv');
  await bbx('upload d --dry-run --report r.csv');
  expect((await bbx('upload d --dry-run --report r.csv')).stderr).not.toContain('edited');

  const typed = readFileSync(report, 'utf8').replace(',roda,', ',Roda de jongo,');
  writeFileSync(report, typed);
  const { stderr } = await bbx('upload d --dry-run --report r.csv');
  expect(readFileSync(/edited version is in (.*)/.exec(stderr)[1], 'utf8')).toBe(typed);
});

test('nothing of a downloaded private item stays in the cache after logout', async () => {
  const { mucua, bbx } = await ana({});
  mucua.addMidia('Reza', { description: 'Segredo', is_public: false, files: { 'Segredo.jpg': 'a' } });
  const cached = () =>
    readdirSync(join(bbx.home, 'cache'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
      .join();
  await bbx('download --all -o fora');
  await bbx('catalog update');
  expect(cached()).toContain('Segredo');
  await bbx('logout');
  expect(cached()).not.toContain('Segredo');
});

test('an artigo that is revised while its import still runs keeps the revision', async () => {
  const { mucua, bbx } = await ana({ 'a.md': '# Rascunho', 'b.txt': 'b' });
  function revise() {
    const [artigo] = mucua.db.all('blog');
    mucua.db.put('blog', { ...artigo, content: [mucua.state.keepBytes('a.md', Buffer.from('# Revisto'))] });
  }
  mucua.faults.set({ match: /POST .*acervo\/midia$/, do: revise });
  await bbx('upload a.md b.txt');
  expect(textsOn(mucua)).toContain('# Revisto');
});

test('an empty item that someone has described is named, and not cleaned up', async () => {
  const { mucua, bbx } = await ana({ 'a.txt': 'first' });
  const describeIt = () => mucua.db.put('acervo', { ...mucua.db.all('acervo')[0], description: 'By Bento' });
  mucua.faults.set({ match: SEND, do: () => (describeIt(), new Response('', { status: 413 })) });
  const { stderr } = await bbx('upload a.txt');
  expect(mucua.db.all('acervo')).toMatchObject([{ description: 'By Bento' }]);
  expect(stderr).toContain('is left without files');
  expect((await bbx('upload a.txt')).code).toBe(0);
  expect([mucua.db.all('acervo').length, textsOn(mucua)]).toEqual([1, ['first']]);
});
