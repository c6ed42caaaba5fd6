import { expect } from 'vitest';

export const CREATE = /^POST .*\/(acervo\/midia|blog\/artigo)$/;
export const SEND = /^POST .*\/(acervo\/upload|blog\/content)\//;
export const WRITE = /^(POST|PUT|DELETE) (?!\/api\/v2\/token)/;
export const LISTING = /^GET .*\/acervo\/find$/;

export const itemsOn = (mucua) => [...mucua.db.all('acervo'), ...mucua.db.all('blog')];

/** The text of every file on the mucua, sorted. */
export const textsOn = (mucua) =>
  itemsOn(mucua)
    .flatMap(({ content }) => content.map((file) => mucua.bytesOf(file).toString()))
    .sort();

export function expectExactlyOnce(mucua, files) {
  expect(textsOn(mucua)).toEqual([...new Set(Object.values(files))].sort());
  expect(itemsOn(mucua).filter(({ content }) => content.length === 0)).toEqual([]);
}

/** An upload's `--json` results as `{ path: result }`. */
export const resultsOf = ({ json }) =>
  Object.fromEntries(json.results.map(({ path, result }) => [path, result]));

/** A JPEG whose EXIF holds only a position: 22°30′S, 47°15′W. */
export function photoWithGps() {
  const tiff = Buffer.alloc(128);
  const tag = (at, id, type, count, value) => {
    [id, type].forEach((number, index) => tiff.writeUInt16LE(number, at + index * 2));
    [count, value].forEach((number, index) => tiff.writeUInt32LE(number, at + 4 + index * 4));
  };
  tiff.write('II*\0\x08\0\0\0\x01\0', 'latin1');
  tag(10, 0x8825, 4, 1, 26);
  tiff.writeUInt16LE(4, 26);
  tag(28, 1, 2, 2, 'S'.charCodeAt(0));
  tag(40, 2, 5, 3, 80);
  tag(52, 3, 2, 2, 'W'.charCodeAt(0));
  tag(64, 4, 5, 3, 104);
  [22, 1, 30, 1, 0, 1, 47, 1, 15, 1, 0, 1].forEach((number, index) =>
    tiff.writeUInt32LE(number, 80 + index * 4),
  );
  return Buffer.concat([
    Buffer.from('\xff\xd8\xff\xe1\x00\x88Exif\0\0', 'latin1'),
    tiff,
    Buffer.from([0xff, 0xd9]),
  ]);
}
