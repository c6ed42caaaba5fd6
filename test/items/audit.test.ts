import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSample } from '../../src/domain/audit.js';
import { similarTags } from '../../src/features/items/audit-records.js';
import { newUser } from '../support/bbx.js';
import { curator } from '../support/history.js';
import { startMucua } from '../support/mucua.js';

const WHOLE = { author: 'Rosa', description: 'Na roça', tags: ['jongo'], date: '1987', rights: 'CC BY' };

/** A JPEG that holds nothing but a position in its XMP. */
function placedJpeg() {
  const xmp = Buffer.from(
    'http://ns.adobe.com/xap/1.0/\0<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">' +
      '<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" exif:GPSLatitude="22,54.3S" exif:GPSLongitude="47,3.7W"/></rdf:RDF></x:xmpmeta>',
  );
  const length = xmp.length + 2;
  return Buffer.concat([
    Buffer.from([0xff, 0xd8, 0xff, 0xe1, length >> 8, length & 0xff]),
    xmp,
    Buffer.from([0xff, 0xd9]),
  ]);
}

test('finds what is wrong in the records, and its refs feed the commands that mend it', async () => {
  const { mucua, bbx } = await curator();
  const bare = mucua.addMidia('B', { ...WHOLE, author: ' ', files: { 'b.jpg': 'same' } });
  const best = mucua.addMidia('Roda', { ...WHOLE, files: { 'a.jpg': 'same' } });
  mucua.addMidia('Álbum', { ...WHOLE, files: { 'a.jpg': 'same', 'c.jpg': 'more' } });
  const empty = mucua.addMidia('Vazia', WHOLE);
  const artigo = mucua.addArtigo('Festa', { ...WHOLE, tags: ['Jongos'], files: { 'a.md': 'x' } });

  const run = await bbx('audit --json');
  expect([run.code, ...run.json.findings.map(({ kind, refs, mend }) => [kind, refs, mend.command])]).toEqual([
    0,
    ['duplicate', [best.ref, bare.ref], 'bbx midia delete -'],
    ['empty', [empty.ref], 'bbx midia delete -'],
    ['missing_field', [bare.ref], 'bbx midia edit - --author …'],
    ['similar_tags', [artigo.ref], 'bbx tags rename Jongos --to jongo'],
  ]);
  expect(mucua.lines(/download/)).toEqual([]);

  for (const kind of ['duplicate', 'empty'])
    await bbx('midia delete - --yes', { stdin: (await bbx(`audit --only ${kind}`)).raw });
  await bbx('tags rename Jongos --to jongo --yes');
  expect(mucua.db.all('acervo').map(({ title }) => title)).toEqual(['Roda', 'Álbum']);
  expect((await bbx('audit --json')).json).toEqual({ findings: [] });
});

test('a pipe never mixes the items that lack one field with those that lack another', async () => {
  const { mucua, bbx } = await curator();
  const anonymous = mucua.addMidia('A', { ...WHOLE, author: null, date: null });
  mucua.addMidia('B', { ...WHOLE, date: null });
  const mixed = await bbx('audit --only missing_field');
  expect([mixed.code, mixed.stdout]).toEqual([2, '']);
  expect((await bbx('audit --only missing_field --missing author')).rows.map(([ref]) => ref)).toEqual([
    anonymous.ref,
  ]);
});

test('with --files it finds lost and damaged bytes, and public positions', async () => {
  const { mucua, bbx } = await curator({ quirks: ['absent-500'] });
  const add = (title, bytes, fields) =>
    mucua.addMidia(title, { ...WHOLE, files: { [`${title}.txt`]: bytes }, ...fields });
  const placed = add('a', '', { files: { 'a.jpg': placedJpeg() } });
  add('b', '', { files: { 'b.jpg': placedJpeg(), 'b.txt': 'b' }, is_public: false });
  add('remote', 'remote', { is_local: false });
  const lost = add('lost', 'lost');
  // The newest is read first, before any sum has been seen to match.
  const rotten = add('rotten', 'rotten');
  mucua.faults.set({
    match: new RegExp(`download/${lost.smid}`),
    do: () => Response.json({ detail: 'Internal Server Error' }, { status: 500 }),
    times: 100,
  });
  writeFileSync(mucua.state.blobOf(rotten.content[0]).path, 'rottex');

  const run = await bbx('audit --files --json --parallel 1');
  expect([run.code, ...run.json.findings.map(({ kind, refs }) => [kind, refs])]).toEqual([
    1,
    ['exposed', [placed.ref]],
    ['location', [placed.ref]],
    ['missing_file', [lost.ref]],
    ['damaged', [rotten.ref]],
  ]);
  const again = await bbx(`audit ${rotten.ref} --files`);
  expect([again.code, again.rows.map(([, kind]) => kind)]).toEqual([1, ['damaged']]);
});

test('a file that is always cut short neither stops an audit nor keeps a script from deleting it', async () => {
  const { mucua, bbx, stored } = await curator();
  const [cut] = ['cut', 'whole'].map((title) =>
    mucua.addMidia(title, { ...WHOLE, files: { 'a.txt': title } }),
  );
  mucua.faults.set({ match: new RegExp(`download/${cut.smid}`), do: 'reset', times: 100 });
  const run = await bbx('audit --files --wait 0');
  expect([run.code, run.stderr]).toEqual([
    3,
    expect.stringMatching(/a\.txt, of “cut”, could not be checked[^]*Read 1 file/),
  ]);
  expect((await bbx(`midia delete ${cut.ref} --yes --wait 0`)).stderr).toContain('cannot be kept');
  expect(stored(cut)).toBeDefined();
  await bbx(`midia delete ${cut.ref} --yes --wait 0 --no-keep`);
  expect(stored(cut)).toBeUndefined();
});

test('duplicates are not piped from an old catalogue', async () => {
  const { mucua, bbx } = await curator();
  const [best] = ['A', 'B'].map((title) => mucua.addMidia(title, { ...WHOLE, files: { 'a.txt': 'a' } }));
  await bbx('catalog update');
  mucua.db.remove('acervo', best.smid);
  expect(await bbx('audit --offline --only duplicate')).toMatchObject({ code: 2, rows: [] });
});

test('a sample reads only its share, and opaque sums are never called damage', async () => {
  const { mucua, bbx } = await curator({ hash: 'opaque' });
  for (let index = 0; index < 10; index++)
    mucua.addMidia(`M${index}`, { ...WHOLE, files: { [`${index}.txt`]: String(index % 9) } });
  expect((await bbx('audit --files --sample 25%')).stderr).toContain('Read 3 files.');
  const run = await bbx('audit --files --json');
  expect([run.code, run.json.findings.map(({ kind }) => kind)]).toEqual([0, ['duplicate']]);
  expect((await bbx('audit --sample 5%')).code).toBe(2);
  expect((await bbx('audit - --json', { stdin: '' })).json.findings).toEqual([]);
});

test('tags are alike by spelling or a slip, but not by another letter or number', () => {
  const groups = (...tags) =>
    similarTags(tags.map((tag) => ({ tag, count: 1 }))).map((group) => group.map(({ tag }) => tag).sort());
  expect(groups('São João', 'sao-joao', 'capoeira', 'capoiera', 'capoeria', 'tambor')).toEqual([
    ['São João', 'sao-joao'],
    ['capoeira', 'capoeria', 'capoiera'],
  ]);
  expect(groups('menino', 'menina', 'festa2019', 'festa2018', 'rio', 'frio', '1.5', '15', '!', '?')).toEqual(
    [],
  );
});

test('a sample is a share or a count, and nothing else', () => {
  expect(['5%', '0,5 %', '200'].map(parseSample)).toEqual([
    { share: 0.05 },
    { share: 0.005 },
    { count: 200 },
  ]);
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'0159%.,- e') }), (text) => {
      let sample;
      try {
        sample = parseSample(text);
      } catch (error) {
        return error.kind === 'bad_sample';
      }
      return 'share' in sample
        ? sample.share > 0 && sample.share <= 1
        : Number.isInteger(sample.count) && sample.count > 0;
    }),
    { seed: 13 },
  );
});

test.each(['md5', 'opaque'])('a good copy is no duplicate of a damaged one (%s sums)', async (hash) => {
  const { mucua, bbx } = await curator({ hash });
  const add = (title, bytes) => mucua.addMidia(title, { ...WHOLE, files: { 'a.txt': bytes } });
  const [rotten, good] = [add('rotten', 'samx'), add('good', 'same')];
  const content = [{ ...rotten.content[0], hash_sum: good.content[0].hash_sum }];
  mucua.db.put('acervo', { ...rotten, content });
  mucua.faults.set({
    match: new RegExp(`download/${rotten.smid}`),
    do: () => new Response('samx'),
    times: 9,
  });
  expect((await bbx('audit --files --only duplicate')).rows).toEqual([]);
  mucua.faults.set({
    match: new RegExp(`download/${rotten.smid}`),
    do: () => Response.json({ detail: 'Not Found' }, { status: 404 }),
    times: 9,
  });
  expect((await bbx('audit --files --only duplicate')).rows).toEqual([]);
});

test('a pipe is told of the artigos in it, and a tie between tags keeps the accent', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Roda', { tags: ['danca'] });
  mucua.addArtigo('Relato', { tags: ['dança'] });
  const bbx = newUser({ mucua, as: 'ana' });
  expect((await bbx('audit --only empty')).stderr).toContain('1 of these is an article');
  expect((await bbx('audit --only empty --blog')).stderr).not.toContain('of these');
  expect((await bbx('audit --only similar_tags --json')).json.findings[0].mend.command).toMatch(
    /--to '?dança/,
  );
});
