import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { itemsOn } from './archive.js';

export const FILE_READ = /^GET .*\/(acervo\/download|blog\/content)\//;

/** Every file below a folder, by relative path. */
export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => statSync(join(folder, path)).isFile())
    .sort();

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** The absolute path of the one file in the bag whose path ends so. */
export function pathIn(bag, ending) {
  const found = filesIn(bag).filter((path) => path.endsWith(ending));
  expect(found).toHaveLength(1);
  return join(bag, found[0]);
}

/** The text of the items' files, sorted. */
export const textsIn = (bag) =>
  filesIn(join(bag, 'data'))
    .filter((path) => !/(record|mucua)\.json$/.test(path))
    .map((path) => readFileSync(join(bag, 'data', path), 'utf8'))
    .sort();

/** RFC 8493's "complete and valid", checked without bbx's own reader. */
export function expectValidBag(bag) {
  const read = (path) => readFileSync(join(bag, path));
  const listed = (name) =>
    Object.fromEntries(
      [...String(read(name)).matchAll(/^(\w{64}) {2}(.+)\n/gm)].map(([, sum, path]) => [
        decodeURIComponent(path),
        sum,
      ]),
    );
  const digests = (paths) => Object.fromEntries(paths.map((path) => [path, sha256(read(path))]));
  const payload = filesIn(bag).filter((path) => path.startsWith('data/'));
  expect(String(read('bagit.txt'))).toBe('BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n');
  expect(listed('manifest-sha256.txt')).toEqual(digests(payload));
  expect(listed('tagmanifest-sha256.txt')).toEqual(
    digests(['bagit.txt', 'bag-info.txt', 'README.txt', 'manifest-sha256.txt']),
  );
  const bytes = payload.reduce((total, path) => total + read(path).length, 0);
  expect(String(read('bag-info.txt'))).toContain(`Payload-Oxum: ${bytes}.${payload.length}\n`);
}

const FIELDS = 'title description type tags author contributor date rights location status is_public'.split(
  ' ',
);

/** All that a restore promises, in the mucua's order, and without what a mucua sets by itself. */
export const archiveOn = (mucua, { captions = true } = {}) =>
  itemsOn(mucua).map((item) => ({
    ...Object.fromEntries(FIELDS.map((name) => [name, String(item[name] ?? '')])),
    galaxia: mucua.db.get('galaxias', item.galaxia_smid).name,
    files: item.content
      .filter(({ path }) => path !== '_thumb.jpg')
      .map((file) => [file.path, String(mucua.bytesOf(file)), (captions && file.caption) || '']),
  }));
