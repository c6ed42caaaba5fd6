import { join } from 'node:path';
import { encode } from 'jpeg-js';
import { describe, expect, test } from 'vitest';
import { keysToFile, keysToSeek } from '../../src/domain/picture.js';
import { pictureIn } from '../../src/files/metadata/jpeg.js';
import { packSentFiles } from '../../src/store/journal-sent.js';
import { emptyState } from '../../src/store/journal-state.js';
import { advised } from '../support/advice.js';
import { itemsOn } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { scratchFolder, startMucua } from '../support/mucua.js';
import { photo } from '../support/secrets.js';
import { big, bytes } from '../support/tagged-files.js';

async function ana(files) {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana', files });
  const titles = (isPublic) =>
    itemsOn(mucua)
      .flatMap(({ is_public, title }) => (is_public === isPublic ? title : []))
      .sort();
  /** Uploads a new folder. Gives each file's reasons for privacy, or else its result. */
  async function late(more, flags = '') {
    const { results } = (await bbx(`upload ${scratchFolder(more)} --json ${flags}`)).json;
    return Object.fromEntries(
      results.map(({ path, result, why_private }) => [path.split('/').at(-1), why_private.join() || result]),
    );
  }
  return { mucua, bbx, late, shown: () => titles(true), hidden: () => titles(false) };
}

describe('a photo with other tags', () => {
  test('is private if this computer sent it to an item that is private now, and is no duplicate', async () => {
    const { bbx, late, shown, hidden } = await ana({ 'd/a.jpg': photo(1), 'd/b.jpg': photo(2) });
    const [[, , smid]] = (await bbx('upload d')).rows;
    await bbx(`midia edit ${smid} --private`);
    const rated = { 'x.jpg': photo(1, { tag: 'boa' }), 'y.jpg': photo(2, { tag: 'boa' }) };
    expect(await late(rated)).toEqual({ 'x.jpg': 'copy', 'y.jpg': 'uploaded' });
    expect([shown(), hidden()]).toEqual([
      ['b', 'y'],
      ['a', 'x'],
    ]);
  });

  test('is withdrawn with the one that names the person', async () => {
    const files = { 'd/Zefa.jpg': photo(1), 'd/a.jpg': photo(1, { tag: 'boa' }), 'd/b.jpg': photo(2) };
    const { bbx, shown } = await ana(files);
    await bbx('upload d');
    await bbx('withdraw zefa --yes');
    expect(shown()).toEqual(['b']);
  });

  test.each([
    ['a tag', 'z.jpg', 'privado'],
    ['a folder', 'privado/z.jpg', 'boa'],
  ])('is hidden by %s on its copy, in one upload or in a later one', async (_, path, tag) => {
    const { late, shown } = await ana({});
    await late({ 'a.jpg': photo(1), 'b.jpg': photo(2), 'c.jpg': photo(3), [path]: photo(1, { tag }) });
    expect(shown()).toEqual(['b', 'c']);
    await late({ [path]: photo(2, { tag }) });
    await late({ 'w.jpg': photo(3, { tag: 'boa' }) }, '--private');
    expect(shown()).toEqual(['c']);
  });

  test('is skipped if its cleaned copy is in an item that is private now', async () => {
    const { bbx, late, hidden } = await ana({ 'a.jpg': photo(1, { person: 'Zefa' }) });
    const [[, , smid]] = (await bbx('upload a.jpg')).rows;
    await bbx(`midia edit ${smid} --private`);
    expect(await late({ 'x.jpg': photo(1, { person: 'Dona Zefa' }) })).toEqual({ 'x.jpg': 'skipped' });
    expect(hidden()).toEqual(['a']);
  });

  test('has the same identity, and one with the same borders has another', () => {
    const [width, height] = [1024, 768];
    const framed = (seed) => {
      const data = Buffer.alloc(width * height * 4);
      for (let at = 0; at < data.length; at++) {
        const row = Math.floor(at / 4 / width);
        if (row > 64 && row < 700) data[at] = ((at * at) % 251) + (row > 400 && row < 420 ? seed * at : 0);
      }
      return encode({ data, width, height }, 70).data;
    };
    const [one, other] = [framed(0), framed(3)];
    expect(one.subarray(0, 30_000)).toEqual(other.subarray(0, 30_000));
    const segment = (marker, body) => bytes(big(2, marker, body.length + 2), body);
    const tagged = (...segments) => bytes('\xff\xd8', ...segments, one.subarray(2));
    const files = {
      one,
      other,
      longTags: tagged(...Array(3).fill(segment(0xffe1, Buffer.alloc(60_000)))),
      withVideo: bytes(one, 'ftypmp42', Buffer.alloc(5000, 1)),
      withPreview: bytes(tagged(segment(0xffe2, 'MPF\0....')), photo(1)),
      text: 'no picture',
    };
    const folder = scratchFolder(files);
    const isSame = (first, second) =>
      keysToSeek(pictureIn(join(folder, first))).some((key) =>
        keysToFile(pictureIn(join(folder, second))).includes(key),
      );
    const same = ['one', 'longTags', 'withVideo', 'withPreview'];
    expect(Object.keys(files).filter((name) => isSame('one', name))).toEqual(same);
    expect(Object.keys(files).filter((name) => isSame(name, 'one'))).toEqual(same);
  });
});

describe('after a withdrawal by words', () => {
  const hers = { 'd/a.jpg': photo(1, { person: 'Zéfa Lima' }), 'd/b.jpg': photo(2) };

  test('a new file that holds them is private, until somebody publishes it or undoes the withdrawal', async () => {
    const { bbx, late, shown } = await ana(hers);
    await bbx('upload d');
    const { history } = (await bbx('withdraw zefa lima --yes --json')).json;
    const held = {
      'ZefaLima2.dat': 'name',
      'Lima, Zéfa/folder.dat': 'folder',
      'face.jpg': photo(3, { person: 'Zefa Lima' }),
      'tag.jpg': photo(4, { tag: 'ZEFA LIMA' }),
      'text.txt': 'Falou Zefa Lima.',
      'tia Zefa na feira.dat': 'half',
    };
    const twins = { 'twin.dat': 'twin', 'z/zefa-lima.dat': 'twin' };
    expect(
      await late({ ...held, ...twins, 'Josefa Lima.dat': 'other', 'Zefa Souza.dat': 'namesake' }),
    ).toEqual({
      ...Object.fromEntries(Object.keys(held).map((path) => [path.split('/').at(-1), 'withdrawn_words'])),
      'twin.dat': 'copy',
      'zefa-lima.dat': 'skipped',
      'Josefa Lima.dat': 'uploaded',
      'Zefa Souza.dat': 'uploaded',
    });
    expect(await late({ 'field.dat': 'field' }, '--author Zefa-Lima')).toEqual({
      'field.dat': 'withdrawn_words',
    });
    const [[ref]] = (await bbx('search ZefaLima2')).rows;
    await bbx(`midia edit ${ref} --public`);
    await late({ 'ZefaLima2.dat': 'name' });
    expect(shown()).toEqual(['Josefa Lima', 'Zefa Souza', 'ZefaLima2', 'b']);

    await bbx('withdraw ninguém --dry-run');
    await bbx('withdraw rosa');
    expect((await bbx(`undo ${history} --yes`)).code).toBe(0);
    expect(await late({ 'Zefa Lima.dat': '1', 'ninguém.dat': '2', 'Rosa.dat': '3' })).toEqual({
      'Zefa Lima.dat': 'uploaded',
      'ninguém.dat': 'uploaded',
      'Rosa.dat': 'withdrawn_words',
    });
  });

  test('and an erasure, her files are not sent again, and her name and her pictures go private', async () => {
    const { bbx, late, shown, hidden } = await ana(hers);
    await bbx('upload d');
    const { withdrawal } = (await bbx('withdraw zefa lima --yes --json')).json;
    expect((await bbx(`withdraw ${withdrawal} --delete --no-keep --yes`)).code).toBe(0);
    const verified = await bbx('imports verify');
    expect([verified.code, verified.stderr]).toEqual([
      0,
      expect.stringContaining('1 file that was withdrawn'),
    ]);
    const again = await bbx('upload d');
    expect([again.code, again.stdout]).toEqual([3, expect.stringContaining('withdrew it, and erased it')]);
    expect(again.stderr).not.toMatch(/fix/i);
    expect((await bbx('upload d --no-resend')).code).toBe(0);
    expect(hidden()).toEqual([]);

    expect(await late({ 'x.jpg': photo(1, { tag: 'boa' }), 'Zefa Lima.dat': 'new' })).toEqual({
      'x.jpg': 'withdrawn',
      'Zefa Lima.dat': 'withdrawn_words',
    });
    await bbx('upload d --resend');
    expect([shown(), hidden()]).toEqual([['b'], ['Zefa Lima', 'a', 'x']]);
  });
});

test('an import that watches for a late write still knows its other files', () => {
  const item = (smid) => ({
    label: { smid },
    signature: smid,
    files: [{ path: smid, size: 1, digests: { md5: smid }, hash_sum: smid }],
  });
  const state = {
    ...emptyState(),
    items: new Map(['a', 'b', 'c'].map((smid) => [smid, item(smid)])),
    abandoned: [
      { is: 'send', smid: 'a' },
      { is: 'create', signature: 'b' },
    ],
  };
  expect(packSentFiles(state).map((packed) => JSON.parse(packed)[2].smid)).toEqual(['c']);
});

describe('what is hidden or in the trash', () => {
  test.each(['d/.a.jpg', 'd/.old/a.jpg', 'd/.old', 'd/$RECYCLE.BIN', 'd/.Trash-1000/files/a.jpg'])(
    'goes private when %s is named',
    async (path) => {
      const { bbx, shown, hidden } = await ana({
        [path.endsWith('.jpg') ? path : `${path}/a.jpg`]: 'secret',
        'd/b.jpg': 'open',
      });
      expect((await bbx(['upload', path, './d/../d/b.jpg'])).stderr).toContain('hidden or in the trash');
      expect([shown(), hidden().length]).toEqual([['b'], 1]);
    },
  );

  test('keeps verify from saying yes, until its advice is followed, which sends no keys', async () => {
    const { bbx, shown, hidden } = await ana({
      'd/a.jpg': 'a',
      'd/.b.jpg': 'b',
      'd/.old/c.jpg': 'c',
      'd/.old/.older/e.jpg': 'e',
      'd/$RECYCLE.BIN/S-1/$RAB12CD.jpg': 'r',
      'd/$RECYCLE.BIN/S-1/$IAB12CD.jpg': 'its index',
      'd/.Trash-1000/files/t.jpg': 't',
      'd/.Trash-1000/info/t.jpg.trashinfo': 'its index',
      ...Object.fromEntries(
        ['.git/x', '.ssh/id', '.old/.gnupg/key', '.cache/x.jpg', '.thumbnails/x.png', '.netrc'].map(
          (path) => [`d/${path}`, path],
        ),
      ),
    });
    await bbx('upload d');
    const no = await bbx('imports verify');
    expect([no.code, no.stderr]).toEqual([1, expect.stringContaining('5 files were not sent')]);
    expect((await bbx(advised(no, 'upload'))).code).toBe(0);
    expect([shown(), hidden()]).toEqual([['a'], ['$RAB12CD', '.b', 'c', 'e', 't']]);
    const yes = await bbx('imports verify');
    expect([yes.code, yes.stderr]).toEqual([0, expect.stringMatching(/You may erase.*keys.*d\/\.ssh/)]);
  });
});

test('the plan and its question fit 80x24, however many the reasons', async () => {
  const long = 'uma pasta de nome bem comprido/e outra dentro dela';
  const files = {};
  for (const n of [1, 2, 3]) {
    Object.assign(files, {
      [`d/${long}/privado/${n}.txt`]: `folder ${n}`,
      [`d/${long}/confidencial ${n}.dat`]: `name ${n}`,
      [`d/${long}/tag ${n}.jpg`]: photo(n, { tag: 'privado' }),
      [`d/${long}/copy ${n}.jpg`]: photo(n),
      [`d/${long}/gps ${n}.jpg`]: photo(10 + n, { gps: true }),
      [`d/${long}/face ${n}.jpg`]: photo(20 + n, { person: 'Zefa' }),
      [`d/${long}/note ${n}.md`]: `---\nprivate: true\n---\n${n}`,
      [`d/${long}/track ${n}.gpx`]: `<gpx><trkpt lat="-${n}" lon="-47"/></gpx>`,
    });
  }
  const { bbx } = await ana(files);
  const { stderr } = await bbx('upload d', { terminal: true, answers: ['n'] });
  const [plan] = /Destination[^]*make 6 of 24 items public\?/.exec(stderr);
  expect(plan.split('\n').flatMap((line) => line.match(/.{1,80}/g)).length).toBeLessThanOrEqual(24);
  expect(plan).toContain('a tag says so');
});
