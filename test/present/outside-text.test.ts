import fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { parseFingerprint, siteAddress } from '../../src/domain/address.js';
import { isFailure } from '../../src/domain/failure.js';
import { parseReference } from '../../src/domain/reference.js';
import { webPageOf } from '../../src/engine/web-page.js';
import { fit, sizeColumns, truncate, widthOf, wrap } from '../../src/present/columns.js';
import { safeJson, safeLine, safeText } from '../../src/present/safe.js';

const holds = (...args) => fc.assert(fc.property(...args), { seed: 1888, numRuns: 400 });
const madeOf = (...pieces) =>
  fc.string({
    unit: fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 1 })),
    maxLength: 30,
  });
const wild = madeOf(
  '\x1b',
  '\x1b[2J',
  '\x1b]0;x\x07',
  '\x9b',
  '\r',
  '\n',
  '\t',
  '\u202e',
  '\u0301',
  '🥁',
  '👩🏿‍🌾',
  '长',
  'ç',
  ' ',
  'a',
);
const addressLike = fc
  .tuple(
    fc.constantFrom('', 'http://', 'https://mucua.example', 'mucua.example/'),
    madeOf('/', '/', '.', ':', '%', '?', '@', 'a', '/api/v2', '/pt-BR', '/midia/'),
  )
  .map((parts) => parts.join(''));

/** `undefined` for a clear refusal; any other error is a fault. */
function attempt(parse, text) {
  try {
    return parse(text);
  } catch (error) {
    if (isFailure(error, 'bad_address', 'bad_reference')) return undefined;
    throw error;
  }
}

describe('addresses', () => {
  test.each([
    [' Mucua.Example ', 'https://mucua.example'],
    ['mucua.example:8443/api/v2/', 'https://mucua.example:8443'],
    ['HTTP://mucua.example:80/pt-BR/archive?q=1#x', 'http://mucua.example'],
    ['https://mucua.example/rede/api/v2/acervo/find', 'https://mucua.example/rede'],
    ...[
      '',
      '/pasta',
      'duas palavras',
      'ftp://mucua.example',
      'ana:x@mucua.example',
      'http:/mucua.example',
      'https//mucua.example',
    ].map((text) => [text, undefined]),
  ])('%j is %s', (text, site) => {
    expect(attempt(siteAddress, text)).toBe(site);
  });

  test('any text is refused, or gives a site that reads as itself', () =>
    holds(addressLike, (text) => {
      const site = attempt(siteAddress, text);
      if (site) expect([siteAddress(site), siteAddress(`${site}/api/v2`)]).toEqual([site, site]);
    }));

  test('a fingerprint is the same in every spelling', () =>
    holds(fc.uint8Array({ minLength: 32, maxLength: 32 }), (bytes) => {
      const pairs = Buffer.from(bytes).toString('hex').match(/../g);
      const usual = pairs.join(':').toUpperCase();
      for (const text of [pairs.join(''), pairs.join(' '), `sha256 Fingerprint=${usual}\n`])
        expect(parseFingerprint(text)).toBe(usual);
    }));
});

describe('references', () => {
  const id = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !/^\.{1,2}$/.test(text));

  test("an item's web page leads back to it", () =>
    holds(fc.constantFrom('midia', 'artigo'), id, id, id, (kind, galaxia_smid, mucua_smid, slug) => {
      const place = { galaxia_smid, mucua_smid };
      const page = webPageOf(
        { kind, slug, ...place },
        { galaxias: [], mucuas: [] },
        'https://mucua.example',
        'pt-BR',
      );
      expect(parseReference(page)).toEqual({ id: slug, place, kind, site: 'https://mucua.example' });
    }));

  test('any text is refused, or names no empty or dotted segment', () =>
    holds(addressLike, (text) => {
      const reference = attempt(parseReference, text);
      for (const part of reference ? [reference.id, ...Object.values(reference.place ?? {})] : [])
        expect(part).not.toMatch(/^\.{0,2}$/);
    }));
});

describe('text for a terminal', () => {
  test('holds no control or direction code, and cleaning twice changes nothing', () =>
    holds(wild, (text) => {
      expect(safeText(text)).not.toMatch(/[^\P{Cc}\n]|\p{Bidi_Control}/u);
      expect(safeLine(text)).not.toMatch(/[\p{Cc}\u2028\u2029]/u);
      expect(safeLine(safeLine(text))).toBe(safeLine(text));
    }));

  test('JSON keeps every value', () =>
    holds(wild, (text) => {
      expect(JSON.parse(safeJson({ text }))).toEqual({ text });
      expect(safeJson({ text })).not.toMatch(/[\p{Cc}\u202e]/u);
    }));

  test('a cell is exactly as wide as asked, and cut only when it must be', () =>
    holds(wild, fc.nat(40), fc.boolean(), (text, width, alignRight) => {
      expect(stringWidth(fit(text, width, alignRight))).toBe(width);
      if (stringWidth(safeLine(text)) <= width) expect(truncate(text, width)).toBe(safeLine(text));
    }));

  test('the quick measure agrees with the thorough one', () => {
    const characters = Array.from({ length: 0x2100 - 0x20 }, (_, index) =>
      safeLine(String.fromCharCode(0x20 + index)),
    );
    expect(characters.filter((text) => widthOf(text) !== stringWidth(text))).toEqual([]);
  });

  test('wrapping fits the width and loses no letter', () =>
    holds(
      fc.string({ unit: fc.constantFrom('a', 'ç', '长', '🥁', ' ', '\n'), maxLength: 80 }),
      fc.integer({ min: 2, max: 30 }),
      (text, width) => {
        const lines = wrap(text, width);
        expect(lines.filter((line) => stringWidth(line) > width)).toEqual([]);
        expect(lines.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      },
    ));

  test('a table fits, and never shortens an identifier', () =>
    holds(
      fc.array(wild, { minLength: 1, maxLength: 4 }),
      fc.integer({ min: 30, max: 120 }),
      (rows, width) => {
        const columns = [
          { header: 'Smid', value: () => 'x'.repeat(13) },
          { header: 'Title', value: (row) => row, flexible: true },
          { header: 'Tags', value: (row) => row, flexible: true, optional: true },
        ];
        const widths = sizeColumns(columns, rows, width).map((column) => column.width);
        expect(widths[0]).toBe(13);
        expect(widths.reduce((sum, each) => sum + 2 + each)).toBeLessThanOrEqual(width);
      },
    ));
});
