import { readFileSync, utimesSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { FORMATS } from '../../src/store/formats.js';
import { itemsOn } from '../support/archive.js';
import { pathIn } from '../support/bags.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { jpeg, xmp, xmpList } from '../support/tagged-files.js';

const PRIVATE_NOTE = '---\nprivate: true\n---\n![](a.jpg)\n';
const PRIVATE_XMP = xmp(xmpList('dc:subject', 'privado'));
const PRIVATE_SHEET = 'file,public\na.jpg,no\n';

async function ana(files) {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana', files });
  /** The names of the files that visitors see. */
  const shown = () =>
    itemsOn(mucua)
      .filter(({ is_public }) => is_public)
      .flatMap(({ content }) => content.map(({ path }) => path));
  return { mucua, bbx, shown };
}

test.each([
  ['a private note’s picture', { 'f/n.md': PRIVATE_NOTE, 'f/a.jpg': 'secret' }],
  ['a hidden file’s namesake', { 'f/z.jpg': 'secret', 'f/z.cr2': 'raw', 'f/z.cr2.xmp': PRIVATE_XMP }],
  ['a tagged file’s namesake', { 'f/z.png': 'secret', 'f/z.jpg': jpeg({ xmp: PRIVATE_XMP }) }],
  [
    'a hidden copy’s namesake',
    { 'f/y.jpg': 'secret', 'f/y.cr2': 'raw', 'f/z.cr2': 'raw', 'f/z.xmp': PRIVATE_XMP },
  ],
])('a copy of %s is private', async (_, files) => {
  const { bbx, shown } = await ana({ ...files, 'f/copy.jpg': 'secret', 'f/open.jpg': 'public' });
  expect((await bbx('upload f --group name')).code).toBe(0);
  expect(shown()).toEqual(['open.jpg']);
});

test.each(['f/privado', 'f/privado/a.jpg'])(
  'with --folder-tags, %s is private when it is named',
  async (path) => {
    const { bbx, shown } = await ana({ 'f/privado/a.jpg': 'secret', 'f/b.jpg': 'open' });
    expect((await bbx(`upload ${path} f/b.jpg --folder-tags`)).code).toBe(0);
    expect(shown()).toEqual(['b.jpg']);
  },
);

test.each([
  'f --exclude *.md --exclude t.csv',
  'f/n.md f/a.jpg f/b.jpg --exclude *.md',
  'f/s.csv f/a.jpg f/b.jpg --exclude *.csv',
  '--sheet f/t.csv --exclude *.md',
])('an excluded note or sheet still hides what it names: upload %s', async (args) => {
  const marks = args.includes('s.csv') ? { 'f/s.csv': PRIVATE_SHEET } : { 'f/n.md': PRIVATE_NOTE };
  const files = { 'f/a.jpg': 'secret', 'f/b.jpg': 'open', 'f/t.csv': 'file\nn.md\na.jpg\nb.jpg\n' };
  const { mucua, bbx, shown } = await ana({ ...marks, ...files });
  expect((await bbx(`upload ${args}`)).code).toBe(0);
  expect({ shown: shown(), items: itemsOn(mucua).length }).toMatchObject({ shown: ['b.jpg'], items: 2 });
});

describe('a report', () => {
  test.each([
    ['its folder', 'f/privado/a.jpg', {}],
    ['a sheet', 'f/a.jpg', { 'f/s.csv': PRIVATE_SHEET }],
  ])('keeps private a file that %s hid and that could not be sent', async (_, path, files) => {
    const { bbx, shown } = await ana({ [path]: '', 'f/b.jpg': 'open', ...files });
    await bbx('upload f --folder-tags --dry-run --report r.csv');
    writeFileSync(join(bbx.cwd, path), 'secret');
    expect((await bbx('upload --sheet r.csv')).code).toBe(0);
    expect(shown()).toEqual(['b.jpg']);
  });

  test.each([true, false])('of --quick says how a skipped item is seen now (catalogue: %s)', async (has) => {
    const { mucua, bbx, shown } = await ana({ 'a.jpg': 'secret' });
    const { smid } = mucua.addMidia('a', { files: { 'a.jpg': 'secret' } });
    if (has) await bbx('catalog update');
    mucua.db.put('acervo', { ...itemsOn(mucua).find((item) => item.smid === smid), is_public: false });
    expect((await bbx('upload a.jpg --quick --report r.csv')).code).toBe(0);
    expect(readFileSync(join(bbx.cwd, 'r.csv'), 'utf8')).toContain(smid);
    await bbx('midia edit --sheet r.csv --yes');
    expect(shown()).toEqual([]);
  });
});

test('a private tag in a row hides, and a row that overrules a mark is named', async () => {
  const { bbx, shown } = await ana({
    's.csv': 'file,tags,public\na.jpg,privado,\nprivado/b.jpg,,true\nc.jpg,,true\n',
    'a.jpg': 'secret',
    'privado/b.jpg': 'meant',
    'c.jpg': 'open',
  });
  const { stderr } = await bbx('upload --sheet s.csv --folder-tags');
  expect(stderr).toMatch(/1 item has a private mark, but will be PUBLIC.*b\.jpg\n/);
  expect(shown().sort()).toEqual(['b.jpg', 'c.jpg']);
});

test.each([
  ['a faulty status', 'file,status,public\na.jpg,#REF!,no\ncopy.jpg,,\nb.jpg,,\n'],
  ['an unclear answer', 'file,public\na.jpg,só iniciados\ncopy.jpg,\nb.jpg,\n'],
  ['a stray separator', 'file,title,public\na.jpg,Rito,velho,no\ncopy.jpg,,\nb.jpg,,\n'],
])('a row that fails for %s still hides the copies of its file', async (_, sheet) => {
  const { bbx, shown } = await ana({
    's.csv': sheet,
    'a.jpg': 'secret',
    'copy.jpg': 'secret',
    'b.jpg': 'public',
  });
  expect((await bbx('upload --sheet s.csv')).code).toBe(3);
  expect(shown()).toEqual(['b.jpg']);
});

test('a file that waits for --min-age hides its older copy', async () => {
  const { bbx, shown } = await ana({
    'f/privado/a.jpg': 'secret',
    'f/copy.jpg': 'secret',
    'f/b.jpg': 'public',
  });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
  utimesSync(join(bbx.cwd, 'f/privado/a.jpg'), new Date(), new Date());
  expect((await bbx('upload f --folder-tags --min-age 10m')).rows.map(([, result]) => result)).toContain(
    'ignored',
  );
  expect(shown()).toEqual(['b.jpg']);
});

test.each([
  ['Obs.', 'NÃO PUBLICAR - família pediu', 'o segredo da farinha', ''],
  ['Pode mostrar?', 'não', 'sim', ''],
  ['Uso de imagem', 'n', '', ''],
  ['Sagrado', 'sim', 'não', ''],
  ['Pode mostrar?', 'Não.', 'Sim.', ''],
  ['Autorizado', 'não, só para a família', 'sim, no site', ''],
  ['Sagrado', 'Sim (terreiro)', 'no terreiro', ''],
  ['Não pode mostrar', 'x', 'não', ''],
  ['Não autorizado', 'sim', 'não', ''],
  ['Autorizado / não autorizado', 'não', '', ''],
  ['Pode publicar?', 'não', 'sim', ' --column public=Outra'],
])('the unread column %s hides a row that says %s', async (heading, hides, shows, flags) => {
  const sheet = `file;${heading};Outra\na.jpg;${hides};\nb.jpg;${shows};\n`;
  const { bbx, shown } = await ana({ 's.csv': sheet, 'a.jpg': 'secret', 'b.jpg': 'open' });
  expect((await bbx(`upload --sheet s.csv${flags}`)).code).toBe(0);
  expect(shown()).toEqual(['b.jpg']);
});

test.each(['Descrição', 'Direitos', 'Título'])('a remark under %s hides its row too', async (heading) => {
  const sheet = `file;${heading};public\na.jpg;Reza. NÃO PUBLICAR;\nb.jpg;O segredo;\nc.jpg;Não mostrar medo;sim\n`;
  const files = { 'f/s.csv': sheet, 'f/a.jpg': 'secret', 'f/b.jpg': 'open', 'f/c.jpg': 'chosen' };
  for (const command of ['upload --sheet f/s.csv', 'upload f']) {
    const { bbx, shown } = await ana(files);
    expect((await bbx(command)).code).toBe(0);
    expect(shown().sort()).toEqual(['b.jpg', 'c.jpg']);
  }
});

test('a sheet that an earlier release found harmless is read again', async () => {
  const { bbx, shown } = await ana({ 'f/s.csv': PRIVATE_SHEET, 'f/a.jpg': 'secret' });
  await bbx('upload f --dry-run');
  const { version } = FORMATS.sheets;
  const path = pathIn(bbx.home, `sheets-${version}.jsonl`);
  writeFileSync(path, readFileSync(path, 'utf8').replace('"a.jpg"', ''));
  renameSync(path, path.replace(/\d+\.jsonl$/, `${version - 1}.jsonl`));
  await bbx('upload f');
  expect(shown()).toEqual([]);
});

test('the plan, the audit and a site each name typed coordinates; the plan also a private folder and files with no row', async () => {
  const sheet = 'file;local\nrio.jpg;-23.45, -45.12\nprivado/a.jpg;Ubatuba\n';
  const { bbx } = await ana({ 's.csv': sheet, 'rio.jpg': 'rio', 'privado/a.jpg': 'a', 'sem.jpg': 'sem' });
  const { stderr, rows } = await bbx('upload --sheet s.csv');
  expect(stderr).toMatch(/1 public item will have coordinates.*: rio\.jpg\./);
  expect(stderr).toContain('1 private, because its folder’s name says so: privado/a.jpg');
  expect(stderr).toContain('is left out: sem.jpg\n');
  expect((await bbx('audit --files --only location')).stderr).toContain(`location field: ${rows[0][2]}.`);
  expect((await bbx('download --all --site -o pen')).stderr).toContain('coordinates of 1 item: rio\n');
});

test('a note’s picture is not named as left out of the sheet', async () => {
  const note = '---\ntitle: Roda\n---\n![](a.jpg)\n';
  const { bbx } = await ana({ 'f/s.csv': 'file\nn.md\n', 'f/n.md': note, 'f/a.jpg': 'a', 'f/b.jpg': 'b' });
  expect((await bbx('upload --sheet f/s.csv --dry-run')).stderr).toContain('is left out: f/b.jpg\n');
});

test('a note that a remark in its row hides also hides the files that it names', async () => {
  const { bbx, shown } = await ana({
    's.csv': 'file;Obs.\nn.md;não publicar\na.jpg;\nb.jpg;\n',
    'n.md': '---\ntitle: Reza\n---\nVeja a.jpg\n',
    'a.jpg': 'secret',
    'b.jpg': 'open',
  });
  expect((await bbx('upload --sheet s.csv')).code).toBe(0);
  expect(shown()).toEqual(['b.jpg']);
});

test('a skipped copy has its sidecars kept once, and their marks hide what went before', async () => {
  const files = {
    'd/1/a.jpg': 'a',
    'd/2/a.jpg': 'a',
    'd/2/a.jpg.xmp': PRIVATE_XMP,
    'd/2/alone.xmp': 'alone',
  };
  const { mucua, bbx, shown } = await ana(files);
  await bbx('upload d/1');
  expect((await bbx('upload d/2')).stderr).toContain('is now private');
  expect(shown()).toEqual([]);
  const { taken_out } = (await bbx('imports show --json')).json;
  expect(taken_out.map(({ sidecars }) => readFileSync(sidecars[0], 'utf8'))).toEqual([
    'alone',
    String(PRIVATE_XMP),
  ]);

  mucua.db.put('acervo', { ...itemsOn(mucua)[0], is_public: true });
  expect((await bbx('upload d/2 --json')).json.import).toBeNull();
  expect(shown()).toEqual(['a.jpg']);
});

describe('with --group folder, a new file', () => {
  const upload = 'upload f --group folder --json';

  test.each(['here', 'on another computer', 'after its files have left'])(
    'is private once somebody has hidden the folder’s midia: %s',
    async (where) => {
      const { mucua, bbx, shown } = await ana({ 'f/a.jpg': 'a' });
      await bbx(upload);
      const title = where === 'after its files have left' ? 'Renamed' : 'f';
      mucua.db.put('acervo', { ...itemsOn(mucua)[0], is_public: false, title });
      const user =
        where === 'on another computer' ? newUser({ mucua, as: 'ana', files: { 'f/a.jpg': 'a' } }) : bbx;
      if (title !== 'f') renameSync(join(user.cwd, 'f/a.jpg'), join(user.cwd, 'a.jpg'));
      for (const name of ['0.jpg', 'b.mp3']) writeFileSync(join(user.cwd, 'f', name), name);
      const { code, json } = await user(upload);
      expect({ code, shown: shown(), first: json.results[0] }).toMatchObject({
        code: 0,
        shown: [],
        first: { path: 'f/0.jpg', result: 'uploaded', why_private: ['was_private'] },
      });
    },
  );

  test.each([
    ['private once the folder’s midia was hidden and deleted', ['edit --private', 'delete --yes'], []],
    ['private once somebody else has deleted it, hidden or not', [], []],
    ['public once it was deleted while public', ['delete --yes'], ['b.jpg']],
  ])('is %s', async (_, commands, expected) => {
    const { mucua, bbx, shown } = await ana({ 'f/a.jpg': 'a' });
    const [{ smid }] = (await bbx(upload)).json.results;
    for (const command of commands) await bbx(`midia ${command} ${smid}`);
    if (commands.length === 0) mucua.db.remove('acervo', smid);
    writeFileSync(join(bbx.cwd, 'f/b.jpg'), 'bb');
    expect({ code: (await bbx(`${upload} --no-resend`)).code, shown: shown() }).toEqual({
      code: 0,
      shown: expected,
    });
    if (commands.length < 2) return;
    await bbx('upload f --resend');
    expect({ items: itemsOn(mucua).length, shown: shown() }).toEqual({ items: 2, shown: [] });
  });

  test.each([
    ['private in a folder that went with --private', 'f/a.jpg', ' --private', []],
    ['public beside a file that has its own mark', 'f/privado.jpg', '', ['b.jpg']],
  ])('is %s', async (_, path, flag, expected) => {
    const { bbx, shown } = await ana({ [path]: 'a' });
    await bbx(upload + flag);
    writeFileSync(join(bbx.cwd, 'f/b.jpg'), 'bb');
    expect({ code: (await bbx(upload)).code, shown: shown() }).toEqual({ code: 0, shown: expected });
  });
});
