import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wrapProse } from '../../src/present/prose.js';

test('an address and a closing command stay whole, however long', () => {
  expect(
    wrapProse('See https://mucua.example/a/b and then run: bbx config set slow on', 20).split('\n'),
  ).toEqual(['See', 'https://mucua.example/a/b', 'and then run:', 'bbx config set slow on']);
});

test('wrapping only turns spaces into line ends, and leaves no line too long that it could break', () => {
  const sentences = fc.array(fc.stringMatching(/^[a-zçã]{0,12}$/)).map((words) => words.join(' '));
  fc.assert(
    fc.property(sentences, fc.integer({ min: 12, max: 80 }), (sentence, width) => {
      const lines = wrapProse(sentence, width).split('\n');
      expect(lines.join(' ')).toBe(sentence);
      expect(lines.filter((line) => line.length > width)).toEqual([]);
    }),
    { seed: 1 },
  );
});
