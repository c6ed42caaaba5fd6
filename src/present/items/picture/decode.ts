import { Failure } from '../../../domain/failure.js';
import { upright } from './upright.js';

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
