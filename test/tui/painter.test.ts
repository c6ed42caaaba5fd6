import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Painter } from '../../src/tui/terminal/painter.js';
import { glass } from '../support/glass.js';

const painter = (abilities = {}) => new Painter({ hasColour: true, isAscii: false, ...abilities });

it('leaves exactly the last frame on the screen, whatever came before', () => {
  const piece = fc.constantFrom(
    'a',
    'ç',
    ' ',
    '          ',
    '▸',
    '🥁',
    'jongo',
    '\x1b[1mB\x1b[22m',
    '\x1b[33mY\x1b[39m',
  );
  const frame = fc.array(
    fc.array(piece, { maxLength: 9 }).map((pieces) => pieces.join('')),
    { maxLength: 5 },
  );
  const property = fc.property(fc.array(frame, { minLength: 1, maxLength: 6 }), (frames) => {
    const [screen, paint] = [glass(), painter()];
    for (const lines of frames) screen.write(paint.paint(lines.join('\n'), 5));
    const expected = frames.at(-1).map((line) => stripVTControlCharacters(line).trimEnd());
    expect(screen.text()).toBe(expected.join('\n').trimEnd());
    expected.forEach((line, row) =>
      [...line].forEach(
        (text, column) =>
          text !== ' ' && expect(screen.styleAt(row, column)).toBe({ B: '1', Y: '33' }[text] ?? ''),
      ),
    );
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

it('sends nothing for the same frame, and one cell for one letter', () => {
  const paint = painter();
  paint.paint('Acervo\n/ jong          1 imagem', 24);
  expect(paint.paint('Acervo\n/ jong          1 imagem', 24)).toBe('');
  expect(paint.paint('Acervo\n/ jongo         1 imagem', 24)).toBe('\x1b[2;7Ho');
});

it('keeps emphasis but no colour, and only ASCII, where that is all there is', () => {
  const frame = '\x1b[33m▸ \x1b[1mCanção…\x1b[22m\x1b[39m';
  expect(painter({ hasColour: false, isAscii: true }).paint(frame, 1)).toBe('\x1b[1H> \x1b[1mCancao~\x1b[m');
});

it('keeps every letter and column after an emoji, however wide the terminal draws it', () => {
  expect(painter().paint('👩🏽‍🌾 Roça    vídeo', 1)).toBe('\x1b[1H\x1b[K👩🏽‍🌾\x1b[3G Roça    vídeo');
});

it('lets no control code through but styles', () => {
  expect(painter().paint('a\x1b]0;t\x07\r\x9b', 1)).toBe('\x1b[1Ha]0;t');
});
