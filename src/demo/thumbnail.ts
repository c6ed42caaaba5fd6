import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';

const THUMBNAIL_WIDTH = 600;

/** A JPEG at most 600 px wide, or `undefined` when the bytes are no picture. */
export function thumbnailOf(bytes: Buffer): Buffer | undefined {
  try {
    const source = bytes[0] === 0x89 ? PNG.sync.read(bytes) : jpeg.decode(bytes);
    const step = Math.max(1, source.width / THUMBNAIL_WIDTH);
    const [width, height] = [Math.floor(source.width / step), Math.max(1, Math.floor(source.height / step))];
    const data = Buffer.alloc(width * height * 4);
    for (let pixel = 0; pixel < width * height; pixel++) {
      const from =
        Math.floor(Math.floor(pixel / width) * step) * source.width + Math.floor((pixel % width) * step);
      source.data.copy(data, pixel * 4, from * 4, from * 4 + 4);
    }
    return jpeg.encode({ width, height, data }, 80).data;
  } catch {
    return undefined;
  }
}
