import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { workbookOf } from '../../src/files/sheet/workbook.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { lacks, WITH_PROGRAMS } from '../support/programs.js';
import { photo } from '../support/secrets.js';

const EDIT = 'midia edit --sheet s.csv';

async function archive(behaviour, files) {
  const mucua = await startMucua(behaviour);
  const bbx = newUser({ mucua, as: 'ana', files });
  const path = join(bbx.cwd, 's.csv');
  return {
    mucua,
    bbx,
    save: (...lines) => writeFileSync(path, lines.join('\n')),
    correct: (from, to) => writeFileSync(path, readFileSync(path, 'utf8').replace(from, to)),
    stored: ({ smid }) => mucua.db.all('acervo').find((item) => item.smid === smid),
    puts: () => mucua.lines(/^PUT/),
  };
}

test('an untouched export changes nothing, whatever the mucua holds', async () => {
  const { mucua, bbx, save, puts } = await archive();
  mucua.addMidia('=SUM(1;2)', {
    description: ' a\r\nb\x1b[31m ',
    tags: ['a|b', '#c'],
    date: '31/02/2020',
    location: '-22,9',
    files: { 'a.jpg': 'x' },
  });
  mucua.addMidia('Canção'.normalize('NFD'), { date: '03/04/2019', author: '-', contributor: ['Silva, Ana'] });
  mucua.addMidia('#REF!', { date: '2019-04-03T10:00:00', location: '-22.9, -47.0', is_public: false });
  save((await bbx('search --all --csv')).raw);
  const run = await bbx(EDIT);
  expect([run.code, run.stdout, run.stderr, puts()]).toEqual([
    0,
    '',
    '3 items already match the sheet.\n',
    [],
  ]);
});

test('she sees the differences, agrees, and only that row is sent', async () => {
  const { mucua, bbx, save, stored, puts } = await archive();
  const roda = mucua.addMidia('Roda', { author: 'Rosa', rights: 'CC BY', tags: ['jongo'], is_public: false });
  const toque = mucua.addMidia('Toque');
  save('ref;título;autor;direitos', `${roda.ref};Roda de jongo;;-`, `${toque.smid};Toque;;`);

  expect((await bbx(`${EDIT} --dry-run`)).rows).toEqual([
    ['2', roda.ref, 'title', 'Roda', 'Roda de jongo'],
    ['2', roda.ref, 'rights', 'CC BY', ''],
  ]);
  expect((await bbx(`${EDIT} --json`)).error.kind).toBe('needs_flag');
  expect((await bbx(EDIT, { terminal: true, answers: ['n'] })).code).toBe(2);
  expect(puts()).toEqual([]);

  const run = await bbx(EDIT, { terminal: true, answers: ['y'] });
  expect(run.stdout).toContain('Row 2: Roda\n  Title\n    - Roda\n    + Roda de jongo\n');
  expect(run.stderr).toContain('One empty cell keeps its current value.');
  expect(run.stderr).toMatch(/░ 0\/1(?! ·)/);
  expect(stored(roda)).toMatchObject({
    title: 'Roda de jongo',
    author: 'Rosa',
    tags: ['jongo'],
    is_public: false,
  });
  expect(stored(roda).rights).toBeFalsy();
  expect([run.code, puts().length]).toEqual([0, 1]);
});

test('what someone changes after the comparison is kept, and a lost reply is not sent again', async () => {
  const { mucua, bbx, save, stored, puts } = await archive();
  const roda = mucua.addMidia('Roda');
  save('ref,title', `${roda.ref},Jongo`);
  mucua.faults.set(
    {
      match: /^GET .*midia/,
      skip: 1,
      do: () => void mucua.db.put('acervo', { ...stored(roda), author: 'Bento' }),
    },
    { match: /^PUT/, do: 'lose-reply' },
  );
  expect((await bbx(`${EDIT} --yes --json`)).json.results).toMatchObject([
    { result: 'updated', smid: roda.smid },
  ]);
  expect(stored(roda)).toMatchObject({ title: 'Jongo', author: 'Bento' });
  expect(puts()).toHaveLength(1);
});

test('each faulty row fails alone', async () => {
  const { mucua, bbx, save } = await archive({ ignores: ['mocambo'] });
  const [a, b, c, d, e] = [...'abcde'].map((title) => mucua.addMidia(title).ref);
  save(
    'ref,title,public,mocambo',
    `${a},A,maybe,`,
    'gone,X,,',
    `${b},B,,`,
    `${c},C,,`,
    `${d},d,,Ipê`,
    `${e},E,,`,
    `${e},e,,`,
  );
  mucua.faults.set({ match: /^PUT/, do: 500 });
  const run = await bbx(`${EDIT} --yes --json`);
  expect(run.code).toBe(3);
  expect(run.json.results.map(({ row, reason, result }) => [row, reason ?? result])).toEqual([
    [2, expect.stringContaining('whether the item is public')],
    [3, expect.stringContaining('gone')],
    [4, expect.stringContaining('500')],
    [5, 'updated'],
    [6, 'The mucua did not store: Community.'],
    [7, expect.stringContaining('Rows 7, 8 name the same item')],
  ]);
});

test('with no usable row it exits 2 and says why', async () => {
  const { bbx, save } = await archive();
  save('smid,title', 'gone,X');
  expect(await bbx(EDIT)).toMatchObject({ code: 2, stderr: expect.stringMatching(/Row 2.*gone[^]*No row/) });
});

test('a long sheet is compared through the listing', async () => {
  const { mucua, bbx, save } = await archive();
  save('smid,title', ...Array.from({ length: 30 }, (_, n) => `${mucua.addMidia(`t${n}`).smid},t${n}`));
  expect((await bbx(EDIT)).stderr).toBe('30 items already match the sheet.\n');
  expect(mucua.lines(/acervo/)).toHaveLength(1);
});

test('a report with one title corrected changes nothing else, not even where a file was skipped', async () => {
  const files = { 'f/roda.txt': 'one', 'f/z-copia.txt': 'one', 'f/velha.txt': 'old', 'f/vazio.txt': '' };
  const { mucua, bbx, correct, stored, puts } = await archive({}, files);
  const old = mucua.addMidia('História antiga', {
    type: 'arquivo',
    is_public: false,
    author: 'Rosa',
    files: { 'velha.txt': 'old' },
  });
  const before = structuredClone(stored(old));
  expect((await bbx('upload f --author Zé --report s.csv --yes')).code).toBe(0);
  correct(/(roda\.txt,)roda/i, '$1Roda de jongo');
  const run = await bbx(`${EDIT} --yes`);
  expect(run.rows.map((row) => [row[2], row[4]])).toEqual([['title', 'Roda de jongo']]);
  expect([run.code, puts().length, stored(old)]).toEqual([0, 1, before]);
});

test('a row whose item changed since the export fails, unless forced; the sheet’s own edits do not count', async () => {
  const { mucua, bbx, save, correct, stored } = await archive();
  const [gruta, roda, toque] = ['Gruta', 'Roda', 'Toque'].map((title) =>
    mucua.addMidia(title, { author: 'Zé' }),
  );
  save((await bbx('search --all --csv')).raw);
  mucua.db.put('acervo', { ...stored(gruta), is_public: false });
  mucua.db.put('acervo', { ...stored(roda), author: 'Rosa' });
  correct('Toque,', 'Toque novo,');
  const results = async (flags = '') =>
    Object.fromEntries(
      (await bbx(`${EDIT} --yes --json ${flags}`.trim())).json.results.map((each) => [
        each.smid,
        each.reason ?? each.result,
      ]),
    );

  expect(await results()).toEqual({
    [gruta.smid]: expect.stringContaining('changed since the export (public)'),
    [roda.smid]: expect.stringContaining('(author)'),
    [toque.smid]: 'updated',
  });
  expect(stored(gruta).is_public).toBe(false);
  correct(/(Toque novo,)/, '$1Um toque');
  expect(await results()).toMatchObject({ [toque.smid]: 'updated' });
  expect(await results('--force')).toMatchObject({ [roda.smid]: 'updated', [toque.smid]: 'unchanged' });
  expect(stored(roda).author).toBe('Zé');
});

test('an export with no fingerprint publishes nothing', async () => {
  const { mucua, bbx, save, stored } = await archive();
  const gruta = mucua.addMidia('Gruta', { is_public: false });
  save('title,public,ref,uploader', `Gruta,true,${gruta.ref},ana`);
  expect(await bbx(`${EDIT} --yes`)).toMatchObject({ code: 3, stderr: expect.stringContaining('--force') });
  expect(stored(gruta).is_public).toBe(false);
});

test('a spreadsheet’s own spellings are no edit, and a tag with a comma stays whole', async () => {
  const { mucua, bbx, save, stored } = await archive();
  const add = (date, more) => mucua.addMidia('R', { date, location: '-15.79835,-47.87555', ...more });
  const [a, b, c] = [add('1925-04-03'), add('2019-04'), add('2019-04-03', { tags: ['Campinas, SP', 'a|b'] })];
  expect((await bbx('search --all --csv')).raw).toContain(',-15.79835,-47.87555,,v1.');
  const place = `"'-15.79835,-47.87555"`;
  save(
    'ref,date,tags,location,latitude,longitude',
    `${a.ref},04/03/25,,${place},-15.8,-47.88`,
    `${b.ref},abr/19,,${place},-1.579.835,-4.787.555`,
    `${c.ref},03/04/2019,"Campinas, SP, a|b, jongo",${place},-16.5,-47.87555`,
  );
  expect((await bbx(`${EDIT} --yes`)).rows.map((row) => row[2])).toEqual(['tags', 'location']);
  expect(stored(c)).toMatchObject({ tags: ['Campinas, SP', 'a|b', 'jongo'], location: '-16.5,-47.87555' });
});

test('the sheet of an upload serves after it, by the bytes of its files', async () => {
  const files = { 'f/a.txt': 'one', 'f/b.txt': 'two', 'f/c.txt': 'six' };
  const { mucua, bbx, save } = await archive({}, files);
  expect((await bbx('upload f/a.txt f/b.txt --title Outro --description Antiga')).code).toBe(0);
  save('arquivo;título;Caixa;obs', 'a.txt;Roda;7;', 'b.txt;Gruta;;não publicar', 'c.txt;Toque;;');
  const run = await bbx(`${EDIT} --column description+=Caixa --yes --json`);
  expect(run.json.results).toMatchObject([
    { result: 'updated' },
    { result: 'updated' },
    { result: 'failed', reason: expect.stringContaining('not on the mucua') },
  ]);
  expect(Object.fromEntries(mucua.db.all('acervo').map((item) => [item.title, item]))).toMatchObject({
    Roda: { description: 'Antiga\n\nCaixa: 7', is_public: true },
    Gruta: { description: 'Antiga', is_public: false },
  });
});

test.skipIf(lacks('a sheet for cleaned photos', 'exiftool'))(
  'a sheet finds the photos and notes that another computer sent cleaned',
  async () => {
    const files = {
      'a.jpg': photo(2, { gps: true }),
      'b.md': 'A roda <!-- na gruta --> ![[A voz.pdf]]',
      'A voz.pdf': 'x',
    };
    const { mucua, bbx, save } = await archive({}, { ...files, 'c.jpg': photo(3, { gps: true }) });
    const other = newUser({ mucua, as: 'ana', files, env: WITH_PROGRAMS });
    expect((await other('upload a.jpg b.md')).code).toBe(0);
    save('file,title', 'a.jpg,Roda', 'b.md,Nota', 'c.jpg,Toque');
    expect((await bbx(`${EDIT} --yes --json`, { env: WITH_PROGRAMS })).json.results).toMatchObject([
      { result: 'updated' },
      { result: 'updated' },
      { result: 'failed', reason: expect.stringContaining('not on the mucua') },
    ]);
    expect(mucua.db.all('acervo')).toMatchObject([{ title: 'Roda' }]);
  },
);

test.each([
  ['CSV', 0xf100],
  ['xlsx', 0xf100],
  ['xlsx', 0],
])(
  'an export that was opened as Windows-1252 and saved as %s keeps its accents (spare bytes from %i)',
  async (format, spare) => {
    const { mucua, bbx, stored } = await archive();
    const fields = { author: 'Zé — “Água” à 🥁', description: 'Canção', tags: ['Índia'] };
    const item = mucua.addMidia('Mãe', fields);
    const misread = [...Buffer.from((await bbx('search --all --csv')).raw)]
      .map((byte) =>
        iconv.decode(Buffer.of(byte), 'windows-1252').replace('\uFFFD', String.fromCharCode(spare + byte)),
      )
      .join('')
      .replace('£e,', '£e e avó,');
    const grid = misread.split(/\r?\n/).map((line) => line.split(','));
    writeFileSync(join(bbx.cwd, 's.csv'), format === 'CSV' ? misread : await workbookOf(grid));
    expect((await bbx(`${EDIT} --yes`)).rows.map((row) => row[2])).toEqual(['title']);
    expect(stored(item)).toMatchObject({ ...fields, title: 'Mãe e avó' });
  },
);

test('an upload names the command that applies the rows it skipped, until they are applied', async () => {
  const { mucua, bbx, save } = await archive({}, { 'f/objects/a.txt': 'one', 'f/objects/b.txt': 'two' });
  await bbx('upload f/objects/a.txt');
  save('file,title,lugar,lat,lon', 'a.txt,Roda,,,', 'b.txt,Toque,Paraty,-23.2,-44.7');
  expect((await bbx('upload f --sheet s.csv')).stderr).toMatch(/1 row .*bbx midia edit f --sheet s\.csv/);
  expect((await bbx('midia edit f --sheet s.csv --yes')).rows.map((row) => row[4])).toEqual(['Roda']);
  expect((await bbx('upload f --sheet s.csv')).stderr).not.toContain('midia edit');
  expect(mucua.db.all('acervo')).toContainEqual(
    expect.objectContaining({ title: 'Toque', location: '-23.2,-44.7', description: 'lugar: Paraty' }),
  );
});

test('an old report leaves public blank, and neither publishes nor reverts', async () => {
  const { mucua, bbx, correct } = await archive({}, { 'f/a.txt': 'one', 'f/b.txt': 'two' });
  await bbx('upload f --report s.csv');
  const [a, b] = mucua.db.all('acervo');
  mucua.db.put('acervo', { ...a, is_public: false });
  mucua.db.put('acervo', { ...b, title: 'Novo' });
  correct(/(a\.txt,)a/, '$1Roda');
  expect((await bbx(`${EDIT} --yes --json`)).json.results).toMatchObject([
    { result: 'failed' },
    { result: 'failed' },
  ]);
  await bbx(`${EDIT} --yes --force`);
  expect(mucua.db.all('acervo')).toContainEqual(expect.objectContaining({ title: 'Roda', is_public: false }));
});
