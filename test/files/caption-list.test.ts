import fc from 'fast-check';
import { expect, test } from 'vitest';
import { captionsIn } from '../../src/files/caption-list.js';

test('a caption is the line that names a file, and the lines below it that name none', () => {
  expect(
    captionsIn('Fotos de 2019\r\nIMG_01, IMG_02: a roda\r\n\r\nno terreiro\r\nver casa velha.jpg.'),
  ).toEqual([
    { names: ['IMG_01', 'IMG_02'], text: 'IMG_01, IMG_02: a roda\nno terreiro' },
    { names: ['ver casa velha.jpg', 'casa velha.jpg', 'velha.jpg'], text: 'ver casa velha.jpg.' },
  ]);
});

test('finds a name whatever stands around it', () => {
  const text = fc.string({ unit: 'binary' });
  fc.assert(
    fc.property(text, text, (before, after) =>
      captionsIn(`${before} DSC0046 ${after}`).some(({ names }) => names.includes('DSC0046')),
    ),
    { seed: 2 },
  );
});
