import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';
import { describe, expect, it } from 'vitest';
import { decodePicture } from '../../src/files/picture/decode.js';
import { linesOfPixels } from '../../src/present/items/picture/picture.js';

const pictureLines = async (bytes, ...room) => linesOfPixels(await decodePicture(bytes), ...room);

function pixels(width, height, colourAt) {
  const dots = Array.from({ length: width * height }, (_, at) =>
    colourAt(at % width, Math.floor(at / width)),
  );
  return { width, height, data: Buffer.from(dots.flatMap((dot) => [...dot, 255])) };
}
const png = (picture) => PNG.sync.write(Object.assign(new PNG(picture), picture));

describe('a picture in a terminal', () => {
  it('draws two dots a cell, naming each colour once', async () => {
    const flag = png(pixels(4, 2, (_, y) => (y === 0 ? [255, 0, 0] : [0, 0, 255])));
    expect(await pictureLines(flag, 4, 9, 'truecolor')).toEqual([
      '\x1b[38;2;255;0;0;48;2;0;0;255m▀▀▀▀\x1b[39;49m',
    ]);
    expect(await pictureLines(flag, 4, 9, '256')).toEqual(['\x1b[38;5;196;48;5;21m▀▀▀▀\x1b[39;49m']);
  });

  it.each([
    [1, 'top left', 32],
    [2, 'top right', 32],
    [3, 'bottom right', 32],
    [4, 'bottom left', 32],
    [5, 'top left', 16],
    [6, 'top right', 16],
    [7, 'bottom right', 16],
    [8, 'bottom left', 16],
  ])(
    'turns a photo of EXIF orientation %i, so that its first pixel is at the %s',
    async (orientation, corner, width) => {
      const { data } = jpeg.encode(pixels(32, 16, (x, y) => Array(3).fill(x < 8 && y < 8 ? 255 : 0)));
      const exif = Buffer.from(
        `ffe100224578696600004d4d002a00000008000101120003000000010${orientation.toString(16).padStart(3, '0')}000000000000`,
        'hex',
      );
      const photo = await decodePicture(Buffer.concat([data.subarray(0, 2), exif, data.subarray(2)]));
      const [x, y] = [
        corner.endsWith('left') ? 0 : width - 1,
        corner.startsWith('top') ? 0 : photo.height - 1,
      ];
      expect(photo.width).toBe(width);
      expect(photo.data[(y * width + x) * 4]).toBeGreaterThan(200);
    },
  );

  it('keeps a JPEG’s aspect, in plain characters where there is no colour', async () => {
    const { data } = jpeg.encode(
      pixels(32, 32, (x) => Array(3).fill(x < 16 ? 0 : 255)),
      90,
    );
    expect(await pictureLines(data, 80, 2, 'none')).toEqual(['  @@', '  @@']);
  });

  it('refuses what is no picture, or claims to be huge', async () => {
    const huge = png(pixels(1, 1, () => [0, 0, 0])).fill(0x7f, 16, 24);
    for (const bytes of [huge, Buffer.from('<html>'), Buffer.from('\x89PNG', 'latin1'), Buffer.alloc(0)])
      await expect(pictureLines(bytes, 9, 9, '256')).rejects.toMatchObject({ kind: 'bad_picture' });
  });
});
