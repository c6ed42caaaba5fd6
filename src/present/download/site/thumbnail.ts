import jpeg from 'jpeg-js';
import { MOST_COVER_BYTES } from '../../../features/download/site-thumbnails.js';
import { decodePicture } from '../../../files/picture/decode.js';

const [WIDTH, HEIGHT] = [320, 240];
const [QUALITY, LOW_QUALITY] = [65, 20];
const WHITE = 255;

/** The middle of a JPEG or PNG, in a card's shape. It is drawn from the pixels alone, so it holds no metadata. */
export async function thumbnailOf(bytes: Buffer): Promise<Buffer> {
  const { width, height, data } = await decodePicture(bytes);
  const step = Math.min(width / WIDTH, height / HEIGHT);
  const [left, top] = [(width - WIDTH * step) / 2, (height - HEIGHT * step) / 2];
  const small = Buffer.alloc(WIDTH * HEIGHT * 4);
  for (let at = 0; at < WIDTH * HEIGHT; at++) {
    const x = Math.floor(left + (at % WIDTH) * step);
    const y = Math.floor(top + Math.floor(at / WIDTH) * step);
    const side = Math.max(1, Math.floor(step));
    for (let channel = 0; channel < 3; channel++) {
      let sum = 0;
      for (let row = y; row < y + side; row++) {
        for (let from = (row * width + x) * 4, end = from + side * 4; from < end; from += 4) {
          // What is transparent must stay unseen.
          const opacity = (data[from + 3] ?? 0) / WHITE;
          sum += (data[from + channel] ?? 0) * opacity + WHITE * (1 - opacity);
        }
      }
      small[at * 4 + channel] = Math.round(sum / side ** 2);
    }
  }
  const encode = (quality: number): Buffer =>
    jpeg.encode({ width: WIDTH, height: HEIGHT, data: small }, quality).data;
  const usual = encode(QUALITY);
  return usual.length <= MOST_COVER_BYTES ? usual : encode(LOW_QUALITY);
}
