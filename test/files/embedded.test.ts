import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readEmbedded } from '../../src/files/embedded.js';
import { readFrontMatter } from '../../src/files/front-matter.js';
import { fieldsFromFacts } from '../../src/files/metadata/facts.js';
import { decodeText } from '../../src/files/text.js';
import { scratchFolder } from '../support/mucua.js';

async function embeddedIn(name, bytes) {
  const facts = await readEmbedded(join(scratchFolder({ [name]: bytes }), name), name);
  return { fields: fieldsFromFacts(facts), gps: facts.gps };
}
const hex = (size, ...numbers) =>
  Buffer.from(numbers.map((n) => n.toString(16).padStart(size * 2, '0')).join(''), 'hex');

/** A JPEG with three EXIF directories, 200 bytes apart, taken at 22°30′S 47°W. */
function photo(description, taken) {
  const text = (tag, value) => [tag, 2, Buffer.byteLength(value) + 1, Buffer.from(`${value}\0`)];
  const directories = [
    [text(0x10e, description), [0x8769, 4, 1, hex(4, 208)], [0x8825, 4, 1, hex(4, 408)]],
    [text(0x9003, taken)],
    [text(1, 'S'), [2, 5, 3, hex(4, 22, 1, 30, 1, 0, 1)], text(3, 'W'), [4, 5, 3, hex(4, 47, 1, 0, 1, 0, 1)]],
  ];
  const tiff = Buffer.concat([Buffer.from('MM\0*'), hex(4, 8)], 608);
  directories.forEach((entries, index) => {
    const start = 8 + index * 200;
    let free = start + 60;
    tiff.writeUInt16BE(entries.length, start);
    entries.forEach(([tag, type, count, value], at) => {
      Buffer.concat([hex(2, tag, type), hex(4, count), value.length > 4 ? hex(4, free) : value]).copy(
        tiff,
        start + 2 + at * 12,
      );
      free += value.copy(tiff, free);
    });
  });
  return Buffer.concat([hex(2, 0xffd8, 0xffe1, 616), Buffer.from('Exif\0\0'), tiff, hex(2, 0xffd9)]);
}

const SOUND_FRAMES = Buffer.concat(Array(8).fill(Buffer.concat([hex(4, 0xfffb9000)], 417)));

function song(frames) {
  const body = Buffer.concat(
    Object.entries(frames).flatMap(([id, text]) => [
      Buffer.from(id),
      hex(4, text.length + 1),
      Buffer.from(`\0\0\0${text}`, 'latin1'),
    ]),
  );
  return Buffer.concat([Buffer.from('ID3\x03\0\0'), hex(4, body.length), body, SOUND_FRAMES]);
}

describe('what a file says about itself', () => {
  test('a photo gives its day and description, and its position apart', async () => {
    expect(await embeddedIn('a.JPG', photo('Roda à noite', '2019:04:03 23:50:00'))).toEqual({
      fields: { date: '2019-04-03', description: 'Roda à noite' },
      gps: '-22.500000,-47.000000',
    });
  });

  test.each([
    ['OLYMPUS DIGITAL CAMERA   ', '0000:00:00 00:00:00'],
    ['SONY DSC', '2000:01:01 00:03:10'],
    ['       ', '2199:05:05 10:00:00'],
  ])('“%s” and %s are the camera talking', async (description, taken) => {
    expect((await embeddedIn('a.jpg', photo(description, taken))).fields).toEqual({});
  });

  test('a recording gives its tags, but not a ripper’s placeholders', async () => {
    expect(
      (await embeddedIn('a.mp3', song({ TIT2: 'Canção', TPE1: 'Dona Rosa', TYER: '1987' }))).fields,
    ).toEqual({ title: 'Canção', author: 'Dona Rosa', date: '1987' });
    expect((await embeddedIn('a.mp3', song({ TIT2: 'Faixa 01', TPE1: 'Unknown Artist' }))).fields).toEqual(
      {},
    );
  });

  test('Windows-1252 and UTF-8 are mended where a tag claims Latin-1, and a slash is kept', async () => {
    const tags = { TIT2: 'Olho d\x92água \x96 \x93ponto\x94', TPE1: 'Ida/Volta', TCOP: 'CanÃ§Ã£o' };
    expect((await embeddedIn('a.mp3', song(tags))).fields).toEqual({
      title: 'Olho d’água – “ponto”',
      author: 'Ida/Volta',
      rights: 'Canção',
    });
  });

  test('a damaged file never fails, and a missing one is not taken for silent', async () => {
    const whole = fc.constantFrom(
      ['a.jpg', photo('Roda', '2019:04:03 10:00:00')],
      ['a.mp3', song({ TIT2: 'Roda' })],
    );
    await fc.assert(
      fc.asyncProperty(
        whole,
        fc.nat(600),
        fc.nat(255),
        fc.nat(4000),
        async ([name, bytes], at, byte, end) => {
          const damaged = Buffer.from(bytes)
            .fill(byte, at, at + 2)
            .subarray(0, end);
          expect((await embeddedIn(name, damaged)).fields).not.toHaveProperty('location');
        },
      ),
      { seed: 3, numRuns: 100 },
    );
    await expect(readEmbedded(join(scratchFolder(), 'gone.jpg'), 'gone.jpg')).rejects.toThrow('ENOENT');
  });
});

describe('front matter', () => {
  test('is read with Portuguese keys, from Windows', async () => {
    const text =
      '---\r\nTítulo: 1.10\r\netiquetas:\r\n  - jongo\r\n  - festa\r\ndata: 03/04/2019\r\nprivado: sim\r\nlayout: post\r\ntype: page\r\n---\r\nOlá';
    expect(readFrontMatter(await decodeText(Buffer.from(text, 'latin1')))).toEqual({
      isPresent: true,
      fields: { title: '1.10', tags: ['jongo', 'festa'], date: '2019-04-03', is_public: false },
      body: 'Olá',
    });
  });

  test('may be typed by hand', () => {
    expect(readFrontMatter('---\ntitle: Jongo: a roda\ntags: [a, b]\n---\n').fields).toEqual({
      title: 'Jongo: a roda',
      tags: ['a', 'b'],
    });
    expect(
      readFrontMatter('---\ntitle: Oficina #3\ntags: #jongo #festa\nlocation: [-22.9, -47.1]\n---\n').fields,
    ).toEqual({ title: 'Oficina #3', tags: ['jongo', 'festa'], location: '-22.9,-47.1' });
  });

  test('is not prose between two rules', () => {
    expect(readFrontMatter('---\nEra uma vez\n---\n').isPresent).toBe(false);
    expect(readFrontMatter('# Título\n').isPresent).toBe(false);
  });

  test('never publishes on a doubtful word', () => {
    expect(() => readFrontMatter('---\nprivate: talvez\n---\n')).toThrow('bad_choice');
    expect(() => readFrontMatter('---\npublic: no\npublic: yes\n---\n')).toThrow('bad_front_matter');
  });
});
