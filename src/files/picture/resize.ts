import type { Pixels } from './decode.js';

/** Enough samples to smooth a dot, without reading every pixel of a large photo. */
const MOST_SAMPLES_A_SIDE = 8;
const WHITE = 255;

/** The picture at another size, each pixel the mean of those that it covers. What is transparent lies on white. */
export function resized(from: Pixels, width: number, height: number): Pixels {
  const [wide, tall] = [from.width / width, from.height / height];
  const side = Math.min(MOST_SAMPLES_A_SIDE, Math.ceil(Math.max(wide, tall)));
  const data = new Uint8Array(width * height * 4).fill(WHITE);
  for (let at = 0; at < width * height; at++) {
    const [x, y] = [at % width, Math.floor(at / width)];
    let [red, green, blue] = [0, 0, 0];
    for (let sample = 0; sample < side * side; sample++) {
      const column = Math.floor((x + ((sample % side) + 0.5) / side) * wide);
      const row = Math.floor((y + (Math.floor(sample / side) + 0.5) / side) * tall);
      const source = (row * from.width + column) * 4;
      const opacity = (from.data[source + 3] ?? WHITE) / WHITE;
      const paper = WHITE * (1 - opacity);
      red += (from.data[source] ?? 0) * opacity + paper;
      green += (from.data[source + 1] ?? 0) * opacity + paper;
      blue += (from.data[source + 2] ?? 0) * opacity + paper;
    }
    data[at * 4] = Math.round(red / side ** 2);
    data[at * 4 + 1] = Math.round(green / side ** 2);
    data[at * 4 + 2] = Math.round(blue / side ** 2);
  }
  return { width, height, data };
}
