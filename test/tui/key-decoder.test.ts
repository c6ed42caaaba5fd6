import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { KeyDecoder } from '../../src/tui/terminal/key-decoder.js';

function decoder() {
  const keys = [];
  return { keys, input: new KeyDecoder((key) => keys.push(key)) };
}

const SAMPLES = [
  ['ç', { name: 'ç', text: 'ç' }],
  ['🥁', { name: '🥁', text: '🥁' }],
  ['j', { name: 'j', text: 'j' }],
  [' ', { name: 'space', text: ' ' }],
  ['\r\n', { name: 'enter' }],
  ['\x7f', { name: 'backspace' }],
  ['\x13', { name: 'ctrl+s' }],
  ['\x1b[A', { name: 'up' }],
  ['\x1bOB', { name: 'down' }],
  ['\x1b[1;5C', { name: 'right' }],
  ['\x1b[6~', { name: 'pagedown' }],
  ['\x1b[200~um\r\rdois\x1b[A\x1b[201~', { name: 'paste', text: 'um\r\rdois\x1b[A' }],
];

it('gives the same keys however the bytes are split', () => {
  const property = fc.property(
    fc.array(fc.constantFrom(...SAMPLES)),
    fc.infiniteStream(fc.integer({ min: 1, max: 9 })),
    (typed, sizes) => {
      const { keys, input } = decoder();
      const bytes = Buffer.from(typed.map(([sequence]) => sequence).join(''));
      for (let at = 0; at < bytes.length;) input.feed(bytes.subarray(at, (at += sizes.next().value)));
      expect(keys).toEqual(typed.map(([, key]) => key));
    },
  );
  fc.assert(property, { seed: 11, numRuns: 300 });
});

it('takes an arrow split by 100 ms as one arrow, and a lone Esc as Esc', () => {
  vi.useFakeTimers();
  const { keys, input } = decoder();
  input.feed('\x1b');
  vi.advanceTimersByTime(100);
  input.feed('[B\x1b');
  vi.runAllTimers();
  input.feed('\x1bq');
  expect(keys.map(({ name }) => name)).toEqual(['down', 'escape', 'escape', 'q']);
});

it('never lets the rest of a stalled paste act as keys', () => {
  vi.useFakeTimers();
  const { keys, input } = decoder();
  input.feed('\x1b[200~um');
  vi.runAllTimers();
  input.feed('\rq\x1b[201~');
  expect(keys).toEqual([
    { name: 'paste', text: 'um' },
    { name: 'paste', text: '\rq' },
  ]);
});

it('drops sequences that it does not know', () => {
  const { keys, input } = decoder();
  input.feed('\x1b[15~\x1b[?1;2ca');
  expect(keys).toEqual([{ name: 'a', text: 'a' }]);
});
