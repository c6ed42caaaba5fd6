import { readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { scratchFolder, startMucua } from '../support/mucua.js';
import { jpeg, pdf, xmp, xmpList } from '../support/tagged-files.js';
import { zipOf } from '../support/workbooks.js';

const allStoredBy = ({ home }) =>
  readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => `${name} ${readFileSync(join(parentPath, name), 'utf8')}`)
    .join('\n');
const publicTitles = (mucua) =>
  [...mucua.db.all('acervo'), ...mucua.db.all('blog')]
    .flatMap(({ is_public, title }) => (is_public ? title : []))
    .sort();

test('hides what mentions the whole words or holds the same bytes, and undo takes it back', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Canto', { author: 'Dona ZÉFA', files: { 'a.txt': 'canto' } });
  mucua.addMidia('Retrato', { files: { 'zefa_01.txt': 'retrato' } });
  mucua.addArtigo('Festa', { files: { 'a.md': 'A festa', 'b.txt': 'canto' } });
  mucua.addArtigo('Nota', { files: { 'a.md': 'Foi [lá](https://x.example/zefa).' } });
  mucua.addMidia('Josefa e Zefatur', { creator: 'zefa' });
  const bbx = newUser({ mucua, as: 'ana' });
  const everything = publicTitles(mucua);

  expect(await bbx('withdraw zefa --json')).toMatchObject({ code: 2, error: { kind: 'needs_flag' } });
  expect(await bbx('withdraw zefa --delete --yes --json')).toMatchObject({
    code: 2,
    error: { kind: 'withdraw_needs_refs' },
  });
  expect(publicTitles(mucua)).toEqual(everything);

  const { results, out_of_reach, history } = (await bbx('withdraw zefa --yes --json')).json;
  expect(Object.fromEntries(results.map(({ title, why, result }) => [title, `${why} ${result}`]))).toEqual({
    Canto: 'author hidden',
    Retrato: 'files hidden',
    Nota: 'text hidden',
    Festa: 'same_bytes hidden',
  });
  expect(out_of_reach.map(({ kind }) => kind)).toEqual([
    'inside_files',
    'mucuas',
    'git',
    'backups',
    'sticks',
  ]);
  expect(publicTitles(mucua)).toEqual(['Josefa e Zefatur']);
  expect((await bbx(`undo ${history} --yes`)).code).toBe(0);
  expect(publicTitles(mucua)).toEqual(everything);
});

const pdfSaying = (lines) =>
  Buffer.from(
    `%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>>endobj
4 0 obj<<>>stream\nBT /F 12 Tf 14 TL 20 700 Td ${lines.map((line) => `(${line})'`).join(' ')} ET\nendstream endobj
trailer<</Root 1 0 R>>`,
    'latin1',
  );

test('reads inside documents once, and names those that it could not read', async () => {
  const mucua = await startMucua();
  const xml = (body) => `<?xml version="1.0"?>${body}`;
  const hers = {
    'a.txt': Buffer.from('Falou Maria da Conceição, que é avó.', 'latin1'),
    'b.srt': Buffer.from('\ufeff1\nMARIA CONCEIÇÃO: bom dia', 'utf16le'),
    'c.json': String.raw`{"fala": "Bom dia\nMaria Concei\u00e7\u00e3o"}`,
    'd.html': '<p>Maria</p><p>Concei&ccedil;&atilde;o</p>',
    'e.docx': zipOf({ 'word/document.xml': xml('<w:p><w:t>Maria Con</w:t><w:t>ceição</w:t></w:p>') }),
    'f.odt': zipOf({ 'content.xml': xml('<text:p>Maria<text:s/>Conceição</text:p>') }),
    'g.pdf': pdfSaying(['Dona Maria Concei-', 'ção']),
  };
  const others = {
    'h.txt': 'Mariana Conceição',
    'i.docx': zipOf({ 'a.xml': xml('<w:font w:name="Maria"/><w:t>Conceição</w:t>'), 'a.png': '\0' }),
    'j.jpg': 'Maria Conceição',
    'scan.pdf': pdf(''),
    'old.doc': Buffer.from('d0cf11e0a1b11ae1000000000001', 'hex'),
    'cut.docx': hers['e.docx'].subarray(0, 60),
    'lost.txt': 'lost',
    'huge.csv': 'huge',
  };
  for (const [name, bytes] of Object.entries({ ...hers, ...others })) {
    const { content } = mucua.addMidia(name, { files: { [name]: bytes } });
    if (name === 'lost.txt') mucua.state.drop(content[0]);
    if (name === 'huge.csv') truncateSync(mucua.state.blobOf(content[0]).path, 100_000_001);
  }
  mucua.addArtigo('Ata', { files: { 'ata.md': 'Em anexo', 'lista.csv': 'nome\nMaria Conceição' } });
  const bbx = newUser({ mucua, as: 'ana' });

  const { code, json } = await bbx('withdraw Maria Conceição --yes --json');
  expect(json.results.map(({ why }) => why)).toEqual(Array(8).fill('file_text'));
  expect(publicTitles(mucua)).toEqual(Object.keys(others).sort());
  const unread = json.out_of_reach.flatMap(({ kind, files }) => (files ? [[kind, files.sort()]] : []));
  expect({ code, ...Object.fromEntries(unread) }).toEqual({
    code: 3,
    unread: ['lost.txt'],
    too_large: ['huge.csv'],
    unreadable: ['cut.docx', 'old.doc', 'scan.pdf'],
  });

  // What is hidden is still found for erasing, and only what was never read is asked for again.
  mucua.requests.length = 0;
  const { stdout: stdin, rows } = await bbx('withdraw Maria Conceição --dry-run');
  expect(rows).toHaveLength(8);
  const asked = mucua.lines(/download|media/).join();
  const fetched = mucua.db
    .all('acervo')
    .filter(({ smid, content }) => asked.includes(smid) || asked.includes(content[0].hash_sum));
  expect(fetched.map(({ title }) => title).sort()).toEqual(['huge.csv', 'lost.txt']);
  await bbx('withdraw - --delete --no-keep --yes', { stdin });
  expect(allStoredBy(bbx)).not.toMatch(/concei/i);
});

test('finds what only this computer’s imports know, and erasing forgets that too', async () => {
  const mucua = await startMucua();
  const files = {
    'Dona Zefa/a.dat': 'one',
    'festa/b.dat': 'two',
    'festa/b.dat.xmp': xmp(xmpList('Iptc4xmpExt:PersonInImage', 'Zefa Lima')),
    'festa/c.md': '---\ntitle: Conto\n---\nEra uma vez. <!-- contou Zefa -->',
    'festa/d.dat': 'four',
    'festa/e.dat': 'five',
    'festa/f.dat': 'five',
    'festa/f.dat.xmp': xmp(xmpList('Iptc4xmpExt:PersonInImage', 'Zefa')),
  };
  const bbx = newUser({ mucua, as: 'ana', files });
  expect((await bbx(['upload', 'Dona Zefa', 'festa', '--yes'])).code).toBe(0);

  const { rows, stdout: stdin } = await bbx('withdraw zefa --yes');
  expect(Object.fromEntries(rows.map(([, , title, why]) => [title, why]))).toEqual({
    a: 'original_path',
    b: 'taken_out',
    e: 'taken_out',
    Conto: 'taken_out',
  });
  expect(publicTitles(mucua)).toEqual(['d']);
  await bbx('withdraw - --delete --no-keep --yes', { stdin });
  expect(allStoredBy(bbx).match(/.{0,200}zefa.{0,40}/gi)).toBeNull();
});

test('names the accounts and the layers that it cannot hide', async () => {
  const mucua = await startMucua();
  mucua.db.put('mocambolas', {
    ...mucua.db.all('mocambolas').find(({ username }) => username === 'bento'),
    name: 'Zefa Lima',
  });
  const house = {
    type: 'Feature',
    properties: { name: 'Casa de Zefa' },
    geometry: { type: 'Point', coordinates: [-47, -22] },
  };
  mucua.db.put('layers', {
    smid: 'casas',
    name: 'Casas',
    data: { type: 'FeatureCollection', features: [house] },
  });
  const { json } = await newUser({ mucua, as: 'ana' })('withdraw zefa --json');
  expect(json.out_of_reach).toMatchObject([
    { kind: 'accounts', names: ['bento'] },
    { kind: 'layers', names: ['Casas'] },
    { kind: 'inside_files' },
  ]);
});

test('erasing leaves only sums on this computer, and the file can come back only in private', async () => {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana' });
  const folder = scratchFolder({
    'Zefa canta.txt': 'a voz',
    'Roda.txt': 'a roda',
    'Zefa conta.md': '---\ntitle: Conto\n---\nEra Zefa.',
  });
  expect((await bbx(['upload', folder, '--yes'])).code).toBe(0);
  const all = (await bbx('search')).stdout;
  await bbx('midia edit - --add-tag velha --yes', { stdin: all });
  await bbx('catalog update');

  const { stdout: stdin } = await bbx('withdraw zefa --yes');
  for (const result of ['deleted', 'absent']) {
    const { code, rows } = await bbx('withdraw - --delete --no-keep --yes', { stdin });
    expect({ code, results: rows.map((row) => row[1]) }).toEqual({
      code: 0,
      results: [result, result],
    });
  }
  expect(allStoredBy(bbx).match(/.{0,200}zefa.{0,40}/gi)).toBeNull();
  expect((await bbx('imports list --json')).json.items).toHaveLength(1);
  expect((await bbx('undo --yes')).code).toBe(0);
  expect(mucua.db.all('acervo')).toMatchObject([{ title: 'Roda', tags: [] }]);

  const again = ['upload', scratchFolder({ 'outra.txt': 'a voz' }), '--yes'];
  expect((await bbx(again)).code).toBe(3);
  expect(mucua.db.all('acervo')).toHaveLength(1);
  await bbx([...again, '--resend']);
  expect(mucua.db.all('acervo')).toHaveLength(2);
  expect(publicTitles(mucua)).toEqual(['Roda']);
});

test('a plain undo does not reach back to a withdrawal', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Zefa', { files: { 'a.txt': 'canto' } });
  const other = mucua.addMidia('Roda', { files: { 'b.txt': 'roda' } });
  const bbx = newUser({ mucua, as: 'ana' });
  const { history } = (await bbx('withdraw zefa --yes --json')).json;
  await bbx(`midia edit ${other.smid} --author Rosa`);
  expect((await bbx('undo --yes')).code).toBe(0);

  expect((await bbx('undo --yes --json')).error.kind).toBe('undo_would_publish');
  expect(publicTitles(mucua)).toEqual(['Roda']);
  await bbx(`undo ${history} --yes`);
  expect(publicTitles(mucua)).toHaveLength(2);
});

const titles = (mucua) =>
  mucua.db
    .all('acervo')
    .map(({ title }) => title)
    .sort();
const whyOf = ({ results }) => Object.fromEntries(results.map(({ title, why }) => [title, why]));
const erase = (bbx, { withdrawal }) => bbx(`withdraw ${withdrawal} --delete --no-keep --yes --json`);
const photo = (pixels, packet) => jpeg({ pixels, xmp: packet });
const PICTURED = xmp(xmpList('iptc:PersonInImage', 'Zefa Lima'));

test('a folder’s sidecar counts only for the file that it is about, and keeps what is other people’s', async () => {
  const mucua = await startMucua();
  const takeout = (name) => JSON.stringify({ photoTakenTime: { timestamp: '1' }, people: [{ name }] });
  const files = {
    'd/a.jpg': photo(1),
    'd/b.jpg': photo(2),
    'd/c.jpg': photo(3),
    'd/.picasa.ini': [
      '[Contacts2]\nab1=Zefa Lima;;\ncd2=Rosa Lima;;',
      '[a.jpg]\nfaces=rect64(3f84),ab1',
      '[b.jpg]\nfaces=rect64(3f84),cd2',
      '[unsent.jpg]\ncaption=Zefa Lima dança\n',
    ].join('\n'),
    't/hers.jpg.json': takeout('Zefa Lima'),
    't/his.jpg.json': takeout('Bento'),
    't/shared_album_comments.json': JSON.stringify([{ text: 'Viva Zefa Lima' }, { text: 'Que roda' }]),
  };
  const bbx = newUser({ mucua, as: 'ana', files });
  await bbx('upload d t --yes');
  const { json } = await bbx('withdraw Zefa Lima --yes --json');
  expect(whyOf(json)).toEqual({ a: 'taken_out' });
  expect(await erase(bbx, json)).toMatchObject({ code: 0, json: { results: [{ why: 'taken_out' }] } });
  expect(titles(mucua)).toEqual(['b', 'c']);
  expect(allStoredBy(bbx).match(/.{0,200}zefa.{0,40}/gi)).toBeNull();
  for (const kept of ['cd2=Rosa Lima;;\n[b.jpg]\nfaces', 'Bento', 'Que roda'])
    expect(allStoredBy(bbx)).toContain(kept);
});

test('follows a sheet’s row and a transcript to their files, and erases no document of many people', async () => {
  const mucua = await startMucua();
  const files = {
    'd/scan3.jpg': photo(1),
    'd/scan4.jpg': photo(2),
    'd/lista.csv': 'Arquivo;Quem aparece\nscan3.jpg;Zefa Lima\nscan4.jpg;Rosa Lima\n',
    'd/fala.mp3': 'voz',
    'd/fala.pt-BR.srt': 'Sou Zefa Lima',
    'd/ata.txt': 'Presentes: Rosa, Zefa Lima e Bento',
    'e/scan3.jpg': photo(3),
    'e/fala.mp3': 'outra voz',
  };
  const bbx = newUser({ mucua, as: 'ana', files });
  await bbx('upload d e --yes');
  const { json } = await bbx('withdraw Zefa Lima --yes --json');
  expect(
    json.results
      .map(({ why }) => why)
      .sort()
      .join(),
  ).toBe('file_text,file_text,file_text,sheet_row,transcript');
  expect(publicTitles(mucua)).toEqual(['fala', 'scan3', 'scan4']);

  const erased = await erase(bbx, json);
  const kept = erased.json.results.filter(({ result }) => result === 'kept');
  expect([erased.code, erased.stderr]).toEqual([3, expect.stringContaining('withdraw_shared')]);
  expect(titles(mucua)).toEqual(['ata', 'fala', 'lista', 'scan3', 'scan4']);
  // In a list of refs, which a person may have read, only the sheet is spared.
  await bbx(['withdraw', ...kept.map(({ ref }) => ref), '--delete', '--no-keep', '--yes']);
  expect(titles(mucua)).toEqual(['fala', 'lista', 'scan3', 'scan4']);
  await bbx(`withdraw ${kept.find(({ title }) => title === 'lista').ref} --delete --no-keep --yes`);
  expect(titles(mucua)).toEqual(['fala', 'scan3', 'scan4']);
});

test('finds a private photo by its tags, and its id spares what was published again', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Tags', { is_public: false, files: { 'a.jpg': photo(1, PICTURED) } });
  mucua.addMidia('Outra', { is_public: false, files: { 'b.jpg': photo(2) } });
  const cousin = mucua.addMidia('Zefa Souza, prima de Rosa Lima');
  const bbx = newUser({ mucua, as: 'ana' });
  const { json } = await bbx('withdraw Zefa Lima --yes --json');
  expect(whyOf(json)).toEqual({ Tags: 'file_tags', [cousin.title]: 'title' });
  await bbx(`midia edit ${cousin.smid} --public --yes`);
  expect((await erase(bbx, json)).json.out_of_reach[0].kind).toBe('republished');
  expect(titles(mucua)).toEqual(['Outra', cousin.title]);
});

test('a small screen shows the name that matched, and ends with the result and a command to paste', async () => {
  const mucua = await startMucua();
  const description = 'Uma longa tarde de festa na casa de Dona Zefa Lima, com todos';
  mucua.addMidia('Um título comprido o bastante para encher a coluna', { description });
  for (let count = 0; count < 19; count++) mucua.addMidia('Velho', { files: { 'a.doc': `\0\x01${count}` } });
  const { stdout, stderr } = await newUser({ mucua, as: 'ana' })('withdraw Zefa Lima --yes', {
    terminal: true,
  });
  expect(stdout).toContain('Zefa Lima com (description)');
  expect(stderr.match(/a\.doc\n/g)).toHaveLength(3);
  expect(stderr.trim().split('\n').slice(-4).join('\n')).toMatch(
    /private now[^]*\nbbx withdraw \w{8} --delete --no-keep$/,
  );
});

test.each(['hidden', 'erased'])(
  'a site made again loses the files and the rows of what was %s',
  async (step) => {
    const mucua = await startMucua();
    mucua.addMidia('Zefa', { files: { 'Zefa.jpg': 'a' } });
    mucua.addMidia('Roda', { files: { 'roda.jpg': 'b' } });
    const bbx = newUser({ mucua, as: 'ana' });
    await bbx('download --all --site -o pen');
    await bbx('download --all -o mine');
    const { json } = await bbx('withdraw zefa --yes --json');
    if (step === 'erased') {
      await erase(bbx, json);
      expect(allStoredBy(bbx).match(/.{0,200}zefa.{0,40}/gi)).toBeNull();
    }
    expect((await bbx('download --all --site -o pen')).code).toBe(0);
    expect(allStoredBy({ home: join(bbx.cwd, 'pen') })).not.toMatch(/zefa/i);
    // What was not downloaded for a site is the user's.
    expect((await bbx('download --all --site -o mine')).stderr).toMatch(/mv -i \S+\/mine\/Zefa\.jpg /);
  },
);

test('the original of a cleaned copy is the same file', async () => {
  const mucua = await startMucua();
  const original = '---\ntitle: Conto\n---\nEra uma vez. <!-- nota -->';
  const bbx = newUser({ mucua, as: 'ana', files: { 'c.md': original } });
  await bbx('upload c.md --yes');
  mucua.addMidia('Original', { files: { 'x.md': original } });
  const { json } = await bbx(`withdraw ${mucua.db.all('blog')[0].smid} --yes --json`);
  expect(whyOf(json)).toEqual({ Conto: 'named', Original: 'same_bytes' });
});

test('remembers a skipped duplicate’s name and a sheet’s unread cells, after the disk is gone', async () => {
  const mucua = await startMucua();
  const files = {
    'd/a/one.jpg': photo(1),
    'd/z/Zefa Lima dança.jpg': photo(1),
    'd/a/two.jpg': photo(2),
    'late/Zefa Lima/again.jpg': photo(2),
    's/three.jpg': photo(3),
    's/four.jpg': photo(4),
    's/lista.csv': 'Arquivo;Título;Quem aparece\nthree.jpg;Colheita;Zefa Lima\nfour.jpg;Escola;Rosa\n',
  };
  const bbx = newUser({ mucua, as: 'ana', files });
  for (const what of ['d', 'late', '--sheet s/lista.csv']) await bbx(`upload ${what} --yes`);
  for (const folder of ['d', 'late', 's']) rmSync(join(bbx.cwd, folder), { recursive: true });
  const { json } = await bbx('withdraw Zefa Lima --yes --json');
  expect(whyOf(json)).toEqual({ one: 'original_path', two: 'original_path', Colheita: 'sheet_row' });
  await erase(bbx, json);
  expect(titles(mucua)).toEqual(['Escola']);
  expect(allStoredBy(bbx).match(/.{0,200}zefa.{0,40}/gi)).toBeNull();
});

test('a name that is written with no space is still whole words', async () => {
  const mucua = await startMucua();
  for (const title of ['ZefaLima2', 'JosefaLima']) mucua.addMidia(title);
  await newUser({ mucua, as: 'ana' })('withdraw Zefa Lima --yes');
  expect(publicTitles(mucua)).toEqual(['JosefaLima']);
});

test('hides the short forms of a name, and erases only what is surely hers alone', async () => {
  const mucua = await startMucua();
  const faces = (...names) => xmp(xmpList('Iptc4xmpExt:PersonInImage', ...names));
  const files = {
    'd/Zefa Lima Prates.dat': 'full',
    'd/tia zefa_na_roça.dat': 'first',
    'd/Zefa Souza.dat': 'namesake',
    'd/Joaquim Prates.dat': 'relative',
    'd/Zefa Souza e Rosa Lima Prates.dat': 'scattered',
    'd/alone.dat': 'alone',
    'd/alone.dat.xmp': faces('Zefa Lima Prates'),
    'd/group.dat': 'group',
    'd/group.dat.xmp': faces('Zefa Lima Prates', 'Bento'),
    'd/privado/held.jpg': jpeg({ xmp: faces('Zefa Lima Prates', 'Bento'), pixels: 31 }),
    'd/pair.jpg': photo(1),
    'd/.picasa.ini':
      '[Contacts2]\nab1=Zefa Lima Prates;;\ncd2=Bento;;\n[pair.jpg]\nfaces=rect64(3f),ab1;rect64(4f),cd2',
  };
  const bbx = newUser({ mucua, as: 'ana', files });
  await bbx('upload d --yes');
  const { json } = await bbx('withdraw Zefa Lima Prates --yes --json');
  const others = ['Joaquim Prates', 'Zefa Souza'];
  expect(publicTitles(mucua)).toEqual(others);
  await erase(bbx, json);
  const kept = ['Zefa Souza e Rosa Lima Prates', 'group', 'held', 'pair', 'tia zefa_na_roça'];
  expect([titles(mucua), publicTitles(mucua)]).toEqual([[...others, ...kept], others]);
});

test('follows a list of captions to its files, and a nickname that the archive gives', async () => {
  const mucua = await startMucua();
  const files = {
    'd/legendas.txt': 'DSC047 - Zulmira Prates (Tia Mira) e Joaquim Prates (Seu Quim)\nDSC048 - a farinha',
    'd/DSC047.dat': 'one',
    'd/DSC048.dat': 'two',
    'd/Tia Mira no pilão.dat': 'three',
    'd/Seu Quim.dat': 'four',
    'e/Mira na feira.dat': 'five',
  };
  const bbx = newUser({ mucua, as: 'ana', files });
  await bbx('upload d --yes');
  await bbx('withdraw Zulmira Prates --yes');
  await bbx('upload e --yes');
  expect(publicTitles(mucua)).toEqual(['DSC048', 'Seu Quim']);
});
