import stringWidth from 'string-width';
import { expect, it } from 'vitest';
import { narrowWidth } from '../../src/present/narrow.js';

const NARROW = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code))
  .filter((character) => narrowWidth(character) !== undefined)
  .join('');

it('measures as string-width does wherever it answers', () => {
  expect(NARROW).toMatch(/a.*ç.*….*─.*▸/);
  expect([...NARROW].filter((character) => stringWidth(character) !== 1)).toEqual([]);
  expect(narrowWidth(`\x1b[1;33m${NARROW}\x1b[m`)).toBe(stringWidth(NARROW));
});

it.each(['漢', '🥁', 'e\u0301', '▶\ufe0f', 'a\tb', '\x1b[2J'])(
  'leaves %j to be measured properly',
  (text) => {
    expect(narrowWidth(text)).toBeUndefined();
  },
);
