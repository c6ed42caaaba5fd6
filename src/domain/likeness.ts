/** A picture as a blur of grey squares, which a resized or recompressed copy shares. It may hide a file, but proves nothing. */

/** One byte a square, in base64. */
export type Likeness = string;

export const LIKENESS_SIDE = 12;
/** Two pictures differ by at most this part of their contrast, and this much in brightness. */
const MOST_DIFFERENCE = 0.2;
const MOST_BRIGHTER = 12;
/** Below this, a picture is a blank that resembles any other. */
const LEAST_CONTRAST = 2;

interface Blur {
  brightness: number;
  /** Each square's distance from `brightness`. */
  squares: Float32Array;
  /** The sum of their squares. */
  energy: number;
}

export class Lookalikes<T> {
  readonly #all: (Blur & { value: T })[] = [];

  get isEmpty(): boolean {
    return this.#all.length === 0;
  }

  add(likeness: Likeness | undefined, value: T): void {
    const blur = blurOf(likeness);
    if (blur) this.#all.push({ ...blur, value });
  }

  find(likeness: Likeness | undefined): T | undefined {
    const blur = blurOf(likeness);
    return blur && this.#all.find((other) => areAlike(blur, other))?.value;
  }
}

function blurOf(likeness: Likeness = ''): Blur | undefined {
  const greys = Buffer.from(likeness, 'base64');
  const brightness = greys.reduce((sum, grey) => sum + grey, 0) / greys.length;
  const squares = Float32Array.from(greys, (grey) => grey - brightness);
  const energy = squares.reduce((sum, square) => sum + square ** 2, 0);
  return energy > LEAST_CONTRAST ** 2 * greys.length ? { brightness, squares, energy } : undefined;
}

function areAlike(one: Blur, other: Blur): boolean {
  if (Math.abs(one.brightness - other.brightness) > MOST_BRIGHTER) return false;
  let room = MOST_DIFFERENCE ** 2 * Math.max(one.energy, other.energy);
  for (let at = 0; at < one.squares.length && room >= 0; at++)
    room -= ((one.squares[at] ?? 0) - (other.squares[at] ?? 0)) ** 2;
  return room >= 0;
}
