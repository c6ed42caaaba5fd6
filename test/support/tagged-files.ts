import { crc32, deflateSync } from 'node:zlib';

export const bytes = (...parts) =>
  Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : part)));
export const big = (size, ...numbers) =>
  Buffer.from(numbers.map((number) => number.toString(16).padStart(size * 2, '0')).join(''), 'hex');

export const ascii = (id, value) => [id, 2, value.length + 1, bytes(value, '\0')];
export const windowsTag = (id, value) => [id, 1, value.length * 2 + 2, Buffer.from(`${value}\0`, 'utf16le')];
/** 22°30′S, 47°W. */
export const GPS = [
  ascii(1, 'S'),
  [2, 5, 3, big(4, 22, 1, 30, 1, 0, 1)],
  ascii(3, 'W'),
  [4, 5, 3, big(4, 47, 1, 0, 1, 0, 1)],
];

/** EXIF, or a TIFF without pixels. Its three directories start after `gap` bytes. */
export function tiff({ main = [], exif = [], gps = [], gap = 0 }) {
  const startOf = (index) => 8 + gap + index * 500;
  const pointers = [
    [0x8769, 4, 1, big(4, startOf(1))],
    [0x8825, 4, 1, big(4, startOf(2))],
  ];
  const all = Buffer.concat([bytes('MM\0*'), big(4, startOf(0))], startOf(3));
  [[...main, ...pointers], exif, gps].forEach((tags, index) => {
    let free = startOf(index) + 150;
    all.writeUInt16BE(tags.length, startOf(index));
    tags.forEach(([id, type, count, value], at) => {
      bytes(big(2, id, type), big(4, count), value.length > 4 ? big(4, free) : value).copy(
        all,
        startOf(index) + 2 + at * 12,
      );
      free += value.copy(all, free);
    });
  });
  return all;
}

export const xmp = (body, attributes = '') =>
  Buffer.from(
    `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description ${['dc', 'exif', 'photoshop', 'lr', 'iptc', 'mwg-rs'].map((name) => `xmlns:${name}="urn:${name}"`).join(' ')} ${attributes}>${body}</rdf:Description></rdf:RDF></x:xmpmeta>`,
  );
export const xmpList = (name, ...values) =>
  `<${name}><rdf:Bag>${values.map((value) => `<rdf:li>${value}</rdf:li>`).join('')}</rdf:Bag></${name}>`;
export const XMP_POSITION = xmp('', 'exif:GPSLatitude="22,30.0S" exif:GPSLongitude="47,0.0W"');

/** `iptc` holds pairs of a dataset's number and its text. */
export function jpeg({ exif, xmp: packet, iptc, pixels = 20 } = {}) {
  const segment = (marker, ...parts) => bytes(big(2, marker, bytes(...parts).length + 2), ...parts);
  const records = bytes(
    ...(iptc ?? []).map(([id, text]) => bytes('\x1c\x02', big(1, id), big(2, text.length), text)),
  );
  return bytes(
    '\xff\xd8',
    exif ? segment(0xffe1, 'Exif\0\0', tiff(exif)) : '',
    packet ? segment(0xffe1, 'http://ns.adobe.com/xap/1.0/\0', packet) : '',
    iptc ? segment(0xffed, 'Photoshop 3.0\x008BIM\x04\x04\0\0', big(4, records.length), records) : '',
    segment(0xffda, Buffer.alloc(10)),
    Buffer.alloc(pixels, 7),
    '\xff\xd9',
  );
}

/** Its EXIF is compressed, and comes after the pixels. */
export function png(packet, pixels, kind = 'exif') {
  const chunk = (type, data) => bytes(big(4, data.length), type, data, big(4, crc32(bytes(type, data))));
  const block = kind === 'xmp' ? packet : bytes('Exif\0\0', packet);
  const profile = `\n${kind}\n${block.length}\n${block.toString('hex')}\n`;
  return bytes(
    '\x89PNG\r\n\x1a\n',
    chunk('IHDR', bytes(big(4, 1, 1), '\x08\0\0\0\0')),
    chunk('IDAT', Buffer.alloc(pixels, 7)),
    chunk('zTXt', bytes(`Raw profile type ${kind}\0\0`, deflateSync(profile))),
    chunk('IEND', bytes()),
  );
}

export const box = (type, ...parts) => bytes(big(4, bytes(...parts).length + 8), type, ...parts);

/** An MP4 with no tracks, whose `tags` come after `size` bytes of media. */
export function movie(tags, { size = 100, extra = '', at } = {}) {
  const since1904 = at ? at / 1000 + 2_082_844_800 : 0;
  const entries = Object.entries(tags).map(([name, text]) =>
    box(`\xa9${name}`, big(2, Buffer.byteLength(text), 0x15c7), Buffer.from(text)),
  );
  return bytes(
    box('ftyp', 'isom\0\0\0\0isom'),
    box('mdat', Buffer.alloc(size, 7)),
    box(
      'moov',
      box('mvhd', Buffer.concat([big(4, 0, since1904, since1904, 1000, 1000)], 100)),
      box('udta', ...entries),
    ),
    extra,
  );
}

/** One with no pages. `info` is the inside of its information dictionary. */
export function pdf(info) {
  const objects = ['<</Type/Catalog/Pages 2 0 R>>', '<</Type/Pages/Kids[]/Count 0>>', `<<${info}>>`];
  let text = '%PDF-1.4\n';
  const offsets = objects.map((object, index) => {
    const offset = String(text.length).padStart(10, '0');
    text += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return `${offset} 00000 n \n`;
  });
  const trailer = `trailer\n<</Size 4/Root 1 0 R/Info 3 0 R>>\nstartxref\n${text.length}\n%%EOF\n`;
  return bytes(text, 'xref\n0 4\n0000000000 65535 f \n', ...offsets, trailer);
}
