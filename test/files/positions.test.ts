import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEmbedded } from '../../src/files/embedded.js';
import { isAllPictureAfterTags } from '../../src/files/metadata/jpeg.js';
import { carriesPosition } from '../../src/files/position.js';
import { scratchFolder } from '../support/mucua.js';
import {
  ascii,
  big,
  box,
  bytes,
  GPS,
  jpeg,
  movie,
  png,
  tiff,
  xmp,
  XMP_POSITION,
  xmpList,
} from '../support/tagged-files.js';

const LATE = 400_000;
const FILLER = Buffer.alloc(LATE, 7);
const SPOT = { xyz: '-22.5000-047.0000/' };
const saved = (name, content) => join(scratchFolder({ [name]: content }), name);
const inBase64 = (before, exif) => bytes(before, jpeg({ exif })).toString('base64');

const WITH_POSITION = {
  'exif.jpg': jpeg({ exif: { gps: GPS } }),
  'xmp.jpg': jpeg({ xmp: XMP_POSITION }),
  'misnamed.dat': jpeg({ exif: { gps: GPS } }),
  'motion-photo.jpg': bytes(jpeg({ pixels: LATE }), movie(SPOT), FILLER),
  'second-picture.jpg': bytes(jpeg({ exif: {}, pixels: LATE }), jpeg({ exif: { gps: GPS } })),
  'late.tif': bytes(tiff({ gps: GPS, gap: LATE }), FILLER),
  'olympus.orf': bytes('II', 'RO', big(4, 0x08000000), jpeg({ exif: { gps: GPS } })),
  'canon.cr3': bytes(box('ftyp', 'crx \0\0\0\0'), box('CMT4', tiff({ main: GPS }))),
  'fuji.raf': bytes('FUJIFILMCCD-RAW ', jpeg({ exif: { gps: GPS } })),
  'compressed.png': png(tiff({ gps: GPS }), LATE),
  'scans.pdf': bytes('%PDF-1.4\n', FILLER, jpeg({ exif: { gps: GPS } }), FILLER),
  'late.mp4': movie(SPOT, { size: 5_000_000 }),
  'xmp.mp4': movie({}, { size: LATE, extra: box('uuid', Buffer.alloc(16), XMP_POSITION) }),
  'drawing.svg': `<svg><image href="data:image/jpeg;base64,${inBase64('', { gps: GPS }).replace(/.{76}/g, '$&&#10;')}"/></svg>`,
  'cover.ogg': `OggS METADATA_BLOCK_PICTURE=${inBase64('1', { gps: GPS })}`,
  'cover.opus': `OggS METADATA_BLOCK_PICTURE=${inBase64('12', { gps: GPS })}`,
  'alone.xmp': XMP_POSITION,
  'takeout.json': '{"geoData": {"latitude": -22.5, "longitude": -47}}',
  'drone.srt': '1\n00:00:00,000 --> 00:00:01,000\n[latitude: -22.5] [longitude: -47.0]\n',
  'walk.gpx': '<gpx/>',
};

test.each(Object.keys(WITH_POSITION))('the position in %s is found while planning', async (name) => {
  expect((await readEmbedded(saved(name, WITH_POSITION[name]), name)).hasPosition).toBe(true);
});

test.each([
  ['no-fix.jpg', jpeg({ exif: { gps: [ascii(1, 'N'), [2, 5, 3, big(4, 0, 1, 0, 1, 0, 1)]] } })],
  ['caption.jpg', jpeg({ xmp: xmp(xmpList('dc:title', 'GPS e latitude: 22 alunos')) })],
  ['no-fix.mp4', movie({ xyz: '+00.0000+000.0000/' })],
  ['takeout.json', '{"geoData": {"latitude": 0.0, "longitude": 0.0}}'],
  ['drawing.svg', `<svg><image href="data:image/jpeg;base64,${inBase64('', {})}"/></svg>`],
  ['text.jpg', 'not a picture'],
])('%s has none', async (name, content) => {
  expect(await carriesPosition(saved(name, content), name)).toBe(false);
});

test('the proof reads every byte, also across two blocks', async () => {
  const start = movie({}, { size: 3_000_000 });
  start.write('$GPRMC,120000,A,2230.0,S', 2 * 1024 * 1024 - 4);
  expect(await carriesPosition(saved('dash.mp4', start), 'dash.mp4')).toBe(true);
});

test('a mark is found at any offset', async () => {
  for (let offset = 0; offset < 9; offset++) {
    const film = movie({}, { size: 600_000 });
    film.write('$GPRMC,120000,A,2230.0,S', 300_000 + offset);
    expect(await carriesPosition(saved('dash.mp4', film), 'dash.mp4'), `offset ${offset}`).toBe(true);
  }
});

test('a JPEG is all picture only without a tag between its scans, and with nothing after its end', () => {
  const plain = jpeg({ pixels: 600_000 });
  const withMarker = (marker, at) => saved('a.jpg', Buffer.from(plain).fill(big(2, marker), at, at + 2));
  for (const marker of [0xff00, 0xffd3, 0xffda])
    expect(isAllPictureAfterTags(withMarker(marker, 99))).toBe(true);
  const edge = 256 * 1024;
  for (const at of [99, edge, edge + 1, edge + 2, plain.length - 4])
    for (const marker of [0xffe1, 0xfffe, 0xffd9])
      expect(isAllPictureAfterTags(withMarker(marker, at)), `${marker} at ${at}`).toBe(false);
});

test('tags that come late are read as those of a small file', async () => {
  const scan = saved('a.tif', tiff({ main: [ascii(0x10e, 'Casa de farinha')], gap: LATE }));
  truncateSync(scan, 3_000_000_000);
  expect(await readEmbedded(scan, 'a.tif')).toMatchObject({
    description: 'Casa de farinha',
    isUnread: false,
  });
  const sound = saved('a.m4a', movie({ nam: 'Ponto', ART: 'Grupo Ida/Volta' }, { size: 5_000_000 }));
  expect(await readEmbedded(sound, 'a.m4a')).toMatchObject({ title: 'Ponto', author: 'Grupo Ida/Volta' });
});

test('a file cut among its tags cannot be proven clean', async () => {
  const cut = saved('a.jpg', jpeg({ exif: { gps: GPS } }).subarray(0, 600));
  await expect(carriesPosition(cut, 'a.jpg')).rejects.toThrow('position_unknown');
});

test('damage never fails the reading', async () => {
  const small = Object.entries(WITH_POSITION).filter(([, content]) => content.length < 10_000);
  const files = fc.constantFrom(...small, ['a.mp4', movie(SPOT)], ['a.png', png(tiff({ gps: GPS }), 10)]);
  await fc.assert(
    fc.asyncProperty(
      files,
      fc.nat(200),
      fc.nat(255),
      fc.nat(2000),
      async ([name, content], at, byte, end) => {
        const damaged = Buffer.from(content).subarray(0, end);
        if (at < damaged.length) damaged[at] = byte;
        expect(await readEmbedded(saved(name, damaged), name)).not.toHaveProperty('location');
      },
    ),
    { seed: 5, numRuns: Number(process.env.BBX_TEST_RUNS ?? 100) },
  );
});
