import type { Protocol } from '../../../domain/pictures.js';
import type { Pixels } from '../../../files/picture/decode.js';
import type { Graphics } from './detect.js';
import { resized } from '../../../files/picture/resize.js';

interface Cells {
  columns: number;
  rows: number;
}

/** Real pixels. They are always encoded anew: the bytes that a mucua sent never reach the terminal. */
export interface Graphic extends Cells {
  /** Draws it from the cursor, which may be left anywhere. */
  draw: string;
  /** Takes it away, where writing over its cells does not. */
  erase: string;
}

/** Two seconds of a slow link, with the frame around it. */
export const MOST_SLOW_BYTES = 9000;

/** xterm cuts a sixel off there, and no thumbnail has more. */
const MOST_PIXELS_A_SIDE = 1000;
const SHRINK = 0.95;
const SIXEL_BAND = 6;
const KITTY_CHUNK = /.{1,4096}/g;
const KITTY_ERASE = '\x1b_Ga=d,d=A,q=2\x1b\\';

/** The picture as large as fits in `room`. To stay within `budget` bytes it loses detail; a sixel also gets smaller. */
export async function graphicOf(
  pixels: Pixels,
  room: Cells,
  { protocol, cell }: Graphics,
  budget = Infinity,
): Promise<Graphic | undefined> {
  const fits = Math.min(
    (room.columns * cell.width) / pixels.width,
    (room.rows * cell.height) / pixels.height,
  );
  const isScaled = protocol !== 'sixel';
  const cellsAt = (scale: number): Cells => ({
    columns: Math.min(room.columns, Math.ceil((pixels.width * scale) / cell.width)),
    rows: Math.min(room.rows, Math.ceil((pixels.height * scale) / cell.height)),
  });
  let scale = Math.min(
    fits,
    isScaled ? 1 : Infinity,
    MOST_PIXELS_A_SIDE / Math.max(pixels.width, pixels.height),
  );
  for (;;) {
    const width = Math.floor(pixels.width * scale);
    // A part of a band would spill into the row below.
    const step = isScaled ? 1 : SIXEL_BAND;
    const height = Math.floor((pixels.height * scale) / step) * step;
    if (width < 1 || height < 1) return undefined;
    const cells = cellsAt(isScaled ? fits : scale);
    const draw = await ENCODERS[protocol](resized(pixels, width, height), cells, budget < Infinity);
    if (draw.length <= budget) return { ...cells, draw, erase: protocol === 'kitty' ? KITTY_ERASE : '' };
    scale *= SHRINK * Math.sqrt(budget / draw.length);
  }
}

/** `isThrifty` gives up colours to save bytes. */
const ENCODERS: Record<Protocol, (pixels: Pixels, cells: Cells, isThrifty: boolean) => Promise<string>> = {
  async kitty({ width, height, data }, { columns, rows }, isThrifty) {
    const { PNG } = (await import('pngjs')).default;
    const png = new PNG({ width, height });
    png.data = Buffer.from(isThrifty ? data.map((value) => Math.round(value / 17) * 17) : data);
    const chunks = PNG.sync.write(png, { colorType: 2 }).toString('base64').match(KITTY_CHUNK) ?? [];
    const first = `a=T,f=100,q=2,C=1,c=${columns},r=${rows},`;
    return chunks
      .map((chunk, at) => `\x1b_G${at === 0 ? first : ''}m=${Number(at < chunks.length - 1)};${chunk}\x1b\\`)
      .join('');
  },
  async iterm(pixels, { columns, rows }, isThrifty) {
    const { data } = (await import('jpeg-js')).default.encode(pixels, isThrifty ? 45 : 85);
    return `\x1b]1337;File=inline=1;size=${data.length};width=${columns};height=${rows}:${data.toString('base64')}\x07`;
  },
  async sixel({ width, height, data }, _cells, isThrifty) {
    // The library assigns to a global that it never declares, which is an error once it is bundled as a module.
    if (!('UPNG' in globalThis)) Object.assign(globalThis, { UPNG: undefined });
    const { image2sixel } = (await import('sixel/lib/SixelEncoder.js')).default;
    return image2sixel(data, width, height, isThrifty ? 16 : 256, 1);
  },
};
