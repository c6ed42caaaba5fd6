import { Failure } from '../../domain/failure.js';
import type { Content } from '../metadata/open-file.js';

/** Four bytes a pixel: red, green, blue, alpha. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

/** Thumbnails are 600 px wide, but an avatar may be a phone's photo as it was taken. */
const MAX_MEGAPIXELS = 25;
const MAX_DECODER_MEGABYTES = 512;
/** Decoding takes about a second for this many. */
const QUICK_MEGAPIXELS = 6;
const QUICK_BYTES = 10_000_000;

export async function decodePicture(bytes: Buffer): Promise<Pixels> {
  const pixels = await decodeUpTo(bytes, MAX_MEGAPIXELS);
  if (!pixels) throw new Failure('bad_picture', { megapixels: MAX_MEGAPIXELS });
  return pixels;
}

/** The picture at any size that is quick to get: a large photo's own preview, or else all of one that is not large. */
export async function decodeSmall(file: Content): Promise<Pixels | undefined> {
  const { orientationOf, previewOf } = await import('../metadata/picture.js');
  const preview = previewOf(file.head);
  // An editor may leave an old preview, so a picture that is quick to decode speaks for itself.
  const isLarge = preview && preview.width * preview.height > 1e6;
  const pixels = isLarge && (await decodeUpTo(preview.bytes, QUICK_MEGAPIXELS, 1));
  if (pixels) return upright(withoutBars(pixels, preview.width / preview.height), orientationOf(file.head));
  return file.size > QUICK_BYTES ? undefined : decodeUpTo(file.read(0, file.size), QUICK_MEGAPIXELS);
}

async function decodeUpTo(
  bytes: Buffer,
  megapixels: number,
  orientation?: number,
): Promise<Pixels | undefined> {
  const isPng = bytes.toString('latin1', 1, 4) === 'PNG';
  const decoding = isPng ? decodePng(bytes, megapixels) : decodeJpeg(bytes, megapixels, orientation);
  const pixels = await decoding.catch(() => undefined);
  return pixels?.width && pixels.height ? pixels : undefined;
}

async function decodePng(bytes: Buffer, megapixels: number): Promise<Pixels | undefined> {
  // A small file can claim a huge size, so its header is read first.
  if (bytes.readUInt32BE(16) * bytes.readUInt32BE(20) > megapixels * 1e6) return undefined;
  const { default: pngjs } = await import('pngjs');
  return pngjs.PNG.sync.read(bytes);
}

async function decodeJpeg(bytes: Buffer, megapixels: number, orientation?: number): Promise<Pixels> {
  const [{ default: jpeg }, { orientationOf }] = await Promise.all([
    import('jpeg-js'),
    import('../metadata/picture.js'),
  ]);
  const stored = jpeg.decode(bytes, {
    useTArray: true,
    maxResolutionInMP: megapixels,
    maxMemoryUsageInMB: MAX_DECODER_MEGABYTES,
  });
  return upright(stored, orientation ?? orientationOf(bytes));
}

/** A preview is 4:3, with black above and below a wider picture. `shape` is that picture's width over its height. */
function withoutBars({ width, height, data }: Pixels, shape: number): Pixels {
  const bar = Math.max(0, Math.round((height - width / shape) / 2));
  return {
    width,
    height: height - 2 * bar,
    data: data.subarray(bar * width * 4, (height - bar) * width * 4),
  };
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
