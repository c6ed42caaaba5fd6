import fc from 'fast-check';
import { encode } from 'jpeg-js';
import { expect, test } from 'vitest';
import { Lookalikes } from '../../src/domain/likeness.js';
import { likenessOf } from '../../src/files/picture/likeness.js';
import { itemsOn } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { scratchFolder, startMucua } from '../support/mucua.js';
import { big, bytes } from '../support/tagged-files.js';

/** The same scene for one seed, at any size. `at` gives the place in the scene of a place in the picture. */
function scene(seed, width, { height = (width * 2) / 3, quality = 80, at = (x, y) => [x, y] } = {}) {
  const data = Buffer.alloc(width * height * 4);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [x, y] = at((pixel % width) / width, Math.floor(pixel / width) / height);
    const grey = 128 + 60 * Math.sin(x * (3 + seed) + seed) + 60 * Math.cos(y * (9 - seed) + x * seed);
    data.fill(y < 0 || y > 1 ? 0 : grey, pixel * 4, pixel * 4 + 3);
  }
  return encode({ data, width, height }, quality).data;
}
const messaged = (seed) => scene(seed, 90, { quality: 50 });

async function ana(files) {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana', files });
  const shown = () =>
    itemsOn(mucua)
      .flatMap(({ is_public, title }) => (is_public ? title : []))
      .sort();
  const upload = async (more) => (await bbx(`upload ${scratchFolder(more)} --json`)).json.results;
  return { mucua, bbx, shown, upload };
}

test('a resized copy of a private picture is private, in the same upload and until that picture is published', async () => {
  const { bbx, shown, upload } = await ana();
  const results = await upload({
    'privado/a.jpg': scene(1, 300),
    'b.jpg': messaged(1),
    'c.jpg': messaged(2),
  });
  expect(results.map(({ why_private }) => why_private.join()).sort()).toEqual(['', 'folder', 'lookalike']);
  await upload({ 'd.jpg': scene(1, 120), 'e.jpg': scene(2, 120) });
  expect(shown()).toEqual(['c', 'e']);

  await bbx('midia edit - --public --yes', { stdin: (await bbx('search --visibility private')).stdout });
  await upload({ 'f.jpg': scene(1, 150) });
  expect(shown()).toEqual([...'abcdef']);
});

test('a picture in a phone’s chats hides no original', async () => {
  const { shown, upload } = await ana();
  const files = { 'WhatsApp/Media/a.jpg': messaged(1), 'b.jpg': scene(1, 300) };
  await upload(files);
  await upload({ ...files, 'c.jpg': scene(1, 120) });
  expect(shown()).toEqual(['b', 'c']);
});

test('a withdrawal hides the copies of a picture that others sent, erases none, and holds after the erasure', async () => {
  const { mucua, bbx, shown, upload } = await ana();
  mucua.addMidia('Zefa', { files: { 'a.jpg': scene(1, 300) } });
  await upload({ 'b.jpg': messaged(1), 'c.jpg': messaged(2) });
  const { json } = await bbx('withdraw Zefa --yes --json');
  expect(json.results.map(({ why }) => why)).toEqual(['title', 'lookalike']);
  await bbx(`withdraw ${json.withdrawal} --delete --no-keep --yes`);
  await upload({ 'd.jpg': scene(1, 120) });
  expect([itemsOn(mucua).length, shown()]).toEqual([3, ['c']]);
});

test('a withdrawn name, or a copy of a withdrawn picture, joins no public item', async () => {
  const { mucua, bbx } = await ana({
    'a.jpg': messaged(1),
    'b.jpg': messaged(2),
    'tia Zefa.jpg': messaged(3),
    'ata.txt': 'Falou Zefa Lima.',
  });
  mucua.addMidia('Zefa Lima', { files: { 'a.jpg': scene(1, 300) } });
  const { smid } = mucua.addMidia('Festa', { files: { 'festa.txt': 'festa' } });
  await bbx('withdraw Zefa Lima --yes');
  const { code, stderr } = await bbx(['midia', 'attach', smid, 'a.jpg', 'b.jpg', 'tia Zefa.jpg', 'ata.txt']);
  expect(code).toBe(3);
  expect(stderr).toMatch(/looks like a copy/);
  expect(stderr).toMatch(/words that were withdrawn/);
  const { content } = itemsOn(mucua).find((item) => item.smid === smid);
  expect(content.map(({ path }) => path.split('/').at(-1))).toEqual(['festa.txt', 'b.jpg']);
});

test('a camera’s preview stands for a large photo, without its black bars and turned upright', async () => {
  const preview = scene(3, 160, { height: 120, at: (x, y) => [x, (y - 1 / 18) * (9 / 8)] });
  const tag = (id, type, value) => bytes(big(2, id, type), big(4, 1, value));
  const first = bytes(big(2, 1), tag(0x112, 3, 6 << 16), big(4, 26));
  const second = bytes(big(2, 2), tag(0x201, 4, 56), tag(0x202, 4, preview.length), big(4, 0));
  const exif = bytes('Exif\0\0MM\0*', big(4, 8), first, second, preview);
  // Only the header of 24 megapixels: nothing more may be read.
  const frame = bytes(big(2, 0xffc0, 11), '\x08', big(2, 4000, 6000), '\x01\x01\x11\0');
  const folder = scratchFolder({
    camera: bytes('\xff\xd8', big(2, 0xffe1, exif.length + 2), exif, frame, '\xff\xda\0\x02\xff\xd9'),
    upright: scene(3, 60, { height: 90, at: (x, y) => [y, 1 - x] }),
    lying: scene(3, 90),
  });
  const hidden = new Lookalikes();
  hidden.add(await likenessOf(`${folder}/camera`), 'camera');
  expect(hidden.find(await likenessOf(`${folder}/upright`))).toBe('camera');
  expect(hidden.find(await likenessOf(`${folder}/lying`))).toBeUndefined();
});

test('a blank or a broken picture resembles nothing', async () => {
  const whole = scene(1, 30);
  const hidden = new Lookalikes();
  hidden.add(await likenessOf(`${scratchFolder({ a: scene(1, 30, { at: () => [0, 0] }) })}/a`), true);
  expect(hidden.isEmpty).toBe(true);
  await fc.assert(
    fc.asyncProperty(fc.nat(200), async (end) => {
      expect(await likenessOf(`${scratchFolder({ a: whole.subarray(0, end) })}/a`)).toBeUndefined();
    }),
    { seed: 5, numRuns: 30 },
  );
});
