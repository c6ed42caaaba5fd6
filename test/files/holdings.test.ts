import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test, vi } from 'vitest';
import { readEmbedded } from '../../src/files/embedded.js';
import { readHoldings } from '../../src/files/holdings.js';
import { fieldsFromFacts, keywordsOf } from '../../src/files/metadata/facts.js';
import { scratchFolder } from '../support/mucua.js';
import {
  ascii,
  big,
  box,
  bytes,
  GPS,
  jpeg,
  movie,
  pdf,
  png,
  tiff,
  xmp,
  xmpList,
} from '../support/tagged-files.js';
import { ods, odsRow, xls, xlsx, xlsxRows } from '../support/workbooks.js';

const saved = (name, content) => join(scratchFolder({ [name]: content }), name);
const factsIn = (name, content) => readEmbedded(saved(name, content), name);
const zip = (files, level = 6) => Buffer.from(zipSync(files, { level }));
const noise = (length) => createHash('shake256', { outputLength: length }).update('noise').digest();

const PHOTO = jpeg({ exif: { gps: GPS } });
const NAMES = xmp(xmpList('iptc:PersonInImage', 'Ana Lima'));
const face = (attributes) =>
  xmp(
    `<mwg-rs:Regions rdf:parseType="Resource"><mwg-rs:RegionList><rdf:Bag><rdf:li><rdf:Description mwg-rs:Type="Face" ${attributes}/></rdf:li></rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>`,
  );

const COLUMNS = ['lugar', 'Lat', 'Long'];
const rounded = (value) => [`office:value-type="float" office:value="${value}"`, value.toFixed(0)];
const PLACES = xlsx(
  [
    { rows: '' },
    {
      state: 'hidden',
      rows: xlsxRows([COLUMNS, ['Gruta', '< s="1"><v>-22.5123</v>', '< s="1"><v>-47.0123</v>']]),
    },
  ],
  { formats: ['0'] },
);

const CLEANED = (...secrets) => ({ secrets, isCleanable: true, isUnread: false });
const HELD = (...secrets) => ({ secrets, isCleanable: false, isUnread: false });
const PLAIN = { secrets: [], isUnread: false };
const UNREAD = { isUnread: true };

// Most names say nothing or lie, since the bytes must decide.
const FILES = {
  'app1.png': [png(tiff({ gps: GPS }), 10, 'APP1'), CLEANED('position')],
  'names.png': [png(NAMES, 10, 'xmp'), CLEANED('people')],
  'names.jpg': [jpeg({ xmp: NAMES }), CLEANED('people')],
  'face.jpg': [jpeg({ xmp: face('mwg-rs:Name="Ana"') }), CLEANED('people')],
  'keyword.jpg': [jpeg({ xmp: xmp(xmpList('lr:hierarchicalSubject', 'Pessoas|Ana')) }), CLEANED('people')],
  'names.mp4': [movie({}, { extra: box('uuid', Buffer.alloc(16), NAMES) }), CLEANED('people')],
  'face-without-name.jpg': [jpeg({ xmp: face('') }), PLAIN],
  'no-tags.heic': [
    bytes(box('ftyp', 'heic\0\0\0\0mif1heic'), box('meta', big(4, 0)), box('mdat', 'x')),
    PLAIN,
  ],
  'map.tif': [tiff({ main: [[0x8482, 12, 6, Buffer.alloc(48, 1)]] }), HELD('position')],
  'raw.tif': [tiff({ main: [[0xc612, 1, 4, big(1, 1, 4, 0, 0)]], gps: GPS }), HELD('position')],
  'nmea.log': ['$GPGGA,123519,2230.000,S,04700.000,W,1,08', HELD('position')],
  'flight.csv': ['time;Latitude (°);Longitude (°)\n0;-22,5123;-47,0123\n', HELD('position')],
  'utf16.txt': [Buffer.from('\ufefflat\tlon\n-22.5123\t-47.0123\n', 'utf16le'), HELD('position')],
  'empty-columns.csv': ['file,latitude,longitude\na.jpg,,\n', PLAIN],
  'places.xlsx': [PLACES, HELD('position')],
  'places.zip': [zip({ a: PLACES }), HELD('position')],
  'places.xls': [xls([{ rows: [COLUMNS, ['Gruta', -22.5123, -47.0123]] }]), HELD('position')],
  'places.ods': [
    ods([{ rows: odsRow(COLUMNS) + odsRow(['Gruta', rounded(-22.5123), rounded(-47.0123)]) }]),
    HELD('position'),
  ],
  'empty-columns.xlsx': [xlsx([{ rows: xlsxRows([COLUMNS, ['Gruta']]) }]), PLAIN],
  'prices.xls': [
    xls([
      {
        rows: [
          ['lata', 'longarina'],
          [1.234, 5.678],
        ],
      },
    ]),
    PLAIN,
  ],
  'locked.xls': [xls([{ rows: [COLUMNS] }], { hasPassword: true }), UNREAD],
  'walk.xml': [
    '<?xml version="1.0"?>\n<gpx version="1.1"><wpt lat="-22" lon="-47"/></gpx>',
    HELD('position'),
  ],
  'places.txt': ['<kml xmlns="urn:kml"><Placemark/></kml>', HELD('position')],
  'layer.json': ['{"type": "Point", "coordinates": [-47, -22.5]}', HELD('position')],
  'names.pdf': [bytes(pdf(''), jpeg({ xmp: NAMES })), HELD('people')],
  'old.doc': [
    bytes('\xd0\xcf\x11\xe0', Buffer.alloc(300_000), PHOTO, Buffer.alloc(300_000)),
    HELD('position'),
  ],
  'report.docx': [zip({ 'word/media/image1.jpeg': PHOTO }), HELD('position')],
  'nested.bin': [zip({ 'a.odt': zip({ 'Pictures/a': jpeg({ xmp: NAMES }) }) }), HELD('people')],
  'large.zip': [() => zip({ 'a.mov': bytes(Buffer.alloc(26e6), PHOTO) }, 0), HELD('position')],
  'walk.gz': [gzipSync('<gpx >'), HELD('position')],
  'plain.docx': [zip({ 'word/document.xml': Buffer.from('<w/>'), 'a.jpg': jpeg() }), PLAIN],
  'cut.zip': [zip({ 'a.jpg': PHOTO }).subarray(0, 100), UNREAD],
  'closed.rar': ['Rar!\x1a\x07', UNREAD],
  'noise.mp4': [noise(2e6), PLAIN],
  'noise-after-a-start.mp3': [bytes('ID3\x03\0\0\0\0\0\0', noise(2e6)), UNREAD],
};

test.each(Object.keys(FILES))('what %s holds', async (name) => {
  const [content, expected] = FILES[name];
  const path = saved(name, typeof content === 'function' ? content() : content);
  expect(await readHoldings(path, name)).toMatchObject(expected);
});

test.each([
  [[], 1],
  [[['irot', 3]], 6],
  [
    [
      ['irot', 1],
      ['imir', 0],
    ],
    5,
  ],
])('a HEIF with the boxes %j has the orientation %i', async (boxes, orientation) => {
  const turns = boxes.map(([name, value]) => box(name, big(1, value)));
  const heif = bytes(box('ftyp', 'heic\0\0\0\0mif1'), box('meta', big(4, 0), ...turns));
  expect(await factsIn('a.heic', heif)).toMatchObject({ orientation });
});

test('a song with a large cover is read, and so is its cover', async () => {
  const frame = (id, body) => bytes(id, big(4, body.length), '\0\0', body);
  const cover = bytes('\0image/jpeg\0\x03\0', noise(1.5e6), PHOTO);
  const tag = bytes(frame('TIT2', bytes('\0Ponto')), frame('APIC', cover));
  const size = big(1, ...[21, 14, 7, 0].map((shift) => (tag.length >> shift) & 0x7f));
  const sound = Array(8).fill(Buffer.concat([big(4, 0xfffb9000)], 417));
  expect(await factsIn('a.mp3', bytes('ID3\x03\0\0', size, tag, ...sound))).toMatchObject({
    title: 'Ponto',
    hasPosition: true,
    isUnread: false,
  });
});

test('keywords stay whole, a program’s own are dropped, and marks see every level', async () => {
  const flat = xmpList(
    'dc:subject',
    'Campinas, SP',
    'Zumbi, 1655-1695',
    'darktable',
    'format',
    'orf',
    'jongo',
  );
  const trees = xmpList('lr:hierarchicalSubject', 'darktable|format|orf', 'Acesso/privado');
  const facts = await factsIn('a.jpg', jpeg({ xmp: xmp(flat + trees) }));
  expect(fieldsFromFacts(facts).tags).toEqual(['Campinas, SP', 'Zumbi, 1655-1695', 'jongo']);
  expect(keywordsOf(facts)).toContain('privado');
});

test('what a screen recorder or a camera signs is no author and no description', async () => {
  const exif = { main: [ascii(0x10e, 'DCF 1.0'), ascii(0x13b, 'ReplayKitRecording')] };
  expect(fieldsFromFacts(await factsIn('a.jpg', jpeg({ exif })))).toEqual({});
});

test.each([
  ['America/Sao_Paulo', {}, '2019-04-03'],
  ['Europe/Rome', {}, '2019-04-04'],
  ['UTC', { xyz: '-22.5000-047.0000/' }, '2019-04-03'],
  ['Europe/Rome', { day: '2019-04-03T22:30:00-0300' }, '2019-04-03'],
])('a video of 01:30 UTC, read in %s with %j, is of %s', async (zone, tags, date) => {
  vi.stubEnv('TZ', zone);
  const made = movie(tags, { at: Date.parse('2019-04-04T01:30:00Z') });
  expect(fieldsFromFacts(await factsIn('a.mp4', made)).date).toBe(date);
});

test('a PDF gives its title, author and date, but not the name of its source', async () => {
  const title = `<FEFF${Buffer.from('Ata da reunião', 'utf16le').swap16().toString('hex')}>`;
  const info = `/Title ${title}/Author (Dona Rosa)/CreationDate (D:20190403223000-03'00')`;
  expect(fieldsFromFacts(await factsIn('a.pdf', pdf(info)))).toEqual({
    title: 'Ata da reunião',
    author: 'Dona Rosa',
    date: '2019-04-03',
  });
  expect(fieldsFromFacts(await factsIn('a.pdf', pdf('/Title (Microsoft Word - ata.doc)')))).toEqual({});
  expect(await readHoldings(saved('a.pdf', '%PDF-1.4\ncut'), 'a.pdf')).toMatchObject(PLAIN);
});
