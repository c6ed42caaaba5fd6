import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CREATE, itemsOn, WRITE } from '../support/archive.js';
import { advised } from '../support/advice.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { lacks, WITH_PROGRAMS } from '../support/programs.js';
import { holdsSecret, photo, publicFiles, SECRET } from '../support/secrets.js';

async function ana(files = {}, env = {}) {
  const mucua = await startMucua();
  const stored = ({ smid }) => itemsOn(mucua).find((item) => item.smid === smid);
  return { mucua, stored, bbx: newUser({ mucua, as: 'ana', files, env }) };
}

const whyOf = ({ json }) =>
  Object.fromEntries(json.results.map(({ path, why_private }) => [path, why_private.join()]));
const modeOf = (...path) => statSync(join(...path)).mode & 0o777;

test('the plan says why each file is private', async () => {
  const { mucua, bbx } = await ana({
    'acervo.csv': 'arquivo,publico\nfotos/b.jpg,não\n',
    'fotos/a.jpg': 'a',
    'fotos/b.jpg': 'bb',
    'fotos/c - não publicar.jpg': 'ccc',
    'fotos/d.jpg': photo(1, { tag: 'Acesso|privado' }),
    'fotos/mapa.kml': '<kml><coordinates>-47,-22</coordinates></kml>',
    'fotos/precos.csv': 'item,preço\nfarinha,3\n',
    'fotos/x/lista.csv': 'file,title\ne.jpg,"aberta\nf.jpg,F\n',
    'fotos/x/e.jpg': 'eeeee',
    'privado/2019/g.jpg': 'gggggg',
  });
  expect(whyOf(await bbx('upload fotos privado/2019 --dry-run --json'))).toEqual({
    'fotos/a.jpg': '',
    'fotos/b.jpg': 'sheet',
    'fotos/c - não publicar.jpg': 'name',
    'fotos/d.jpg': 'tag',
    'fotos/mapa.kml': 'position',
    'fotos/precos.csv': '',
    'fotos/x/e.jpg': 'unreadable',
    'fotos/x/lista.csv': 'unreadable,describes',
    'privado/2019/g.jpg': 'folder',
  });
  const why = async (flags) =>
    whyOf(await bbx(`upload fotos/a.jpg --dry-run --json ${flags}`))['fotos/a.jpg'];
  expect({
    tag: await why('--tags privado'),
    draft: await why('--status draft'),
    publicDraft: await why('--status draft --public'),
  }).toEqual({ tag: 'tag', draft: 'draft', publicDraft: '' });
  mucua.db.put('galaxias', { ...mucua.db.all('galaxias')[0], is_public: false });
  expect(await why('')).toBe('galaxia');
});

test('the rest of a private import that was cut stays private, and a backup is not uploaded', async () => {
  const { mucua, bbx } = await ana({ 'd/a.jpg': 'a', 'd/b.jpg': 'bb', 'd/c.jpg': 'ccc' });
  for (const flags of ['--private', '']) {
    mucua.faults.set({ match: CREATE, skip: 1, do: 413, times: Infinity });
    expect((await bbx(`upload d ${flags}`)).code).toBe(3);
  }
  mucua.faults.set();
  await bbx('upload d');
  expect(itemsOn(mucua).map(({ is_public }) => is_public)).toEqual([false, false, false]);

  await bbx('backup create copia');
  for (const path of ['copia', 'copia/data', '.'])
    expect(await bbx(`upload ${path}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('backup restore'),
    });
});

test('bytes that are private in one item go public in no other', async () => {
  const { mucua, bbx } = await ana({
    'n/festa.md': '---\ntitle: Festa\n---\n![](a.jpg)\n',
    'n/a.jpg': 'aa',
    'b.jpg': 'b',
  });
  const open = mucua.addMidia('Aberta', { files: { 'c.jpg': 'ccc' } });
  const post = mucua.addArtigo('Post', { files: { 'p.md': 'texto', 'c.jpg': 'ccc' } });
  mucua.addMidia('Fechada', { is_public: false, files: { 'x.jpg': 'aa' } });
  mucua.addArtigo('Fechado', { is_public: false, files: { 'f.md': 'f', 'y.jpg': 'b' } });
  expect(whyOf(await bbx('upload n b.jpg --json'))).toEqual({
    'n/festa.md': 'copy',
    'n/a.jpg': 'copy',
    'b.jpg': 'copy',
  });
  expect(await bbx(`midia attach ${open.ref} b.jpg`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('the same file is private elsewhere'),
  });

  expect(await bbx(`midia edit ${open.ref} --private`)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(`bbx artigo edit ${post.ref} --private`),
  });
  expect((await bbx('audit --only exposed')).rows.map(([ref]) => ref)).toEqual([post.ref]);
  expect((await bbx(`artigo edit ${post.ref} --private`)).code).toBe(0);
  expect(publicFiles(mucua)).toEqual([]);
});

test('hiding sees a file that has joined an old item of a long listing', async () => {
  const { mucua, bbx } = await ana({});
  const [old] = Array.from({ length: 320 }, (_, index) => mucua.addMidia(`M${index}`));
  const secret = mucua.addMidia('Reza', { files: { 'reza.jpg': 'reza' } });
  await bbx('catalog update');
  mucua.db.put('acervo', { ...mucua.db.get('acervo', old.smid), content: secret.content });
  expect(await bbx(`midia edit ${secret.ref} --private`)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(`bbx midia edit ${old.ref} --private`),
  });
});

test('an artigo’s comments stay out of its public text, and are not lost', async () => {
  const text = (body) => `---\ntitle: Reza\nfone: ${SECRET}\n---\n${body} <!-- ${SECRET} -->\n`;
  const { mucua, bbx } = await ana({ 'a.md': text('um'), 'b.md': text('dois') });
  const { ref } = (await bbx('artigo new --file a.md --status draft --json')).json;
  expect(publicFiles(mucua)).toEqual([]);
  expect((await bbx(`artigo edit ${ref} --public --json`)).json.cleaned).toEqual([
    'comments',
    'front_matter',
  ]);
  expect(publicFiles(mucua).map(String)).toEqual(['---\ntitle: Reza\n---\num\n']);
  const { stderr } = await bbx(`artigo edit ${ref} --file b.md`);
  expect(publicFiles(mucua).map(String)).toEqual(['---\ntitle: Reza\n---\ndois\n']);
  expect(readFileSync(/as you wrote it, is in (.*)/.exec(stderr)[1], 'utf8')).toBe(text('dois'));
});

test('the map’s export leaves out private places, and a download keeps private files to its account', async () => {
  const { mucua, bbx } = await ana();
  mucua.addMidia('Praça', { location: '-22.9,-47.0', files: { 'a.jpg': 'a' } });
  mucua.addMidia('Gruta', { location: '-20.1,-44.0', is_public: false, files: { 'b.jpg': 'b' } });
  const places = async (flags) =>
    (await bbx(`map export midias ${flags}`)).json.features.map(({ properties }) => properties);
  expect(await places('')).toMatchObject([{ title: 'Praça' }]);
  expect(await places('--visibility private')).toMatchObject([{ title: 'Gruta', is_public: false }]);
  expect((await bbx('map show midias', { terminal: true })).stdout).toContain('! private (1)');

  await bbx('download --all -o out');
  writeFileSync(join(bbx.cwd, 'usual'), '');
  expect(['a.jpg', 'b.jpg', 'index.csv'].map((name) => modeOf(bbx.cwd, 'out', name))).toEqual([
    modeOf(bbx.cwd, 'usual'),
    0o600,
    0o600,
  ]);
});

test('after a login adds a second profile, an unattended write must name its own', async () => {
  const [first, second] = [await startMucua(), await startMucua()];
  const bbx = newUser({ files: { 'a.jpg': 'a' } });
  for (const [name, { url }] of Object.entries({ first, second }))
    await bbx(`login ${url} --profile ${name} --username ana --password-stdin`, { stdin: 'semente\n' });
  expect(await bbx('upload a.jpg --json')).toMatchObject({ code: 2, error: { kind: 'profile_unchosen' } });
  expect((await bbx('search')).code).toBe(0);
  expect(second.lines(WRITE)).toEqual([]);
  expect((await bbx('upload a.jpg --profile first')).code).toBe(0);
  const { ref } = second.addMidia('Roda');
  expect((await bbx(`midia edit ${ref} --private`, { terminal: true })).stderr).toContain(
    'Writing to second',
  );
  await bbx(advised(await bbx('upload a.jpg'), 'profiles use'));
  expect((await bbx('upload a.jpg')).code).toBe(0);
});

describe.skipIf(lacks('cleaning by every route', 'exiftool'))('a photo with a position', () => {
  const placed = photo(2, { gps: true });

  test('waits for ExifTool alone, then goes as a copy, and what was taken out is kept', async () => {
    const { mucua, bbx } = await ana(
      { 'd/a.jpg': placed, 'd/a.xmp': '<x:xmpmeta/>', 'd/b.jpg': 'b' },
      { PATH: '/nowhere' },
    );
    expect(await bbx('upload d')).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('libimage-exiftool-perl'),
    });
    expect(publicFiles(mucua).map(String)).toEqual(['b']);
    const { code, json } = await bbx('upload d --json', { env: WITH_PROGRAMS });
    expect({ code, ...json.results[0] }).toMatchObject({ code: 0, is_public: true, cleaned: ['position'] });
    expect(publicFiles(mucua).map(holdsSecret)).toEqual([false, false]);
    expect(readFileSync(join(bbx.cwd, 'd/a.jpg'))).toEqual(placed);

    // Without the cache or ExifTool, the journal still knows the copy.
    rmSync(join(bbx.home, 'cache'), { recursive: true });
    expect((await bbx('upload d')).rows.map((row) => row[1])).toEqual(['skipped', 'ignored', 'skipped']);
    rmSync(join(bbx.cwd, 'd'), { recursive: true });
    const [kept] = (await bbx('imports show --json')).json.taken_out;
    expect(kept).toMatchObject({ path: 'd/a.jpg', gps: '-22.500000,-47.000000' });
    expect(kept.sidecars.map((path) => [readFileSync(path, 'utf8'), modeOf(path)])).toEqual([
      ['<x:xmpmeta/>', 0o600],
    ]);
  });

  test('that is skipped as the same once cleaned still has its position kept', async () => {
    const north = Buffer.from(placed);
    north.write('N', north.indexOf('\0\x01\0\x02\0\0\0\x02S', 0, 'latin1') + 8);
    const named = photo(2, { gps: true, person: 'Dona Exemplo' });
    const { mucua, bbx } = await ana({ 'd/a.jpg': placed, 'd/b.jpg': north, 'c.jpg': named }, WITH_PROGRAMS);
    const takenOut = async () => (await bbx('imports show --json')).json.taken_out;
    expect((await bbx('upload d')).rows.map((row) => row[1])).toEqual(['uploaded', 'skipped']);
    expect(await takenOut()).toMatchObject([
      { path: 'd/a.jpg', gps: '-22.500000,-47.000000' },
      { path: 'd/b.jpg', gps: '22.500000,-47.000000' },
    ]);
    expect(
      (await bbx('imports show')).rows.map(([path, result, , , , gps]) => ({ path, result, gps })),
    ).toEqual([
      { path: 'd/a.jpg', result: 'uploaded', gps: '-22.500000,-47.000000' },
      { path: 'd/b.jpg', result: 'skipped', gps: '22.500000,-47.000000' },
    ]);
    // Also in an import that sends nothing.
    expect((await bbx('upload c.jpg')).code).toBe(0);
    expect(await takenOut()).toMatchObject([{ path: 'c.jpg', people: ['Dona Exemplo'] }]);
    expect(itemsOn(mucua)).toHaveLength(1);
  });

  test('keeps its item private until it is cleaned, also through an undo', async () => {
    const { mucua, bbx, stored } = await ana({ 'a.jpg': placed }, WITH_PROGRAMS);
    const [item] = (await bbx('upload a.jpg --private --json')).json.results;
    expect(await bbx(`midia edit ${item.ref} --public`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--public --strip-location'),
    });
    expect((await bbx(`midia edit ${item.ref} --public --strip-location --json`)).json).toMatchObject({
      is_public: true,
      cleaned: ['position'],
    });
    expect(publicFiles(mucua).map(holdsSecret)).toEqual([false]);
    expect((await bbx('upload a.jpg')).rows[0][1]).toBe('skipped');
    await bbx('undo --yes');
    expect({ files: stored(item).content.map(mucua.bytesOf), shown: publicFiles(mucua) }).toEqual({
      files: [placed],
      shown: [],
    });

    await bbx(`midia edit ${item.ref} --public --use-gps`);
    expect(stored(item)).toMatchObject({ is_public: true, location: '-22.500000,-47.000000' });
    await bbx(`midia edit ${item.ref} --private`);
    expect((await bbx('undo --yes')).stderr).toContain('it holds a position');
    expect(publicFiles(mucua)).toEqual([]);
  });

  test('is cleaned for a site and for a profile, and an original in the site’s folder is named', async () => {
    const { mucua, bbx } = await ana({ 'eu.jpg': placed }, WITH_PROGRAMS);
    mucua.addMidia('Rio', { files: { 'rio.jpg': placed } });
    expect((await bbx('download --all --site -o pen')).code).toBe(0);
    expect(holdsSecret(readFileSync(join(bbx.cwd, 'pen/rio.jpg')))).toBe(false);

    mucua.addMidia('Trilha', { files: { 't.gpx': '<gpx><wpt lat="-22.5" lon="-47"/></gpx>' } });
    expect(await bbx('download --all --site -o pen')).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('t.gpx is left out of the site'),
    });
    expect(existsSync(join(bbx.cwd, 'pen/t.gpx'))).toBe(false);
    await bbx('download --all -o old');
    expect(await bbx('download --all --site -o old')).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('rio.jpg was already in the folder'),
    });

    await bbx('mocambolas edit --picture eu.jpg');
    const { content } = mucua.db.all('mocambolas').find(({ username }) => username === 'ana');
    expect(holdsSecret(mucua.bytesOf(content.at(-1)))).toBe(false);
  });
});
