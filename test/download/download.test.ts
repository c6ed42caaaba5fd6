import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readSheet } from '../../src/files/sheet/read.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const SONG = randomBytes(300_000);
const DOWNLOAD = /GET .*acervo\/download/;

async function setUp(behaviour = {}, files = {}) {
  const mucua = await startMucua(behaviour);
  const bbx = newUser({ mucua, files });
  const out = join(bbx.cwd, 'out');
  return {
    mucua,
    bbx,
    out,
    names: () => readdirSync(out).sort(),
    read: (name) => readFileSync(join(out, name)),
    rows: async (name = 'index.csv') => (await readSheet(join(out, name), { locale: 'en-US' })).rows,
  };
}

describe('download', () => {
  it.each([{}, { media: 'root' }, { hash: 'opaque' }, { hash: 'annex' }])(
    'brings a search back byte for byte, and fetches nothing the second time (%o)',
    async (behaviour) => {
      const { mucua, bbx, names, read } = await setUp(behaviour);
      mucua.addMidia('Jongo', { files: { 'canção.mp3': SONG, 'letra.txt': 'ê' } });
      mucua.addMidia('Outra', { files: { 'outra.jpg': 'x' } });

      const first = await bbx('download --search jongo -o out --json');
      expect(first.code).toBe(0);
      expect(first.json.results[0]).toMatchObject({
        path: 'out/canção.mp3',
        verified: behaviour.hash !== 'opaque',
      });
      expect(names()).toEqual(['canção.mp3', 'index.csv', 'letra.txt']);
      expect(read('canção.mp3').equals(SONG)).toBe(true);

      const fetches = mucua.lines(DOWNLOAD).length;
      const second = await bbx('download --search jongo -o out');
      expect(second.rows.map(([result]) => result)).toEqual(['skipped', 'skipped']);
      expect(mucua.lines(DOWNLOAD)).toHaveLength(fetches);
    },
  );

  it.each(['md5', 'opaque'])('makes no second copy from another computer (%s)', async (hash) => {
    const { mucua, bbx, out, names } = await setUp({ hash });
    mucua.addMidia('A', { files: { 'a.jpg': 'one' } });
    mucua.addMidia('B', { files: { 'a.jpg': 'two' } });
    await bbx('download --all -o out');
    const before = names();
    const again = await newUser({ mucua })(['download', '--all', '--order', 'asc', '-o', out]);
    expect(again.rows.map(([result]) => result)).toEqual(['skipped', 'skipped']);
    expect(names()).toEqual(before);
  });

  it('keeps everything of the user’s, their index.csv and their links too', async () => {
    const mine = { 'out/FOTO.jpg': 'mine', 'out/index.csv': 'my,own\n1,2\n' };
    const { mucua, bbx, out, read, rows } = await setUp({}, mine);
    symlinkSync(join(bbx.cwd, 'elsewhere'), join(out, 'link.jpg'));
    mkdirSync(join(out, 'folder.jpg'));
    const files = {
      'foto.jpg': '1',
      'link.jpg': '2',
      'folder.jpg': '3',
      'index.csv': '4',
      'index-2.csv': '5',
    };
    mucua.addMidia('Fotos', { files });

    expect((await bbx('download --all -o out')).code).toBe(0);
    expect([read('FOTO.jpg'), read('index.csv')].map(String)).toEqual(Object.values(mine));
    expect(readdirSync(bbx.cwd)).toEqual(['out']);
    expect((await rows('index-2.csv')).map(({ file }) => String(read(file)))).toEqual(Object.values(files));
  });

  it('leaves a file that was edited since, and saves the original beside it', async () => {
    const { mucua, bbx, out, read } = await setUp();
    mucua.addMidia('A', { files: { 'a.txt': 'original' } });
    await bbx('download --all -o out');
    writeFileSync(join(out, 'a.txt'), 'my notes');
    const [[, path]] = (await bbx('download --all -o out')).rows;
    expect([read('a.txt'), readFileSync(join(bbx.cwd, path))].map(String)).toEqual(['my notes', 'original']);
  });

  it('names a nameless file after its title, inside the folder', async () => {
    const { mucua, bbx, names } = await setUp();
    const file = mucua.state.keepBytes('x.png', Buffer.from('png'));
    mucua.addMidia('../a: b/c', { content: [{ hash_sum: file.hash_sum }] });
    mucua.faults.set({
      match: DOWNLOAD,
      do: () => new Response('png', { headers: { 'content-type': 'image/png' } }),
    });
    await bbx('download --all -o out');
    expect(names()).toEqual(['a_ b_c.png', 'index.csv']);
  });

  it('adds to the index, keeping what was typed in it', async () => {
    const { mucua, bbx, out, read, rows } = await setUp();
    const first = mucua.addMidia('=Roda; 1', {
      author: 'Dona Rosa',
      rights: 'CC BY',
      files: { 'a.jpg': 'a' },
    });
    const second = mucua.addMidia('Tambor', { is_public: true, files: { 'b.jpg': 'b' } });
    await bbx(`download ${first.ref} -o out`);
    writeFileSync(join(out, 'index.csv'), String(read('index.csv')).replace('CC BY', 'CC BY-SA'));
    await bbx(`download ${second.smid} ${first.ref} -o out --locale pt`);
    expect(await rows()).toMatchObject([
      { file: 'a.jpg', fields: { title: '=Roda; 1', author: 'Dona Rosa', rights: 'CC BY-SA' }, problems: [] },
      { file: 'b.jpg', fields: { title: 'Tambor' }, problems: [] },
    ]);
  });

  it('lets the index follow edits on the mucua, but not over what was typed in it', async () => {
    const { mucua, bbx, out, read, rows } = await setUp();
    const { ref } = mucua.addMidia('Roda', { author: 'Rosa', rights: 'CC BY', files: { 'a.jpg': 'a' } });
    await bbx(`download ${ref} -o out`);
    const [header, row] = String(read('index.csv')).replace('CC BY', 'ask Rosa').split('\r\n');
    writeFileSync(join(out, 'index.csv'), `${header},notes\r\n${row},"for class, 5th"\r\n`);

    const editor = newUser({ mucua, as: 'ana' });
    expect((await editor(['midia', 'edit', ref, '--title', '=Roda; nova', '--rights', 'CC0'])).code).toBe(0);
    await bbx(`download ${ref} -o out`);
    expect(await rows()).toMatchObject([
      { file: 'a.jpg', fields: { title: '=Roda; nova', author: 'Rosa', rights: 'ask Rosa' } },
    ]);
    expect(String(read('index.csv'))).toMatch(/,notes\r\na\.jpg,"?'=Roda.*,"for class, 5th"\r\n$/);
  });

  it.each([
    [
      'Excel has respelled the cell',
      ({ out, read }) =>
        writeFileSync(join(out, 'index.csv'), String(read('index.csv')).replace(',true,', ',TRUE,')),
    ],
    ['another computer wrote the index', ({ bbx }) => rmSync(join(bbx.home, 'cache'), { recursive: true })],
  ])('says in the index that an item has become private, even if %s', async (_, change) => {
    const world = await setUp();
    const { ref } = world.mucua.addMidia('Reza', { files: { 'a.jpg': 'a' } });
    const { env } = newUser({ mucua: world.mucua, as: 'ana' });
    const bbx = (args) => world.bbx(args, { env: { ...env, BBX_HOME: world.bbx.home } });
    await bbx(`download ${ref} -o out`);
    change(world);
    await bbx(`midia edit ${ref} --private`);
    await bbx(`download ${ref} -o out`);
    expect(await world.rows()).toMatchObject([{ fields: { is_public: false } }]);
  });

  it('never gives a name that the index credits to one item to another', async () => {
    const { mucua, bbx, out, rows } = await setUp();
    const [first, second] = ['A', 'B'].map((title) => mucua.addMidia(title, { files: { 'a.jpg': title } }));
    await bbx(`download ${first.ref} -o out`);
    rmSync(join(out, 'a.jpg'));
    await bbx(`download ${second.ref} -o out`);
    expect((await rows()).map(({ file }) => file)).toEqual(['a.jpg', `a-${second.smid.slice(0, 7)}.jpg`]);
  });

  it.each([true, false])('resumes in a later run (Range honoured: %s)', async (honoursRange) => {
    const { mucua, bbx, names, read } = await setUp({ honoursRange });
    mucua.addMidia('Jongo', { files: { 'a.mp3': SONG } });
    mucua.faults.set({ match: DOWNLOAD, do: 'cut', bytes: 100_000 }, { match: DOWNLOAD, do: 503, times: 99 });
    expect((await bbx('download --all -o out --wait 0')).code).toBe(6);
    const [part, ...others] = names();
    expect([part, others]).toEqual([expect.stringMatching(/^\..*\.part$/), []]);
    const held = read(part).length;
    expect(held).toBeGreaterThan(0);

    mucua.faults.set();
    expect((await bbx('download --all -o out')).code).toBe(0);
    expect(mucua.requests.findLast(({ line }) => DOWNLOAD.test(line)).headers.range).toBe(`bytes=${held}-`);
    expect(names()).toEqual(['a.mp3', 'index.csv']);
    expect(read('a.mp3').equals(SONG)).toBe(true);
  });

  it('waits out cuts and a portal', async () => {
    const { mucua, bbx, read } = await setUp({ hash: 'opaque', media: 'api' });
    mucua.addMidia('Jongo', { files: { 'a.mp3': SONG } });
    mucua.faults.set(
      { match: DOWNLOAD, do: 'cut', bytes: 70_000, times: 2 },
      { match: DOWNLOAD, do: 'portal', times: 2 },
    );
    expect((await bbx('download --all -o out')).code).toBe(0);
    expect(read('a.mp3').equals(SONG)).toBe(true);
  });

  it.each(['asc', 'desc'])('never gives its name to a damaged file (%s)', async (order) => {
    const { mucua, bbx, names } = await setUp();
    mucua.addMidia('Good', { files: { 'good.jpg': 'good' } });
    const bad = mucua.addMidia('Bad', { files: { 'bad.jpg': 'whole' } });
    writeFileSync(mucua.state.blobOf(bad.content[0]).path, 'wh0le');
    const { code, json } = await bbx(`download --all --order ${order} -o out --json`);
    expect(code).toBe(3);
    expect(json.results.find(({ title }) => title === 'Bad').kind).toBe('download_damaged');
    expect(names()).toEqual([expect.stringMatching(/\.damaged$/), 'good.jpg', 'index.csv']);
  });

  it('lets a missing item, one with no local copy and a failing one fail alone', async () => {
    const { mucua, bbx, names } = await setUp();
    const far = mucua.addMidia('Far', { is_local: false, files: { 'far.jpg': 'f' } });
    const broken = mucua.addMidia('Broken', { files: { 'broken.jpg': 'b' } });
    const artigo = mucua.addArtigo('Festa', { files: { 'festa.md': '# Festa' } });
    mucua.faults.set({ match: DOWNLOAD, do: 500, times: Infinity });
    const { code, stderr } = await bbx(`download nothing ${far.ref} ${broken.ref} ${artigo.ref} -o out`);
    expect(code).toBe(3);
    expect(stderr).toContain(`bbx pedidos add ${far.ref}`);
    expect(stderr).toContain('1 file saved, 3 failed.');
    expect(names()).toEqual(['festa.md', 'index.csv']);
  });

  it.each([
    ['download -o out', 'nothing_to_download'],
    ['download --all', 'flag_missing'],
    ['download a/b -o out', 'bad_reference'],
    ['download --all -o taken', 'bad_download_folder'],
  ])('refuses “%s”', async (line, kind) => {
    const { mucua, bbx } = await setUp({}, { taken: 'a file' });
    mucua.addMidia('A', { files: { 'a.jpg': 'a' } });
    const { code, error } = await bbx(`${line} --json`);
    expect([code, error.kind, readdirSync(bbx.cwd)]).toEqual([2, kind, ['taken']]);
  });
});
