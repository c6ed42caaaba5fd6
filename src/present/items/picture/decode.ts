import { Failure } from '../../../domain/failure.js';

/** Four bytes a pixel: red, green, blue, alpha. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

/** Thumbnails are 600 px wide, but an avatar may be a phone's photo as it was taken. */
const MAX_MEGAPIXELS = 25;
const MAX_DECODER_MEGABYTES = 512;

export async function decodePicture(bytes: Buffer): Promise<Pixels> {
  const decode = bytes.toString('latin1', 1, 4) === 'PNG' ? decodePng : decodeJpeg;
  const pixels = await decode(bytes).catch(() => undefined);
  if (!pixels?.width || !pixels.height) throw new Failure('bad_picture', { megapixels: MAX_MEGAPIXELS });
  return pixels;
}

async function decodePng(bytes: Buffer): Promise<Pixels | undefined> {
  // A small file can claim a huge size, so its header is read first.
  if (bytes.readUInt32BE(16) * bytes.readUInt32BE(20) > MAX_MEGAPIXELS * 1e6) return undefined;
  const { default: pngjs } = await import('pngjs');
  return pngjs.PNG.sync.read(bytes);
}

async function decodeJpeg(bytes: Buffer): Promise<Pixels> {
  const [{ default: jpeg }, { orientationOf }] = await Promise.all([
    import('jpeg-js'),
    import('../../../files/metadata/picture.js'),
  ]);
  const stored = jpeg.decode(bytes, {
    useTArray: true,
    maxResolutionInMP: MAX_MEGAPIXELS,
    maxMemoryUsageInMB: MAX_DECODER_MEGABYTES,
  });
  return upright(stored, orientationOf(bytes));
}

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
function upright(stored: Pixels, orientation = 1): Pixels {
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
