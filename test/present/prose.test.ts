import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wrapProse } from '../../src/present/prose.js';

test('an address and a closing command stay whole, however long', () => {
  expect(
    wrapProse('See https://mucua.example/a/b and then run: bbx config set slow on', 20).split('\n'),
  ).toEqual(['See', 'https://mucua.example/a/b', 'and then run:', 'bbx config set slow on']);
});

test('wrapping only turns spaces into line ends, and leaves no line too long that it could break', () => {
  const sentences = fc
    .array(fc.stringMatching(/^[a-zçã]{0,12}$/))
    .map((words) => words.join(' ').trimStart());
  fc.assert(
    fc.property(sentences, fc.integer({ min: 12, max: 80 }), (sentence, width) => {
      const lines = wrapProse(sentence, width).split('\n');
      expect(lines.join(' ')).toBe(sentence);
      expect(lines.filter((line) => line.length > width)).toEqual([]);
    }),
    { seed: 1 },
  );
});

test('an example keeps its indent, and a command in a sentence stays on one line', () => {
  expect(wrapProse('  one two three', 10)).toBe('  one two\n  three');
  expect(wrapProse('Run “bbx sync --all” now', 12)).toBe('Run\n“bbx sync --all”\nnow');
  expect(wrapProse("Run bbx backup restore 'my old disk' now", 28)).toContain("'my old disk'");
});
