import { readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { itemsOn, resultsOf } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { ascii, GPS, jpeg, movie, windowsTag, xmp, XMP_POSITION, xmpList } from '../support/tagged-files.js';
import { xlsx, xlsxRows } from '../support/workbooks.js';

async function ana(files) {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana', files });
  const plan = async (args) => {
    const { json } = await bbx(`upload ${args} --dry-run --json`);
    return Object.fromEntries(json.results.map((result) => [result.path, result]));
  };
  const names = () =>
    itemsOn(mucua)
      .map(({ content }) => content.map(({ path }) => path))
      .sort();
  return { mucua, bbx, plan, names };
}

describe('a file describes itself', () => {
  test('XMP comes before IPTC, IPTC before Windows, and Windows before EXIF', async () => {
    const exif = {
      main: [
        ascii(0x10e, 'SAMSUNG CAMERA PICTURES'),
        ascii(0x8298, 'Uso só nosso'),
        windowsTag(0x9c9b, 'Janela'),
        windowsTag(0x9c9d, 'Zé'),
        windowsTag(0x9c9e, 'festa;Jongo'),
      ],
      exif: [ascii(0x9004, '2021:03:09 10:00:00')],
    };
    const iptc = [
      [5, 'Outro'],
      [120, 'Saída da capela'],
      [25, 'São João'],
    ];
    const packet = xmp(
      xmpList('dc:title', 'Procissão') + xmpList('dc:subject', 'jongo'),
      'photoshop:DateCreated="1962-06-24"',
    );
    const { plan } = await ana({
      'a.jpg': jpeg({ exif, iptc, xmp: packet }),
      'IMG-20190403-WA0001.jpg': jpeg({ exif }),
    });
    const planned = await plan('a.jpg IMG-20190403-WA0001.jpg');
    expect(planned['a.jpg'].fields).toEqual({
      type: 'imagem',
      title: 'Procissão',
      description: 'Saída da capela',
      tags: ['jongo', 'São João', 'festa'],
      author: 'Zé',
      rights: 'Uso só nosso',
      date: '1962-06-24',
    });
    expect(planned['IMG-20190403-WA0001.jpg'].fields).toMatchObject({ title: 'Janela', date: '2019-04-03' });
    expect(planned['IMG-20190403-WA0001.jpg'].fields).not.toHaveProperty('description');
  });

  test('people pictured never become fields, even as keywords', async () => {
    const faces =
      '<mwg-rs:Regions rdf:parseType="Resource"><mwg-rs:RegionList><rdf:Bag><rdf:li><rdf:Description mwg-rs:Name="Rui Um"/></rdf:li></rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>';
    const packet = xmp(
      faces +
        xmpList('iptc:PersonInImage', 'Bia Dois') +
        xmpList('lr:hierarchicalSubject', 'Pessoas|Lia Três') +
        xmpList('dc:subject', 'Rui Um', 'Dois, Bia', 'Lia Três', 'Ivo Quatro', 'roda') +
        xmpList('dc:description', 'Rui Um, Bia Dois'),
    );
    const { plan } = await ana({
      'f/a.jpg': jpeg({ xmp: packet }),
      'f/a.jpg.json': '{"people": [{"name": "Ivo Quatro"}]}',
    });
    expect((await plan('f'))['f/a.jpg'].fields).toEqual({ type: 'imagem', title: 'a', tags: ['roda'] });
  });

  test('sidecars describe their file, may hide it, and are never sent, even through a report', async () => {
    const { mucua, bbx, plan, names } = await ana({
      'f/a.jpg': jpeg(),
      'f/a.xmp': XMP_POSITION,
      'f/a.AAE': '<plist/>',
      'f/a.jpg.supplemental-me.json':
        '{"description": "Casa de farinha", "photoTakenTime": {"timestamp": "1554300000"}}',
      'f/gone.jpg.json': '{}',
      'f/.picasa.ini': '[a.jpg]\nhidden=yes\n',
      'f/data.json': '[1]',
    });
    expect(await plan('f --public --report r.csv')).toMatchObject({
      'f/a.jpg': { is_public: false, has_location: true },
      'f/a.xmp': { result: 'ignored', has_location: true },
      'f/a.AAE': { result: 'ignored', has_location: false },
      'f/gone.jpg.json': { result: 'ignored' },
    });
    await bbx('upload --sheet r.csv');
    expect(names()).toEqual([['a.jpg'], ['data.json']]);
    expect(itemsOn(mucua)[0]).toMatchObject({
      description: 'Casa de farinha',
      date: '2019-04-03',
      is_public: false,
    });
  });

  test('the plan names what has a position, what is damaged and what browsers will not show', async () => {
    const photo = jpeg({ exif: { gps: GPS } });
    const { bbx } = await ana({
      'f/a.jpg': photo,
      'f/b.mov': movie({ xyz: '-22.5-047.0/' }),
      'f/cut.jpg': photo.subarray(0, 600),
      'f/x.mp4.ab12.partial': 'x',
    });
    const { stderr, json, code } = await bbx.spawn(['upload', 'f', '--dry-run', '--private', '--json']).ended;
    expect(stderr).toMatch(/1 file is in a format/);
    expect([
      code,
      ...json.results.map(({ result, is_public, has_location }) => [result, is_public, has_location]),
    ]).toEqual([
      0,
      ['planned', false, true],
      ['planned', false, true],
      ['planned', false, null],
      ['ignored', null, null],
    ]);
    expect(await bbx('upload f --dry-run', { terminal: true })).toMatchObject({
      stdout: expect.stringMatching(/f\/a.jpg +to send +public, cleaned/),
      stderr: expect.stringMatching(
        /2 cleaned, without the position.*f\/a.jpg, f\/b.mov\n1 private, .*: f\/cut.jpg/,
      ),
    });
    expect((await bbx('upload f --dry-run')).rows[0]).toHaveLength(5);
  });
});

describe('choosing and grouping', () => {
  test('--group name, --folder-tags and --exclude', async () => {
    const { mucua, bbx, names } = await ana({
      'f/festa/2019/a.CR2': 'raw',
      'f/festa/2019/a.jpg': 'jpeg',
      'f/a.pt-BR.srt': 'words',
      'f/a.mp4': 'a video',
      'f/b.TMP': 'x',
      'f/festa/lixo/c.jpg': 'yy',
    });
    await bbx('upload f --group name --folder-tags --tags acervo --exclude *.tmp --exclude festa/lixo');
    expect(names()).toEqual([
      ['a.jpg', 'a.CR2'],
      ['a.mp4', 'a.pt-BR.srt'],
    ]);
    expect(itemsOn(mucua)).toMatchObject([
      { type: 'video', tags: ['acervo'] },
      { type: 'imagem', tags: ['acervo', 'festa', '2019'] },
    ]);
  });

  test('--min-age waits for a file and for its sidecar', async () => {
    const { bbx } = await ana({ 'f/old.jpg': 'a', 'f/new.jpg': 'bb', 'f/c.jpg': 'ccc', 'f/c.xmp': xmp('') });
    for (const name of ['old.jpg', 'c.jpg']) utimesSync(join(bbx.cwd, 'f', name), 1000, 1000);
    expect(resultsOf(await bbx('upload f --min-age 10m --json'))).toEqual({
      'f/old.jpg': 'uploaded',
      'f/new.jpg': 'ignored',
      'f/c.jpg': 'ignored',
      'f/c.xmp': 'ignored',
    });
  });

  test('a hidden row is named and left out, and its report does not publish it', async () => {
    const sheet = xlsx([{ rows: xlsxRows([['file'], ['a.jpg'], ['b.jpg']], [3]) }]);
    const { bbx, plan } = await ana({ 'a.jpg': 'a', 'b.jpg': 'bb', 's.xlsx': sheet });
    const { stderr, rows } = await bbx('upload --sheet s.xlsx --report r.csv');
    expect(stderr).toContain('hidden in the sheet, and is left out: b.jpg');
    expect(rows.map((row) => row[1])).toEqual(['uploaded', 'ignored']);
    expect((await plan('--sheet r.csv'))['b.jpg'].is_public).toBe(false);
  });

  test('a download’s index gives each item back whole, and of its kind', async () => {
    const from = await ana({
      'f/a.jpg': 'a',
      'f/a.cr2': 'raw',
      'f/n.md': '---\ntitle: Nota\n---\n![A roda](p/r.png)',
      'f/p/r.png': 'picture',
      'p.html': '<p>Olá</p>',
    });
    await from.bbx('upload f --group name');
    await from.bbx('artigo new --file p.html --title Página');
    await from.bbx(['download', ...itemsOn(from.mucua).map(({ smid }) => smid), '-o', 'pen']);
    const to = await ana({});
    expect((await to.bbx(['upload', '--sheet', join(from.bbx.cwd, 'pen/index.csv')])).code).toBe(0);
    expect(to.names()).toEqual(from.names());
    expect(
      to.mucua.db
        .all('blog')
        .map(({ title }) => title)
        .sort(),
    ).toEqual(['Nota', 'Página']);
  });

  test('a terminal asks before sending again what was deleted', async () => {
    const { mucua, bbx, names } = await ana({ 'f/a.jpg': 'a' });
    await bbx('upload f');
    await bbx(`midia delete ${itemsOn(mucua)[0].smid} --yes`);
    const { stderr } = await bbx('upload f', { terminal: true, answers: ['n'] });
    expect([stderr.includes('deleted after it was sent: f/a.jpg'), names()]).toEqual([true, []]);
    await bbx('upload f', { terminal: true, answers: ['y'] });
    expect(names()).toEqual([['a.jpg']]);
  });

  test('publica’s habits get a pointer', async () => {
    const { bbx } = await ana({ 'a.jpg': 'a' });
    expect((await bbx(['upload', 'a.jpg', '--dry-run', '--contributor', 'Ana, Bia'])).stderr).toContain(
      'Separate names with “;”',
    );
    const { code, stderr } = await bbx('upload a.jpg --senha segredo');
    expect([code, stderr.includes('BBX_PASSWORD_FILE'), stderr.includes('segredo')]).toEqual([
      2,
      true,
      false,
    ]);
  });
});

describe('a note', () => {
  test('brings its pictures, from inside the folder only, and they share its privacy', async () => {
    const text =
      '![A roda](fotos/roda.jpg) ![[Colada 1.png|300]] ![](../fora.jpg) ![](atalho.jpg) `![](solta.jpg)`';
    const { mucua, bbx, names } = await ana({
      'f/n.md': `---\npublish: false\n---\n${text}`,
      'f/fotos/roda.jpg': 'roda',
      'f/anexos/Colada 1.png': 'colada',
      'f/solta.jpg': 'solta!!',
      'fora.jpg': 'outside',
    });
    symlinkSync('../fora.jpg', join(bbx.cwd, 'f/atalho.jpg'));
    const { stderr } = await bbx('upload f --report r.csv');
    expect(stderr).toMatch(
      /show them: f\/fotos\/roda.jpg, f\/anexos\/Colada 1.png[^]*outside the folder: ..\/fora.jpg/,
    );
    const sent = [['n.md', 'roda.jpg', 'Colada-1.png'], ['solta.jpg']];
    expect(names()).toEqual(sent);
    const [artigo] = mucua.db.all('blog');
    expect(artigo.is_public).toBe(false);
    expect(String(mucua.bytesOf(artigo.content[0]))).toContain(
      '![A roda](roda.jpg) ![](Colada-1.png) ![](../fora.jpg)',
    );
    expect(readFileSync(join(bbx.cwd, 'f/n.md'), 'utf8')).toContain(text);

    await bbx('upload f');
    await bbx('upload --sheet r.csv');
    expect(names()).toEqual(sent);
  });

  test('a sheet that lies in the folder hides what it marks, and itself', async () => {
    const pictures = Object.fromEntries([...'abcde'].map((name) => [`d/f/${name}.jpg`, name]));
    const { mucua, bbx } = await ana({
      ...pictures,
      'd/lista.csv': 'arquivo;acesso\nf\\A.jpg;privado\nf/b.jpg;talvez\nf/c.jpg;\n',
      'd/abas.xlsx': xlsx([
        { rows: xlsxRows([['file'], ['f/e.jpg']]) },
        { rows: xlsxRows([['file'], ['f/d.jpg']]), state: 'hidden' },
      ]),
      'd/contas.csv': 'ano,total\n2020,3\n',
    });
    expect((await bbx('upload d')).code).toBe(0);
    const shown = mucua.db.all('acervo').filter(({ is_public }) => is_public);
    expect(shown.map(({ title }) => title).sort()).toEqual(['c', 'contas', 'e']);
  });

  test.each([
    '---\ndraft: true\n---\n',
    '---\npublished: false\n---\n',
    '---\nstatus: private\n---\n',
    '---\ntags: [privado]\n---\n',
    '+++\ntitle = "T"\nprivate = true\n+++\n',
  ])('%j is private, even as a plain file', async (front) => {
    const { plan } = await ana({ 'n.md': front });
    expect((await plan('n.md'))['n.md']).toMatchObject({ type: 'artigo', is_public: false });
    expect((await plan('n.md --type arquivo'))['n.md']).toMatchObject({ type: 'arquivo', is_public: false });
  });

  test('is private when its picture lies in a private folder', async () => {
    const { plan } = await ana({
      'k/k.md': '---\ntitle: K\n---\n![](privado/y.jpg)',
      'k/privado/y.jpg': 'y',
    });
    expect(Object.values(await plan('k --folder-tags')).map(({ is_public }) => is_public)).toEqual([
      false,
      false,
    ]);
  });

  test('that is private hides every file that it names, in any way', async () => {
    const text =
      '---\nprivate: true\ncover: capa.jpg\n---\n[l](a/Liga%C3%A7%C3%A3o%20(1).jpg) [[ata.pdf]] [[diário|aqui]] <a href="toque.mp3">';
    const named = ['capa.jpg', 'a/Ligação (1).jpg', 'b/ata.pdf', 'diário.md', 'toque.mp3'];
    const { plan } = await ana({
      'f/n.md': text,
      'f/apa.jpg': 'free',
      ...Object.fromEntries(named.map((name) => [`f/${name}`, name])),
    });
    // The second plan knows the note from the cache.
    for (const planned of [await plan('f'), await plan('f')]) {
      const byVisibility = (wanted) =>
        Object.keys(planned).filter((path) => planned[path].is_public === wanted);
      expect([byVisibility(true), byVisibility(false).length]).toEqual([['f/apa.jpg'], named.length + 1]);
    }
  });

  test('Jekyll’s tags and author are understood', async () => {
    const { plan } = await ana({
      'n.md': '---\nlayout: post\ntags: jongo tambor\nauthor:\n  name: Zé\n  email: z@example.org\n---\n',
    });
    expect((await plan('n.md'))['n.md'].fields).toEqual({
      title: 'n',
      tags: ['jongo', 'tambor'],
      author: 'Zé',
    });
  });

  test('too long a front matter or text is refused with its limit, and so are its pictures', async () => {
    const { bbx, plan } = await ana({
      'f/a.md': `---\ntitle: ${'x'.repeat(100_000)}\nprivate: yes\n---\n![](a.jpg)`,
      'f/a.jpg': 'a',
    });
    writeFileSync(join(bbx.cwd, 'b.md'), 'texto\n'.repeat(2_900_000));
    expect(await plan('f b.md')).toMatchObject({
      'f/a.md': { result: 'failed', reason: expect.stringContaining('100,000') },
      'f/a.jpg': { result: 'failed' },
      'b.md': { result: 'failed', reason: expect.stringContaining('16 MB') },
    });
  });
});
