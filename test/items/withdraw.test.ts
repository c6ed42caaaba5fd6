import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { scratchFolder, startMucua } from '../support/mucua.js';
import { pdf, xmp, xmpList } from '../support/tagged-files.js';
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

  await bbx(['upload', scratchFolder({ 'outra.txt': 'a voz' }), '--yes']);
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
