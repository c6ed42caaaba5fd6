import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { decode } from 'jpeg-js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CopyMaker } from '../../src/engine/copy-maker.js';
import { stampOf } from '../../src/files/blocks.js';
import { findProgram } from '../../src/files/programs/program.js';
import { scratchFolder } from '../support/mucua.js';
import { exiftool, lacks, rendered } from '../support/programs.js';
import { big, box, bytes, GPS, jpeg, png, tiff, xmp, xmpList } from '../support/tagged-files.js';

const PHOTO = jpeg({ exif: { gps: GPS } });

/** `scripts` take the place of the programs of those names. The cache's path is one that programs misread. */
function copyMaker(scripts = {}) {
  const bin = scratchFolder(
    Object.fromEntries(Object.entries(scripts).map(([name, text]) => [name, `#!/bin/sh\n${text}`])),
  );
  for (const name of Object.keys(scripts)) chmodSync(join(bin, name), 0o755);
  const home = scratchFolder();
  const env = { PATH: `${bin}:${process.env.PATH}`, BIN: bin };
  const copies = new CopyMaker(
    { host: { env }, folders: { cache: join(home, '100%d é') }, client: { api: { scope: {} } } },
    'test',
  );
  onTestFinished(() => copies.close());
  return { copies, home, bin };
}

function local(name, content) {
  const location = join(scratchFolder({ [name]: content }), name);
  return { location, name, size: content.length, stamp: stampOf(statSync(location)) };
}

/** Lets `work` meet its time limit, once the program has made the file `started`. */
async function stuck(bin, work) {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const failure = work().catch((error) => error);
  while (!existsSync(join(bin, 'started'))) await new Promise((done) => setTimeout(done, 10));
  vi.advanceTimersByTime(1_000_000);
  vi.useRealTimers();
  return failure;
}

describe.skipIf(lacks('cleaning', 'exiftool', 'ffmpeg'))('a cleaned copy', () => {
  const REAL = findProgram('exiftool', process.env);

  test('keeps only what is listed, says what it lost, and has the same bytes each time', async () => {
    const kept = [
      '-Orientation#=6',
      '-Artist=João',
      '-IPTC:CopyrightNotice=CC',
      '-XMP:Description=Roda\n"à" $noite',
    ];
    const secret = [
      '-GPSLatitude*=22.5',
      '-GPSLongitude*=47',
      '-PersonInImage=Ana Lima',
      '-XMP:Title=Ana Lima',
    ];
    const thumbnail = `-ThumbnailImage<=${local('t.jpg', rendered('t.jpg', 'blue')).location}`;
    const others = ['-OwnerName=Rosa', '-SerialNumber=SN1', '-XMP:Location=Gruta', thumbnail];
    const photo = local(
      'a.png',
      exiftool('a.jpg', rendered('a.jpg', 'red'), ...kept, ...secret, ...others).bytes,
    );
    const { copies, home } = copyMaker();

    const { file, removed } = await copies.cleanedCopy(photo, 'a.png');
    expect(removed).toMatchObject({
      secrets: ['position', 'people'],
      gps: '22.500000,47.000000',
      people: ['Ana Lima'],
      words: { 'XMP-iptcCore:Location': 'Gruta', 'ExifIFD:OwnerName': 'Rosa' },
    });
    const copy = readFileSync(file.location);
    const [tags] = JSON.parse(exiftool('a.jpg', copy, '-json', '-n').said);
    expect(tags).toMatchObject({
      Orientation: 6,
      Artist: 'João',
      CopyrightNotice: 'CC',
      Description: 'Roda\n"à" $noite',
    });
    expect(JSON.stringify(tags)).not.toMatch(/GPS|Ana Lima|Rosa|SN1|Gruta|Thumbnail/);
    expect(decode(copy).data).toEqual(decode(readFileSync(photo.location)).data);
    expect((await copies.cleanedCopy(photo, 'a.png')).file.digests).toEqual(file.digests);
    expect(readdirSync(home)).toEqual(['100%d é']);

    const placed = await copies.cleanedCopy(photo, 'a.png', { keepsPosition: true });
    expect(placed.removed.secrets).toEqual(['people']);
    expect(readFileSync(placed.file.location).includes('Ana Lima')).toBe(false);
    expect(exiftool('a.jpg', readFileSync(placed.file.location), '-s3', '-n', '-GPSLatitude').said).toBe(
      '22.5\n',
    );
  });

  test('is made of a PNG’s texts and of a caption with a position, and never of RAW', async () => {
    const { copies } = copyMaker();
    const cleaned = async (name, content) =>
      readFileSync((await copies.cleanedCopy(local(name, content), name)).file.location, 'latin1');
    expect(await cleaned('a.png', png(tiff({ gps: GPS }), 10, 'APP1'))).not.toContain('Raw profile');
    const caption = xmp(xmpList('dc:description', 'GPS(-47.0,-22.5,9)'));
    expect(await cleaned('a.jpg', jpeg({ xmp: caption }))).not.toContain('GPS');
    await expect(cleaned('a.nef', tiff({ gps: GPS }))).rejects.toMatchObject({ kind: 'position_stays' });
  });

  test('is refused when ExifTool says that all went well, and removed nothing', async () => {
    const { copies } = copyMaker({ exiftool: `grep --line-buffered -vx -e -all= | ${REAL} "$@"` });
    await expect(copies.cleanedCopy(local('a.jpg', PHOTO), 'a.jpg')).rejects.toMatchObject({
      kind: 'position_stays',
    });
  });

  test('a stuck or dead ExifTool fails one file, and one that warns at odd times fails none', async () => {
    const { copies, bin } = copyMaker({
      exiftool: `[ -e $BIN/started ] || { : > $BIN/started; exec sleep 60; }
        [ -e $BIN/died ] || { : > $BIN/died; echo 'no Perl' >&2; exit 0; }
        (while kill -0 $$; do echo 'late warning' >&2; sleep 0.02; done) >/dev/null &
        exec ${REAL} "$@"`,
    });
    const clean = () => copies.cleanedCopy(local('a.jpg', PHOTO), 'a.jpg');
    expect(await stuck(bin, clean)).toMatchObject({ kind: 'program_stuck' });
    await expect(clean()).rejects.toMatchObject({ kind: 'program_broken', facts: { detail: 'no Perl' } });
    for (const { removed } of await Promise.all([clean(), clean()]))
      expect(removed.secrets).toEqual(['position']);
  });
});

describe.skipIf(lacks('web copies', 'exiftool', 'ffmpeg'))('a web copy', () => {
  const REAL = findProgram('ffmpeg', process.env);

  test('is upright, on white, and sound where there is only sound', async () => {
    const { copies } = copyMaker();
    const clear = rendered('a.tif', 'black', '-vf', 'format=rgba,colorchannelmixer=aa=0');
    const turned = local('a.tif', exiftool('a.tif', clear, '-Orientation#=6').bytes);
    const { width, height, data } = decode(
      readFileSync((await copies.webCopyOf(turned, 'imagem', 'a')).location),
    );
    expect({ width, height, red: data[0] }).toEqual({ width: 18, height: 32, red: 255 });

    const voice = local(
      'voz.3gp',
      rendered('a.3gp', 'red', '-f', 'lavfi', '-i', 'sine=d=0.2', '-vn', '-c:a', 'aac'),
    );
    expect((await copies.webCopyOf(voice, 'video', 'voz.3gp')).name).toBe('voz-web.m4a');
  });

  test('is refused when it is one tile, or a part of the time, and a stuck ffmpeg is stopped', async () => {
    const { copies } = copyMaker({
      ffmpeg: `for to; do :; done; exec ${REAL} -v error -f lavfi -i color=s=32x18:d=0.04 -update 1 $to`,
    });
    const heif = bytes(box('ftyp', 'heic\0\0\0\0mif1'), box('meta', box('ispe', big(4, 0, 4032, 3024))));
    await expect(copies.webCopyOf(local('a.heic', heif), 'imagem', 'a')).rejects.toMatchObject({
      facts: { detail: '32 px ≠ 4032 px' },
    });
    const tiles = local('a.heic', rendered('tiles.mov', 'red', '-map', '0', '-map', '0'));
    await expect(copyMaker().copies.webCopyOf(tiles, 'imagem', 'a')).rejects.toMatchObject({
      facts: { detail: expect.stringMatching(/ = 1\/2$/) },
    });
    const clip = local('a.avi', rendered('a.avi', 'red', '-vf', 'tpad=stop_duration=5'));
    await expect(copies.webCopyOf(clip, 'video', 'a')).rejects.toMatchObject({
      facts: { detail: '0 s ≠ 5 s' },
    });

    const slow = copyMaker({ ffmpeg: ': > $BIN/started; exec sleep 60' });
    expect(await stuck(slow.bin, () => slow.copies.webCopyOf(clip, 'video', 'a'))).toMatchObject({
      kind: 'program_stuck',
    });
  });
});

test.skipIf(lacks('fetched videos', 'yt-dlp', 'ffmpeg'))(
  'a video with a hole, and a list of videos, are refused',
  async () => {
    const pages = {
      '/hole.m3u8': `#EXTM3U\n#EXT-X-TARGETDURATION:1\n${['a', 'gone', 'a'].map((name) => `#EXTINF:0.2,\n${name}.ts\n`).join('')}#EXT-X-ENDLIST\n`,
      '/a.ts': rendered('a.ts', 'red'),
      '/channel': `<rss><channel><title>Canal</title>${[1, 2, 3].map((n) => `<item><link>http://127.0.0.1:PORT/a.ts?${n}</link></item>`).join('')}</channel></rss>`,
    };
    const site = createServer(({ url }, reply) => {
      const page = pages[url.split('?')[0]];
      reply.writeHead(page ? 200 : 404).end(page?.replaceAll?.('PORT', site.address().port) ?? page);
    }).listen(0, '127.0.0.1');
    await once(site, 'listening');
    onTestFinished(() => site.close());
    const { copies } = copyMaker();
    const kindAt = (path) =>
      copies.videoAt(`http://127.0.0.1:${site.address().port}/${path}`).catch(({ kind }) => kind);
    expect({ hole: await kindAt('hole.m3u8'), channel: await kindAt('channel') }).toEqual({
      hole: 'not_fetched',
      channel: 'many_videos',
    });
  },
);
