import type { ColourDepth } from '../../style.js';
import { decodePicture, type Pixels } from './decode.js';
import { halfBlockLine, rampLine, type Rgb } from './paint.js';

export { decodePicture };

/** Enough samples to smooth a dot, without reading every pixel of a large photo. */
const SAMPLES_A_SIDE = 8;

/** A JPEG or PNG in at most `columns` by `rows` cells, each two dots tall. Fails as `bad_picture`. */
export async function pictureLines(
  bytes: Buffer,
  columns: number,
  rows: number,
  depth: ColourDepth,
): Promise<string[]> {
  return linesOfPixels(await decodePicture(bytes), columns, rows, depth);
}

export function linesOfPixels(pixels: Pixels, columns: number, rows: number, depth: ColourDepth): string[] {
  const scale = Math.min(columns / pixels.width, (rows * 2) / pixels.height);
  if (!(scale > 0)) return [];
  const across = Math.max(1, Math.round(pixels.width * scale));
  const down = Math.max(1, Math.round((pixels.height * scale) / 2)) * 2;
  const dots = (y: number): Rgb[] =>
    Array.from({ length: across }, (_, x) => averageAt(pixels, x / across, y / down, 1 / across, 1 / down));
  return Array.from({ length: down / 2 }, (_, row) => {
    const [upper, lower] = [dots(row * 2), dots(row * 2 + 1)];
    return depth === 'none' ? rampLine(upper, lower) : halfBlockLine(upper, lower, depth);
  });
}

/** The mean colour of a box given in shares of the picture. What is transparent lies on white. */
function averageAt({ width, height, data }: Pixels, x: number, y: number, wide: number, tall: number): Rgb {
  const channel = (offset: number): number => {
    let sum = 0;
    for (let sample = 0; sample < SAMPLES_A_SIDE ** 2; sample++) {
      const column = Math.floor((x + (wide * ((sample % SAMPLES_A_SIDE) + 0.5)) / SAMPLES_A_SIDE) * width);
      const row = Math.floor(
        (y + (tall * (Math.floor(sample / SAMPLES_A_SIDE) + 0.5)) / SAMPLES_A_SIDE) * height,
      );
      const at = (row * width + column) * 4;
      const alpha = (data[at + 3] ?? 255) / 255;
      sum += (data[at + offset] ?? 0) * alpha + 255 * (1 - alpha);
    }
    return Math.round(sum / SAMPLES_A_SIDE ** 2);
  };
  return [channel(0), channel(1), channel(2)];
}
