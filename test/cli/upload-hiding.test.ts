import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { itemsOn } from '../support/archive.js';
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
  expect([shown(), itemsOn(mucua).length]).toEqual([['b.jpg'], 2]);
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
