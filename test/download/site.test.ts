import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { DomUtils, parseDocument } from 'htmlparser2';
import { expect, test } from 'vitest';
import { filesIn } from '../support/bags.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const SITE = 'download --all --site -o pen';

function pagesIn(folder) {
  const read = (path) => readFileSync(join(folder, path), 'utf8');
  const pages = filesIn(folder).filter(
    (path) => path.endsWith('.html') && read(path).includes('<!-- bbx site'),
  );
  const elements = pages.flatMap((path) =>
    DomUtils.findAll(() => true, parseDocument(read(path)).children).map(({ name, attribs }) => ({
      path,
      name,
      attribs,
    })),
  );
  return { pages, elements, text: pages.map(read).join('') };
}

test('every link leads to a file in the folder, nothing runs, and nothing remote is loaded', async () => {
  const mucua = await startMucua();
  const title = '<script>alert(1)</script>';
  const tags = ['../"x', 'Jongo', 'jongo'];
  mucua.addMidia(title, {
    tags,
    rights: 'CC BY <b>',
    files: { 'a #1?%.jpg': 'a', 'canto.mp3': 'b', 'index.html': 'c' },
  });
  for (let count = 0; count < 37; count++) mucua.addMidia(`Roda ${count}`, { tags: ['jongo'] });
  const html = [
    '<script>alert(1)</script><style>@import "//far.example"</style><link rel=stylesheet href=//far.example>',
    '<img src="https://far.example/x.png" alt="Longe"><img src=fotos/figura.png onerror=alert(1) srcset=//far.example>',
    '<iframe src=//far.example></iframe><a href="javascript:alert(1)">a</a><a href="../../etc/passwd">b</a>',
    '<p style="background:url(//far.example)">Texto <a href="https://mocambos.example">c</a>',
  ];
  mucua.addArtigo('Relato', { files: { 'texto.html': html.join(''), 'figura.png': 'd' } });
  mucua.addArtigo('Receita', {
    files: { 'texto.md': '---\ntitle: Oculto\n---\n**Mandioca** ![](figura.png)', 'figura.png': 'e' },
  });
  const bbx = newUser({ mucua });
  expect((await bbx(`${SITE} --locale pt`)).code).toBe(0);

  const folder = join(bbx.cwd, 'pen');
  const { pages, elements, text } = pagesIn(folder);
  expect(pages).toEqual(
    expect.arrayContaining(['index-2.html', 'site/all_2.html', 'site/credits.html', 'site/artigo.html']),
  );
  const dead = elements.flatMap(({ path, attribs: { href, src = href } }) =>
    src && !existsSync(join(folder, dirname(path), decodeURIComponent(src))) ? src : [],
  );
  expect(dead).toEqual(['https://mocambos.example']);
  expect(elements.filter(({ name }) => /^(script|iframe|link|b)$/.test(name))).toEqual([]);
  expect(text).not.toMatch(/far\.example|onerror|Oculto/);
  for (const part of [
    '<html lang="pt-BR">',
    'Créditos',
    'CC BY &lt;b&gt;',
    '<audio ',
    '<strong>Mandioca</strong>',
    'Longe',
  ])
    expect(text).toContain(part);
  const figures = elements.filter(({ path, name }) => name === 'img' && path.startsWith('site/artigo-'));
  expect(figures.map(({ attribs }) => readFileSync(join(folder, 'site', attribs.src), 'utf8'))).toEqual([
    'e',
    'd',
  ]);
});

test('it shows private items only when asked, and names those that an earlier download left', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Roda', { files: { 'roda.jpg': 'roda' } });
  mucua.addMidia('Reza', { is_public: false, tags: ['sagrado'], files: { 'reza.jpg': 'segredo' } });
  const bbx = newUser({ mucua, as: 'ana' });
  const folder = join(bbx.cwd, 'pen');
  expect((await bbx(SITE)).code).toBe(0);
  expect(
    filesIn(folder).filter((path) => /reza|segredo|sagrado/i.test(path + readFileSync(join(folder, path)))),
  ).toEqual([]);

  await bbx(`${SITE} --visibility private`);
  expect(pagesIn(folder).text).toContain('Reza');
  const again = await bbx(SITE);
  expect([again.code, again.stderr]).toEqual([3, expect.stringContaining('reza.jpg, index.csv')]);
  expect(pagesIn(folder).text).not.toMatch(/reza|sagrado/i);
});

test('it never overwrites what somebody wrote or changed', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Roda', { files: { 'roda.jpg': 'roda' } });
  const mine = { 'pen/index.html': 'mine', 'pen/site/credits.html': 'mine' };
  const bbx = newUser({ mucua, files: mine });
  await bbx(SITE);
  const edited = 'pen/site-2/credits.html';
  writeFileSync(join(bbx.cwd, edited), 'mine');
  expect((await bbx(SITE)).stderr).toMatch(/site-2\/credits\.html[^]*index-2\.html/);
  for (const path of [...Object.keys(mine), edited])
    expect(readFileSync(join(bbx.cwd, path), 'utf8')).toBe('mine');

  for (const path of Object.keys(mine)) rmSync(join(bbx.cwd, path));
  await bbx(SITE);
  expect(filesIn(bbx.cwd).filter((path) => path.includes('-2') && !path.includes('pen/site/'))).toEqual([
    edited,
  ]);
});

test('it names the files of items that were hidden or deleted since, and those that it knows nothing of', async () => {
  const mucua = await startMucua();
  const [, , hidden, gone] = ['a', 'b', 'c', 'd'].map((name) =>
    mucua.addMidia(name, { tags: [name], files: { [`${name}.jpg`]: name } }),
  );
  const bbx = newUser({ mucua, as: 'ana' });
  await bbx(SITE);
  expect((await bbx('download --tag a --site -o pen')).code).toBe(0);
  mucua.db.put('acervo', { ...hidden, is_public: false });
  mucua.db.remove('acervo', gone.smid);
  writeFileSync(join(bbx.cwd, 'pen/old.md'), 'old');
  const { code, stderr } = await bbx('download --tag a --site -o pen');
  expect([code, stderr]).toEqual([3, expect.stringContaining(': d.jpg, old.md, index.csv.')]);
  // The mucua still has the hidden one. The other may be the last copy.
  expect(['c', 'd'].map((name) => existsSync(join(bbx.cwd, `pen/${name}.jpg`)))).toEqual([false, true]);
});

test('it names a file that a public item has lost, an edited page, and a bin that holds something', async () => {
  const mucua = await startMucua();
  const album = mucua.addMidia('Álbum', { files: { 'a.jpg': 'a', 'lugar.jpg': 'sagrado' } });
  const bbx = newUser({ mucua, files: { 'pen/.DS_Store': '', 'pen/$RECYCLE.BIN/S-1/desktop.ini': '' } });
  expect((await bbx(SITE)).code).toBe(0);
  mucua.db.put('acervo', { ...album, content: album.content.slice(0, 1) });
  const named = async () => /may be private: (.*)\. The/.exec((await bbx(SITE)).stderr)?.[1];
  expect(await named()).toBe('lugar.jpg');

  mkdirSync(join(bbx.cwd, 'pen/.Trash-1000/files'), { recursive: true });
  renameSync(join(bbx.cwd, 'pen/lugar.jpg'), join(bbx.cwd, 'pen/.Trash-1000/files/lugar.jpg'));
  appendFileSync(join(bbx.cwd, 'pen/site/credits.html'), 'mine');
  expect(await named()).toBe('.Trash-1000, site/credits.html');
});

test('it names the earlier copy of a file that was replaced under its name', async () => {
  const mucua = await startMucua();
  const foto = mucua.addMidia('Foto', { files: { 'a.jpg': 'com posição' } });
  const bbx = newUser({ mucua });
  await bbx(SITE);
  mucua.db.put('acervo', { ...foto, content: [mucua.state.keepBytes('a.jpg', Buffer.from('limpa'))] });
  const { code, stderr } = await bbx(SITE);
  expect([code, stderr]).toEqual([3, expect.stringContaining('may be private: a.jpg.')]);
});

test('a run that chooses nothing warns of the earlier site, which may show what is now private', async () => {
  const mucua = await startMucua();
  const bbx = newUser({ mucua });
  expect((await bbx(SITE)).code).toBe(0);
  const item = mucua.addMidia('Reza', { files: { 'reza.mp3': 'reza' } });
  await bbx(SITE);
  mucua.db.put('acervo', { ...mucua.db.get('acervo', item.smid), is_public: false });
  expect(await bbx(SITE)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('earlier site is still'),
  });
});

test('a second choice names the earlier files that the pages no longer show', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Ponto', { tags: ['jongo'], files: { 'ponto.mp3': 'ponto' } });
  mucua.addMidia('Forno', { tags: ['farinha'], files: { 'forno.jpg': 'forno' } });
  const bbx = newUser({ mucua });
  expect((await bbx('download --tag jongo --site -o pen')).stderr).not.toContain('leaves out');
  expect((await bbx('download --tag farinha --site -o pen')).stderr).toContain('leaves out: ponto.mp3.');
});

test('a download by words takes every match, also from a mucua that minds case', async () => {
  const mucua = await startMucua({ quirks: ['exact-search'] });
  for (const title of ['Jongo 1', 'Jongo 2', 'Roda de jongo'])
    mucua.addMidia(title, { files: { 'a.jpg': title } });
  const bbx = newUser({ mucua });
  expect((await bbx('download --search jongo -o pen')).rows).toHaveLength(3);
});
