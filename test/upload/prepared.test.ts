import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { itemsOn, photoWithGps, resultsOf, SEND, WRITE } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { attempt, runWithCut } from '../support/cuts.js';
import { scratchFolder, startMucua } from '../support/mucua.js';
import { exiftool, lacks, rendered, WITH_PROGRAMS } from '../support/programs.js';

const GPS = ['-GPSLatitude=22.5', '-GPSLatitudeRef=S', '-GPSLongitude=47.25', '-GPSLongitudeRef=W'];
const made = new Map();
const madeOnce = (name, make) => () => made.get(name) ?? made.set(name, make()).get(name);
const photo = madeOnce('photo', () => {
  const tags = [...GPS, '-XMP:GPSLatitude=22.5', '-Orientation#=6', '-XMP:Description=Roda de jongo'];
  return exiftool('a.jpg', rendered('a.jpg', 'red'), ...tags).bytes;
});
const clip = madeOnce('clip', () => rendered('a.mp4', 'blue', '-metadata', 'location=-22.5000-047.2500/'));
const oldClip = madeOnce('old', () => rendered('a.avi', 'green'));

async function ana(files, behaviour = {}) {
  const mucua = await startMucua(behaviour);
  const computer = () => newUser({ mucua, as: 'ana', files, env: WITH_PROGRAMS });
  const held = () =>
    Object.fromEntries(
      itemsOn(mucua).flatMap(({ content }) => content.map((file) => [file.path, mucua.bytesOf(file)])),
    );
  return { mucua, bbx: computer(), computer, held };
}

const namesOn = (mucua) =>
  itemsOn(mucua)
    .map(({ content }) => content.map(({ path }) => path).join(' '))
    .sort();

function preparedIn({ home }) {
  const paths = readdirSync(join(home, 'cache'), { recursive: true });
  return paths.filter((path) => path.includes('prepared/')).map((path) => join(home, 'cache', path));
}

test.each([
  ['--strip-location', 'libimage-exiftool-perl'],
  ['--web-copy', 'ffmpeg'],
  ['--yt-dlp', 'yt-dlp'],
])('%s without its program names the package before any request', async (flag, name) => {
  const { mucua, bbx } = await ana({ 'a.jpg': photoWithGps() });
  const { code, stderr } = await bbx(`upload a.jpg ${flag}`, { env: { PATH: scratchFolder() } });
  expect([code, stderr, mucua.lines()]).toEqual([2, expect.stringContaining(`apt install ${name}`), []]);
});

describe.skipIf(lacks('--strip-location', 'exiftool', 'ffmpeg'))('--strip-location', () => {
  test.each(['md5', 'opaque'])(
    'sends clean copies once, from any computer, and can undo them (%s)',
    async (hash) => {
      const files = { 'd/-roda %d\n.jpg': photo(), 'd/clip.mp4': clip(), 'd/notas.txt': 'plain' };
      const { mucua, bbx, computer, held } = await ana(files, { hash });
      const { code, json } = await bbx('upload d --strip-location --json --report r.csv');
      expect([code, json.results.map((result) => result.has_location)]).toEqual([0, [true, true, false]]);
      expect(readFileSync(join(bbx.cwd, 'r.csv'), 'utf8')).toMatch(/clip\.mp4,.*,,uploaded,.*,true,v1\./);

      const [picture, video, text] = Object.values(held());
      const tags = ['-s3', '-n', '-ee', '-*GPS*', '-LocationInformation', '-Orientation', '-Description'];
      expect(exiftool('a.jpg', picture, ...tags).said).toBe('6\nRoda de jongo\n');
      expect(picture.subarray(-60)).toEqual(photo().subarray(-60));
      expect([exiftool('a.mp4', video, ...tags).said, text.toString()]).toEqual(['', 'plain']);
      for (const [path, bytes] of Object.entries(files))
        expect(readFileSync(join(bbx.cwd, path))).toEqual(Buffer.from(bytes));
      expect(preparedIn(bbx)).toEqual([]);

      const other = computer();
      const writes = mucua.lines(WRITE).length;
      expect((await bbx('upload d')).code).toBe(0);
      expect((await other('upload d --strip-location')).code).toBe(0);
      expect(mucua.lines(WRITE)).toHaveLength(writes);

      // Its own file makes it an import, which has also the skipped ones to verify.
      writeFileSync(join(other.cwd, 'd/mais.txt'), 'more');
      await other('upload d --strip-location');
      for (const each of [bbx, other]) {
        const { rows } = await each('imports verify --download');
        expect(new Set(rows.map((row) => row[1]))).toEqual(new Set(['proven']));
      }
      await bbx('imports undo --yes');
      expect(namesOn(mucua)).toEqual(['mais.txt']);
    },
  );

  test('a file that cannot be cleaned fails alone, and an original that is already there is named', async () => {
    const unwritable = rendered('a.mkv', 'red', '-metadata', 'location=-22.5000-047.2500/');
    const { mucua, bbx } = await ana({ 'd/a.mkv': unwritable, 'd/b.jpg': photo(), 'd/c.mp4': clip() });
    const { smid } = mucua.addMidia('c', { files: { 'c.mp4': clip() } });
    const run = await bbx('upload d --strip-location');
    expect([run.code, run.rows.map((row) => row[1])]).toEqual([3, ['failed', 'uploaded', 'skipped']]);
    expect(run.stderr).toContain(
      `d/c.mp4 is already on the mucua WITH its position. To replace it with a cleaned copy: bbx midia edit ${smid}`,
    );
    expect(namesOn(mucua)).toEqual(['b.jpg', 'c.mp4']);
  });

  test('a picture under a wrong extension is cleaned too', async () => {
    const { bbx, held } = await ana({ 'a.png': photo() });
    expect((await bbx('upload a.png --strip-location')).code).toBe(0);
    expect(exiftool('a.jpg', held()['a.png'], '-s3', '-*GPS*', '-Description').said).toBe('Roda de jongo\n');
  });

  test('a PDF is not sent, since ExifTool would only hide its position', async () => {
    const objects = ['<</Type/Catalog/Pages 2 0 R>>', '<</Type/Pages/Kids[]/Count 0>>'];
    let pdf = '%PDF-1.4\n';
    const offsets = objects.map((object, index) => {
      const offset = String(pdf.length).padStart(10, '0');
      pdf += `${index + 1} 0 obj\n${object}\nendobj\n`;
      return `${offset} 00000 n \n`;
    });
    pdf += `xref\n0 3\n0000000000 65535 f \n${offsets.join('')}trailer\n<</Size 3/Root 1 0 R>>\nstartxref\n${pdf.length}\n%%EOF\n`;
    const { mucua, bbx } = await ana({ 'a.pdf': exiftool('a.pdf', pdf, '-XMP:GPSLatitude=22.5').bytes });
    expect([(await bbx('upload a.pdf --strip-location')).code, itemsOn(mucua)]).toEqual([3, []]);
  });

  test('the setting also cleans what is attached, once, and refuses an address', async () => {
    const { mucua, bbx } = await ana({ 'a.jpg': photo() });
    const { smid } = mucua.addMidia('Roda');
    await bbx('login');
    await bbx('config set strip-location on');
    for (const run of [1, 2]) expect((await bbx(`midia attach ${smid} a.jpg`)).code, `run ${run}`).toBe(0);
    const { error } = await bbx(`midia attach ${smid} ${mucua.url}/b.jpg --json`);
    expect(error.kind).toBe('address_not_cleaned');
    const { content } = mucua.db.get('acervo', smid);
    expect(content.map(({ path }) => path)).toEqual(['a.jpg']);
    const { said } = exiftool('a.jpg', mucua.bytesOf(content[0]), '-s3', '-GPSLatitude', '-Description');
    expect(said).toBe('Roda de jongo\n');
  });

  test('the setting also cleans the picture of an account', async () => {
    const { mucua, bbx } = await ana({ 'a.jpg': photo() });
    await bbx('login');
    await bbx('config set strip-location on');
    for (const each of [bbx, bbx]) expect((await each('mocambolas edit ana --picture a.jpg')).code).toBe(0);
    const { content } = mucua.db.all('mocambolas').find(({ username }) => username === 'ana');
    const sent = content.filter(({ path }) => path === 'a.jpg').map(mucua.bytesOf);
    expect(sent.map((bytes) => exiftool('a.jpg', bytes, '-s3', '-GPSLatitude', '-Description').said)).toEqual(
      ['Roda de jongo\n'],
    );
    expect(preparedIn(bbx)).toEqual([]);
  });

  test('an address that the mucua would fetch is not sent', async () => {
    const { mucua, bbx } = await ana({});
    const { code } = await bbx('upload https://fotos.example/a.jpg --strip-location');
    expect([code, itemsOn(mucua)]).toEqual([3, []]);
  });

  test('a position in a picture inside the picture goes too', async () => {
    const { bbx, held } = await ana({ 'a.jpg': Buffer.concat([photo(), clip()]) });
    expect((await bbx('upload a.jpg --strip-location')).code).toBe(0);
    expect(held()['a.jpg'].includes('loci')).toBe(false);
  });

  test('after kill -9, ExifTool ends, and the next run removes the private copy', async () => {
    const { mucua, bbx } = await ana({ 'a.jpg': photo() });
    const killed = bbx.spawn(['upload', 'a.jpg', '--strip-location']);
    mucua.faults.set({
      match: SEND,
      do: () => (killed.child.kill('SIGKILL'), new Response('', { status: 502 })),
    });
    await killed.ended;
    const left = preparedIn(bbx);
    expect(left.filter((path) => path.endsWith('/copy'))).toHaveLength(1);
    expect(statSync(left[0]).mode & 0o077).toBe(0);
    const commandOf = (pid) =>
      existsSync(`/proc/${pid}/cmdline`) ? readFileSync(`/proc/${pid}/cmdline`, 'utf8') : '';
    await expect
      .poll(() =>
        readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && commandOf(pid).includes(bbx.home)),
      )
      .toEqual([]);

    expect((await bbx('upload a.jpg --strip-location --wait 0.02')).code).toBe(0);
    expect([namesOn(mucua), preparedIn(bbx)]).toEqual([['a.jpg'], []]);
  });
});

describe.skipIf(lacks('--web-copy', 'ffmpeg'))('--web-copy', () => {
  const codecsOf = (bytes) => {
    const path = join(scratchFolder({ file: bytes }), 'file');
    const show = ['-show_entries', 'stream=codec_name:format_tags=location', '-of', 'csv=p=0'];
    return execFileSync('ffprobe', ['-v', 'error', ...show, path], { encoding: 'utf8' }).trim();
  };

  test('puts a copy that browsers play before the original, once', async () => {
    const sound = [
      '-f',
      'lavfi',
      '-i',
      'sine=d=0.2',
      '-c:v',
      'mpeg4',
      '-metadata',
      'location=-22.5000-047.2500/',
    ];
    const files = {
      'd/a.mov': rendered('a.mov', 'red', ...sound),
      'd/b.tif': rendered('b.tif', 'red'),
      'd/c.mp4': clip(),
    };
    const { mucua, bbx, computer, held } = await ana(files);
    for (const each of [bbx, bbx, computer()])
      expect((await each('upload d --web-copy --keep-location')).code).toBe(0);
    expect(namesOn(mucua)).toEqual(['a-web.mp4 a.mov', 'b-web.jpg b.tif', 'c.mp4']);
    expect([codecsOf(held()['a-web.mp4']), codecsOf(held()['b-web.jpg'])]).toEqual(['h264\naac', 'mjpeg']);
    expect(held()['a.mov']).toEqual(files['d/a.mov']);
    await bbx('imports undo --yes');
    expect(itemsOn(mucua)).toEqual([]);
  });

  test('a playlist is not followed: the file goes as it is, with a warning', async () => {
    const { mucua, bbx } = await ana({
      'a.avi': "ffconcat version 1.0\nfile 'other.avi'\n",
      'other.avi': oldClip(),
    });
    const { code, stderr } = await bbx('upload a.avi --web-copy');
    expect([code, stderr, namesOn(mucua)]).toEqual([
      0,
      expect.stringContaining('a.avi has no copy for browsers'),
      ['a.avi'],
    ]);
  });

  test.each([true, false])(
    'a midia that got only its web copy is finished (journal kept: %s)',
    async (isKept) => {
      const { mucua, bbx } = await ana({ 'a.avi': oldClip() });
      mucua.faults.set({ match: SEND, skip: 1, do: 413 });
      expect((await bbx('upload a.avi --web-copy')).code).toBe(3);
      if (!isKept) rmSync(join(bbx.home, 'state'), { recursive: true });
      expect((await bbx('upload a.avi --web-copy')).code).toBe(0);
      expect(namesOn(mucua)).toEqual(['a-web.mp4 a.avi']);
    },
  );

  test('a rerun with --private does not finish a public midia, and names it', async () => {
    const { mucua, bbx } = await ana({ 'a.avi': oldClip() });
    mucua.faults.set({ match: SEND, skip: 1, do: 413 });
    await bbx('upload a.avi --web-copy');
    const [{ smid }] = itemsOn(mucua);
    const { code, stderr } = await bbx('upload a.avi --private');
    const items = itemsOn(mucua).map(({ is_public, content }) => [
      is_public,
      ...content.map(({ path }) => path),
    ]);
    expect([code, items.sort()]).toEqual([
      0,
      [
        [false, 'a.avi'],
        [true, 'a-web.mp4'],
      ],
    ]);
    expect(stderr).toContain(`bbx midia edit ${smid} --private`);
  });
});

describe.skipIf(lacks('--yt-dlp', 'yt-dlp', 'ffmpeg'))('--yt-dlp', () => {
  test('fetches a page’s video here, with its title and description, once', async () => {
    const page = `<html><head><title>Jongo no quintal</title><meta property="og:description" content="Roda de 1987">
      <meta property="og:video" content="/roda.mp4"><meta property="og:video:type" content="video/mp4"></head></html>`;
    const asked = [];
    const site = createServer(({ url }, reply) => {
      asked.push(url);
      const isVideo = url === '/roda.mp4';
      reply.writeHead(url === '/gone' ? 404 : 200, { 'content-type': isVideo ? 'video/mp4' : 'text/html' });
      reply.end(isVideo ? clip() : page);
    }).listen(0, '127.0.0.1');
    await once(site, 'listening');
    onTestFinished(() => site.close());
    const [url, gone] = ['watch', 'gone'].map((path) => `http://127.0.0.1:${site.address().port}/${path}`);

    const { mucua, bbx, held } = await ana({});
    expect(resultsOf(await bbx(`upload ${gone} ${url} --yt-dlp --keep-location --json`))).toEqual({
      [gone]: 'failed',
      [url]: 'uploaded',
    });
    expect(itemsOn(mucua)).toMatchObject([
      { title: 'Jongo no quintal', description: 'Roda de 1987', type: 'video' },
    ]);
    expect(held()).toEqual({ 'Jongo no quintal.mp4': clip() });
    asked.length = 0;
    expect(resultsOf(await bbx(`upload ${url} --yt-dlp --json`))).toEqual({ [url]: 'skipped' });
    expect([asked, preparedIn(bbx)]).toEqual([[], []]);
  });
});

const RUNS = Number(process.env.BBX_TEST_RUNS ?? 2);

test.skipIf(lacks('interrupted prepared copies', 'exiftool', 'ffmpeg'))(
  'whatever cuts and faults it meets, each prepared copy ends there once',
  async () => {
    const story = fc.record({
      hash: fc.constantFrom('md5', 'opaque'),
      quirks: fc.constantFrom([], QUIRKS),
      attempts: fc.array(attempt, { minLength: 1, maxLength: 2 }),
    });
    const property = fc.asyncProperty(story, async ({ attempts, ...behaviour }) => {
      const files = { 'd/a.jpg': photo(), 'd/b.avi': oldClip(), 'd/c.jpg': photo() };
      const { mucua, bbx, held } = await ana(files, behaviour);
      const command = 'upload d --strip-location --web-copy --wait 0.02';
      for (const each of attempts) await runWithCut(mucua, bbx, (signal) => bbx(command, { signal }), each);
      mucua.faults.set();
      expect((await bbx(command)).code).toBe(0);
      // The two photos are the same file, so c.jpg goes instead when a.jpg is refused.
      const name = 'a.jpg' in held() ? 'a.jpg' : 'c.jpg';
      expect([namesOn(mucua), preparedIn(bbx)]).toEqual([[name, 'b-web.mp4 b.avi'].sort(), []]);
      expect(held()[name].includes('GPSLatitude')).toBe(false);
      await bbx('imports undo --yes');
      expect(held()).toEqual({});
      await mucua.close();
    });
    await fc.assert(property, { seed: 1740, numRuns: RUNS, endOnFailure: true });
  },
  RUNS * 60_000,
);
