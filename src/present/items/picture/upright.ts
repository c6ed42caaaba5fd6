import type { Pixels } from './decode.js';

/** Where EXIF's orientations 2 to 8 put the stored pixels. A phone held upright writes 6. */
const TURNS: Record<number, { swaps?: true; flipsX?: true; flipsY?: true }> = {
  2: { flipsX: true },
  3: { flipsX: true, flipsY: true },
  4: { flipsY: true },
  5: { swaps: true },
  6: { swaps: true, flipsY: true },
  7: { swaps: true, flipsX: true, flipsY: true },
  8: { swaps: true, flipsX: true },
};

/** The picture the way up that it was taken. */
export function upright(stored: Pixels, orientation = 1): Pixels {
  const turn = TURNS[orientation];
  if (!turn) return stored;
  const [width, height] = turn.swaps ? [stored.height, stored.width] : [stored.width, stored.height];
  const data = new Uint8Array(stored.data.length);
  for (let at = 0; at < width * height; at++) {
    const column = at % width;
    const row = (at - column) / width;
    const x = turn.swaps ? row : column;
    const y = turn.swaps ? column : row;
    const from =
      (turn.flipsY ? stored.height - 1 - y : y) * stored.width + (turn.flipsX ? stored.width - 1 - x : x);
    for (let channel = 0; channel < 4; channel++)
      data[at * 4 + channel] = stored.data[from * 4 + channel] ?? 0;
  }
  return { width, height, data };
}
