import { Failure } from './failure.js';

const UNIT_SECONDS = new Map([
  ['s', 1],
  ['m', 60],
  ['min', 60],
  ['h', 3600],
  ['d', 86_400],
]);

/** The seconds in `90m`, `2h`, `1h30m`, `1.5d` or a bare number of seconds. */
export function parseAge(value: string): number {
  const text = value
    .toLowerCase()
    .replaceAll(',', '.')
    .trim()
    .replace(/^[\d.]+$/, '$&s');
  const parts = [...text.matchAll(/(\d+(?:\.\d+)?) ?([a-z]+) ?/gy)];
  const seconds = parts.reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_SECONDS.get(unit) ?? NaN),
    0,
  );
  const isWhole = text !== '' && parts.map(([part]) => part).join('') === text;
  if (!isWhole || !Number.isFinite(seconds)) throw new Failure('bad_age', { value });
  return seconds;
}
