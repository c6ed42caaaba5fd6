import { type Likeness, LIKENESS_SIDE } from '../../domain/likeness.js';
import { OpenFile } from '../metadata/open-file.js';
import { decodeSmall } from './decode.js';
import { resized } from './resize.js';

/** `resized` reads this many pixels a side of each square, so two steps read enough of a large picture. */
const STEP = 8;

/** `undefined` for what is no JPEG or PNG, and for a large one with no preview among its tags. */
export async function likenessOf(location: string | Buffer): Promise<Likeness | undefined> {
  const file = new OpenFile(location);
  const pixels = await decodeSmall(file).finally(() => file.close());
  if (!pixels) return undefined;
  const side = LIKENESS_SIDE;
  const { data } = resized(resized(pixels, side * STEP, side * STEP), side, side);
  const greyAt = (at: number): number =>
    0.3 * (data[at * 4] ?? 0) + 0.59 * (data[at * 4 + 1] ?? 0) + 0.11 * (data[at * 4 + 2] ?? 0);
  return Buffer.from(Array.from({ length: side * side }, (_, at) => Math.round(greyAt(at)))).toString(
    'base64',
  );
}
