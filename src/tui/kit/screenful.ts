export interface Screenful {
  start: number;
  size: number;
  /** From 1. */
  number: number;
  count: number;
}

/** The part of `total` rows that holds row `index`. Scrolling would resend the screen for every row. */
export function screenfulOf(index: number, total: number, height: number): Screenful {
  const count = Math.max(1, Math.ceil(total / Math.max(1, height)));
  // Even parts: 30 rows in room for 16 are shown as 15 and 15.
  const size = Math.max(1, Math.ceil(total / count));
  const number = Math.min(count, Math.floor(index / size) + 1);
  return { start: (number - 1) * size, size, number, count };
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
