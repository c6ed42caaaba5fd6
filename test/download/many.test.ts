import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const DOWNLOAD = /GET .*acervo\/download/;

async function setUp(behaviour) {
  const mucua = await startMucua(behaviour);
  const bbx = newUser({ mucua, as: 'ana' });
  const out = join(bbx.cwd, 'out');
  const read = (name) => readFileSync(join(out, name), 'utf8');
  return { mucua, bbx, out, read, rows: () => parse(read('index.csv'), { bom: true, columns: true }) };
}

function holdBack(mucua, match, times = 1) {
  let release;
  mucua.faults.set({ match, times, do: 'delay', until: new Promise((resolve) => (release = resolve)) });
  return release;
}

test('files come together, yet names and results follow the order of the items', async () => {
  const { mucua, bbx, read } = await setUp();
  const items = ['A', 'B', 'C', 'D', 'E'].map((title) =>
    mucua.addMidia(title, { files: { 'a.jpg': title } }),
  );
  const release = holdBack(mucua, new RegExp(`download/${items[0].smid}`));
  const running = bbx('download --all --order asc -o out --parallel 3');
  await expect.poll(() => mucua.lines(DOWNLOAD)).toHaveLength(3);
  release();
  const { rows } = await running;
  expect([rows.map((row) => row[2]), read('a.jpg')]).toEqual([items.map(({ ref }) => ref), 'A']);
});

test('another BBX_HOME in the same folder exits 7', async () => {
  const { mucua, bbx, out } = await setUp();
  mucua.addMidia('A', { files: { 'a.jpg': 'a' } });
  const release = holdBack(mucua, DOWNLOAD);
  const first = bbx('download --all -o out');
  await expect.poll(() => mucua.lines(DOWNLOAD)).toHaveLength(1);
  expect((await newUser({ mucua })(['download', '--all', '-o', out])).code).toBe(7);
  release();
  expect([(await first).code, readdirSync(out)]).toEqual([0, ['a.jpg', 'index.csv']]);
});

test('a dry run gives the plan, and fetches and makes nothing', async () => {
  const { mucua, bbx, out } = await setUp();
  mucua.addMidia('A', { files: { 'a.jpg': 'a' } });
  expect((await bbx('download --all -o out --dry-run')).rows).toMatchObject([
    ['planned', 'out/a.jpg', expect.any(String)],
  ]);
  expect([existsSync(out), mucua.lines(DOWNLOAD)]).toEqual([false, []]);
  await bbx('download --all -o out --limit-rate 1M');
  mucua.addMidia('B', { files: { 'b.jpg': 'b' } });
  const { json } = await bbx('download --all -o out --dry-run --json');
  expect([json.results.map(({ result }) => result), readdirSync(out)]).toEqual([
    ['planned', 'skipped'],
    ['a.jpg', 'index.csv'],
  ]);
});

test('private files are counted in a warning, and left out of a site', async () => {
  const { mucua, bbx } = await setUp();
  mucua.addMidia('Segredo', { is_public: false, files: { 's.jpg': 's', 't.jpg': 't' } });
  mucua.addMidia('A', { files: { 'a.jpg': 'a' } });
  mucua.addArtigo('Festa', { files: { 'festa.md': '# Festa' } });
  expect((await bbx('download --all -o out --quiet')).stderr).toContain(
    '2 of these files belong to private items',
  );
  const { code, json } = await bbx('download --all -o pen --site --json');
  expect([code, json.results.map(({ path }) => path), existsSync(json.site)]).toEqual([
    0,
    ['pen/a.jpg', 'pen/festa.md'],
    true,
  ]);
  expect(readdirSync(join(bbx.cwd, 'pen'))).not.toContain('s.jpg');
});

test.each([
  ['md5', 'this'],
  ['opaque', 'this'],
  ['md5', 'another'],
])('a changed byte gives one warning and one row (%s, %s computer)', async (hash, computer) => {
  const { mucua, bbx, out, read, rows } = await setUp({ hash });
  mucua.addMidia('A', { rights: 'CC0', files: { 'a.txt': 'whole' } });
  await bbx('download --all -o out');
  writeFileSync(join(out, 'a.txt'), 'wh0le');
  writeFileSync(join(out, 'index.csv'), read('index.csv').replace('CC0', 'ask Rosa'));
  const user = computer === 'this' ? bbx : newUser({ mucua });
  const again = async () => (await user(['download', '--all', '--quiet', '-o', out])).stderr;
  expect([await again(), await again()]).toEqual([expect.stringContaining('a.txt differs'), '']);
  expect(rows().map(({ file, rights }) => [read(file), rights])).toEqual([['whole', 'ask Rosa']]);
  expect(read('a.txt')).toBe('wh0le');
});

test('the index holds each file’s item, kind, caption and own name, also when it is an older one', async () => {
  const { mucua, bbx, out, read, rows } = await setUp();
  const midia = mucua.addMidia('A', { files: { 'foto.jpg': 'a' } });
  await bbx('download --all -o out');
  writeFileSync(join(out, 'index.csv'), read('index.csv').replace(/,[^,]*,[^,]*\r\n/g, '\r\n'));
  const { smid, content } = mucua.addArtigo('Festa', {
    files: { 'festa.html': '<p>Oi</p>', 'foto.jpg': 'b' },
  });
  mucua.db.put('blog', {
    ...mucua.db.get('blog', smid),
    content: [content[0], { ...content[1], caption: 'A roda' }],
  });
  await bbx('download --all --blog -o out');
  expect(rows().map((row) => [row.smid, row.type, row.file_caption, row.stored_name])).toEqual([
    [midia.smid, 'imagem', '', ''],
    [smid, 'artigo', '', ''],
    [smid, 'artigo', 'A roda', 'foto.jpg'],
  ]);
});
