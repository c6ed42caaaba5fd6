import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  CREATE,
  expectExactlyOnce,
  itemsOn,
  photoWithGps,
  resultsOf,
  SEND,
  textsOn,
  WRITE,
} from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

async function ana(files, behaviour = {}) {
  const mucua = await startMucua(behaviour);
  return { mucua, bbx: newUser({ mucua, as: 'ana', files }) };
}

describe('uploading files', () => {
  test('each file becomes a midia with the given fields, typed by its extension or else its content', async () => {
    const { mucua, bbx } = await ana({ 'f/roda.JPG': 'a', 'f/toque.mp3': 'bb', 'f/sem nome': 'GIF89a..' });
    const run = await bbx('upload f --tags jongo,festa --author Ipê');
    expect(run.code).toBe(0);
    expect(itemsOn(mucua)).toMatchObject([
      {
        title: 'roda',
        type: 'imagem',
        tags: ['jongo', 'festa'],
        author: 'Ipê',
        is_public: true,
        status: 'draft',
      },
      { title: 'sem nome', type: 'imagem' },
      { title: 'toque', type: 'audio', content: [{ path: 'toque.mp3' }] },
    ]);
    expect(run.rows[0]).toEqual(['f/roda.JPG', 'uploaded', itemsOn(mucua)[0].smid, 'roda', '']);
  });

  test('a terminal gets the plan, one question, a bar, a line a file and a tally', async () => {
    const { bbx } = await ana({ 'f/a.jpg': 'a', 'f/b.wav': 'bb' });
    expect((await bbx('upload f', { terminal: true, answers: ['n'] })).code).toBe(2);
    const { stderr, stdout } = await bbx('upload f', { terminal: true, answers: ['y'] });
    expect(stderr).toMatch(
      /To send +2 files, 3 B[^]*Public +2 of 2 items[^]*make 2 items public\?[^]*✓ f\/a.jpg[^]*: 2 uploaded\./,
    );
    expect(stderr).toContain('░');
    expect(stdout).toBe('');
  });

  test('the bar fills its line, however many colour codes it holds', async () => {
    const { bbx } = await ana({ [`${'x'.repeat(80)}.jpg`]: 'a' });
    const { stderr } = await bbx('upload .', { terminal: true, env: { TERM: 'xterm-256color' } });
    expect(/░+ 0\/1 .*?…/.exec(stderr)[0]).toHaveLength(79);
  });

  test('a dry run shows the plan that the real run follows, and writes nothing', async () => {
    const { mucua, bbx } = await ana({
      'f/a.jpg': 'a',
      'f/b.jpg': 'a',
      'f/c.jpg': 'old',
      'f/Thumbs.db': 'x',
    });
    mucua.addMidia('Antiga', { files: { 'x.jpg': 'old' } });
    const dry = await bbx('upload f --dry-run --json');
    expect(mucua.lines(WRITE)).toEqual([]);
    expect(dry.json).toMatchObject({
      import: null,
      plan: { planned: 1, skipped: 2, ignored: 1, publicItems: 1 },
    });
    expect(resultsOf(await bbx('upload f --json'))).toEqual({ ...resultsOf(dry), 'f/a.jpg': 'uploaded' });
  });

  test('awkward names arrive readable, with titles in NFC', async () => {
    const names = ['a "b" [c].txt', 'duas\nlinhas.txt', '-x.tar.gz', 'canc\u0327a\u0303o.txt'];
    const { mucua, bbx } = await ana(Object.fromEntries(names.map((name) => [`f/${name}`, name])));
    writeFileSync(Buffer.concat([Buffer.from(`${bbx.cwd}/f/`), Buffer.from('pão.txt', 'latin1')]), 'latin');
    expect((await bbx('upload f')).code).toBe(0);
    expect(itemsOn(mucua).map(({ title, content }) => [title, content[0].path])).toEqual([
      ['-x.tar', '-x.tar.gz'],
      ['a "b" [c]', "a 'b' [c].txt"],
      ['canção', 'canção.txt'],
      ['duas linhas', 'duas linhas.txt'],
      ['pão', 'pão.txt'],
    ]);
  });

  test('junk and odd files are ignored with a reason, and links to files are followed', async () => {
    const junk = [
      '.DS_Store',
      '._a.jpg',
      'Thumbs.db',
      '@eaDir/x',
      '$RECYCLE.BIN/x',
      '~$x.xlsx',
      '.git/x',
      '.env',
    ];
    const { mucua, bbx } = await ana({
      ...Object.fromEntries(junk.map((name) => [`f/${name}`, name])),
      'f/vazio.jpg': '',
      '.git/annex/objects/key': 'kept',
      'diary.txt': 'mine',
    });
    execFileSync('mkfifo', [join(bbx.cwd, 'f/fifo')]);
    const links = {
      loop: 'loop',
      up: '..',
      dangling: 'nowhere',
      'foto.jpg': '../.git/annex/objects/key',
      'out.txt': '../diary.txt',
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(bbx.cwd, 'f', name));
    const run = await bbx('upload f --json');
    expect(run.code).toBe(0);
    expect(run.json.results.filter(({ result, reason }) => result === 'ignored' && reason)).toHaveLength(14);
    expect(run.stderr).toContain('is not followed: f/out.txt');
    expect(itemsOn(mucua)).toMatchObject([{ title: 'foto' }]);
  });

  test('a file that cannot be read fails alone, and gets no midia', async () => {
    const { mucua, bbx } = await ana({ 'f/a.jpg': 'a' });
    // Unlike a file's mode, a name that is too long stops root too.
    symlinkSync('x'.repeat(300), join(bbx.cwd, 'f/b.jpg'));
    const run = await bbx('upload f --json');
    expect([run.code, resultsOf(run)]).toEqual([3, { 'f/a.jpg': 'uploaded', 'f/b.jpg': 'failed' }]);
    expect(run.json.results[1].reason).toMatch(/b\.jpg.*ENAMETOOLONG/);
    expectExactlyOnce(mucua, ['a']);
  });

  test('the first large file gets the digest that the mucua turns out to use', async () => {
    const mucua = await startMucua({ hash: 'sha256' });
    const bytes = Buffer.alloc(21_000_000, 1);
    const bbx = newUser({ mucua, as: 'ana', files: { 'a.bin': bytes } });
    expect((await bbx('upload a.bin')).code).toBe(0);
    const state = join(bbx.home, 'state');
    const lines = readdirSync(state, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
    expect(lines.join()).toContain(`"sha256":"${createHash('sha256').update(bytes).digest('hex')}"`);
    expect({ sent: mucua.lines(SEND), fetched: mucua.lines(/download/) }).toMatchObject({
      sent: { length: 1 },
      fetched: [],
    });
  });

  test('--group folder names a folder called images after the one above', async () => {
    const mucua = await startMucua();
    const files = { 'd/Festa/images/a.jpg': 'a', 'd/Roça/images/jpg/b.jpg': 'b' };
    await newUser({ mucua, as: 'ana', files })('upload d --group folder');
    expect(
      itemsOn(mucua)
        .map(({ title }) => title)
        .sort(),
    ).toEqual(['Festa', 'Roça']);
  });

  test('--group folder makes a midia per folder and type, and later files join it', async () => {
    const { mucua, bbx } = await ana({
      'Festa/b.jpg': '1',
      'Festa/c.jpg': '2',
      'Festa/d.wav': '3',
      'Festa/Noite/a.jpg': '4',
    });
    await bbx('upload Festa --group folder');
    writeFileSync(join(bbx.cwd, 'Festa/a.jpg'), '5');
    writeFileSync(join(bbx.cwd, 'Festa/b.jpg'), 'retouched');
    await bbx('upload Festa --group folder');
    expect(itemsOn(mucua).map(({ title, content }) => [title, ...content.map(({ path }) => path)])).toEqual([
      ['Festa', 'b.jpg', 'c.jpg', 'a.jpg', 'b (2).jpg'],
      ['Festa', 'd.wav'],
      ['Noite', 'a.jpg'],
    ]);
  });

  test('private files never join a public midia', async () => {
    const { mucua, bbx } = await ana({ 'Festa/a.jpg': '1' });
    await bbx('upload Festa --group folder');
    writeFileSync(join(bbx.cwd, 'Festa/b.jpg'), '2');
    const run = await bbx('upload Festa --group folder --private');
    expect(itemsOn(mucua).map(({ is_public }) => is_public)).toEqual([true, false]);
    expect(run.stderr).toContain(`${itemsOn(mucua)[0].smid} --private`);
    expect(run.code).toBe(3);
  });

  test('Markdown is an artigo when named or with front matter, its bytes unchanged', async () => {
    const files = {
      'solto.md': '# Oi\r\n',
      'f/a.md': '---\ntitle: Farinha\ntags: [a, b]\n---\nTexto',
      'f/LEIA.md': 'notas',
    };
    const { mucua, bbx } = await ana(files);
    await bbx('upload solto.md f');
    expect(mucua.db.all('blog')).toMatchObject([{ title: 'solto' }, { title: 'Farinha', tags: ['a', 'b'] }]);
    expect(mucua.db.all('acervo')).toMatchObject([{ title: 'LEIA', type: 'arquivo' }]);
    await bbx('upload solto.md f');
    expectExactlyOnce(mucua, files);
  });

  test('the mucua fetches a web address once, whoever asks', async () => {
    const { mucua, bbx } = await ana({});
    const command = 'upload https://fotos.example/roda.jpg --json';
    for (const user of [bbx, bbx, newUser({ mucua, as: 'ana' })]) expect((await user(command)).code).toBe(0);
    expect(itemsOn(mucua)).toMatchObject([
      { title: 'roda', type: 'imagem', content: [{ path: 'roda.jpg' }] },
    ]);
  });

  test.each([
    ['', null, 'private, because it holds a position'],
    ['--keep-location', null, 'keeps its position'],
    ['--use-gps', '-22.500000,-47.250000', 'publishes them'],
  ])('coordinates are published only when asked: %j', async (flag, location, warning) => {
    const { mucua, bbx } = await ana({ 'a.jpg': photoWithGps() });
    expect((await bbx(`upload a.jpg ${flag}`)).stderr).toContain(warning);
    expect(itemsOn(mucua)[0].location).toBe(location);
  });

  test('a field that the mucua drops is named', async () => {
    const { bbx } = await ana({ 'a.jpg': 'a' }, { ignores: ['author'] });
    expect((await bbx('upload a.jpg --author Ipê')).stderr).toMatch(/did not store .*: author\./);
  });

  test('a private file is not sent to a mucua that would show it', async () => {
    const { mucua, bbx } = await ana({ 'a.jpg': 'a' });
    const shown = mucua.addMidia('a', { creator: 'ana' });
    mucua.faults.set({ match: CREATE, do: () => Response.json(shown) });
    expect((await bbx('upload a.jpg --private')).code).toBe(3);
    expect(mucua.lines(SEND)).toEqual([]);
  });

  test('a folder in one midia costs one request a file, and a fixed few', async () => {
    const { mucua, bbx } = await ana(
      Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`f/${n}.jpg`, `${n}`])),
    );
    await bbx('upload f --group folder');
    expect(mucua.lines(SEND)).toHaveLength(20);
    expect(mucua.lines().length).toBeLessThanOrEqual(20 + 9);
  });

  test.each([
    ['upload', 'missing_argument'],
    ['upload a.jpg typo.jpg', 'file_missing'],
    ['upload a.jpg --limit-rate fast', 'bad_rate'],
    ['upload a.jpg --date 31/02/2020', 'bad_date'],
    ['upload a.jpg --report a.jpg', 'report_in_the_way'],
    ['upload a.jpg --report no/r.csv', 'report_unwritable'],
    ['upload a.jpg --sheet s.csv', 'sheet_needs_folder'],
    ['upload --sheet s.csv', 'no_usable_row'],
  ])('%s is refused before any request', async (command, kind) => {
    const { mucua, bbx } = await ana({ 'a.jpg': 'a', 's.csv': 'file\nlost.jpg\n' });
    const run = await bbx(`${command} --json`);
    expect([run.code, run.error.kind, mucua.lines()]).toEqual([2, kind, []]);
  });

  test('without a login only a dry run works, and without the role nothing does', async () => {
    const mucua = await startMucua();
    const files = { 'a.jpg': 'a' };
    expect((await newUser({ mucua, files })('upload a.jpg')).code).toBe(4);
    expect((await newUser({ mucua, files })('upload a.jpg --dry-run')).rows[0][1]).toBe('planned');
    expect((await newUser({ mucua, files, as: 'bento' })('upload a.jpg')).code).toBe(4);
  });
});

describe('uploading a sheet', () => {
  test('rows beat flags, --private beats rows, and files without a row are counted', async () => {
    const sheet = 'Arquivo;Título;Autor;Público\nÁudios\\canção.mp3;Canção;;sim\nb.jpg;;Zé;\n';
    const { mucua, bbx } = await ana({
      'd/Áudios/Canção.MP3': 'a',
      'd/b.jpg': 'b',
      'd/c.jpg': 'c',
      's.csv': sheet,
    });
    const run = await bbx('upload d --sheet s.csv --author Ipê --private');
    expect(itemsOn(mucua)).toMatchObject([
      { title: 'Canção', author: 'Ipê', is_public: false },
      { title: 'b', author: 'Zé', is_public: false },
    ]);
    expect(run.stderr).toContain('1 file in the folder has no row');
  });

  test('bad rows are reported first, the rest go in, and the mended report finishes the job', async () => {
    const sheet = 'file,title,public\na.jpg,A,yes\nlost.jpg,Perdida,\nb.jpg,B,maybe\n';
    const { mucua, bbx } = await ana({ 'd/a.jpg': 'a', 'd/b.jpg': 'b', 'd/s.csv': sheet });
    const first = await bbx('upload --sheet d/s.csv --report r.csv');
    expect(first.code).toBe(3);
    expect(first.stderr).toMatch(/Row 3.*lost.jpg[^]*Row 4.*maybe[^]*1 uploaded, 2 failed/);

    const report = join(bbx.cwd, 'r.csv');
    expect(readFileSync(report, 'utf8')).toContain(itemsOn(mucua)[0].smid);
    writeFileSync(report, readFileSync(report, 'utf8').replace(',maybe', ',no'));
    writeFileSync(join(bbx.cwd, 'd/lost.jpg'), 'found');
    writeFileSync(join(bbx.cwd, 'unrelated.txt'), 'beside the report');
    const mended = await bbx('upload --sheet r.csv --report r.csv');
    expect([mended.code, mended.stderr]).toEqual([
      0,
      expect.stringContaining('1 file in the folder has no row'),
    ]);
    expect((await bbx('imports list --json')).json.items).toMatchObject([{ state: 'done', uploaded: 3 }]);
    expect(itemsOn(mucua)).toMatchObject([
      { title: 'A' },
      { title: 'Perdida' },
      { title: 'B', is_public: false },
    ]);
  });

  test('fed back, a report fails the rows that were not mended, and keeps how the dates were read', async () => {
    const sheet = [
      'file,title,date,lat,lon,public',
      'a.jpg,A,12/25/2019,,,',
      'lost.jpg,B,03/04/2019,,,',
      'c.jpg,C,,,,maybe',
      'd.jpg,Roda,,,,,no',
    ].join('\n');
    const { mucua, bbx } = await ana({ 'a.jpg': 'a', 'c.jpg': 'c', 'd.jpg': 'd', 's.csv': sheet });
    await bbx('upload --sheet s.csv --report r.csv --locale pt');
    writeFileSync(join(bbx.cwd, 'lost.jpg'), 'found');
    const again = await bbx('upload --sheet r.csv --locale pt --json');
    expect(Object.values(resultsOf(again))).toEqual(['skipped', 'uploaded', 'failed', 'failed']);
    expect(itemsOn(mucua)[1].date).toBe('2019-03-04');
    expect((await bbx('imports list --json')).json.items).toMatchObject([{ state: 'partial', uploaded: 2 }]);
  });

  test('she is told of rows that reach outside the folder, name an empty file, or hide a public one', async () => {
    const sheet = 'file,public\na.jpg,\n../diary.txt,\nempty.jpg,\ncopy.jpg,no\n';
    const files = { 'd/a.jpg': 'a', 'diary.txt': 'mine', 'd/empty.jpg': '', 'd/copy.jpg': 'a' };
    const { mucua, bbx } = await ana({ ...files, 'd/s.csv': sheet });
    const planned = await bbx('upload --sheet d/s.csv --dry-run');
    expect(planned.stderr).toContain('Row 3: ../diary.txt lies outside the folder, and was not sent.');
    expect(planned.stderr).toContain('d/empty.jpg is in the sheet, but is left out. An empty file.');
    await bbx('upload d/a.jpg');
    const { stderr } = await bbx('upload --sheet d/s.csv');
    expect(stderr).toContain(`To hide it: bbx midia edit ${itemsOn(mucua)[0].smid} --private`);
  });

  test('a row that hides a copy hides the file', async () => {
    const sheet = 'file,public\na.jpg,\ncopy.jpg,no\n';
    const { mucua, bbx } = await ana({ 'a.jpg': 'a', 'copy.jpg': 'a', 's.csv': sheet });
    await bbx('upload --sheet s.csv');
    expect(itemsOn(mucua)).toMatchObject([{ is_public: false }]);
  });

  test('a dry run’s report is a starter sheet', async () => {
    const { mucua, bbx } = await ana({
      'f/a.jpg': 'a',
      'f/.env': 'secret',
      'f/t.md': '---\ntitle: T\n---\n',
    });
    await bbx('upload f --dry-run --report s.xlsx');
    expect((await bbx('upload f --sheet s.xlsx')).code).toBe(0);
    expect(textsOn(mucua)).toEqual(['---\ntitle: T\n---\n', 'a']);
    expect(mucua.db.all('blog')).toHaveLength(1);
  });
});
