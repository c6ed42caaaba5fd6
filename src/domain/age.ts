import { Failure } from './failure.js';

const UNIT_SECONDS = new Map([
  ['s', 1],
  ['m', 60],
  ['min', 60],
  ['h', 3600],
  ['d', 86_400],
  ['w', 604_800],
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

const DATE = /^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(Z|[+-]\d\d:\d\d)?)?)?)?$/;

/** The ISO 8601 time that an age (`7d`) or a date (`2024`, `2024-03`, `2024-03-09 14:00`) points to. */
export function parseSince(value: string, now: number = Date.now()): string {
  const [, year, month = '01', day = '01', time = '00:00', zone = ''] = DATE.exec(value.trim()) ?? [];
  const date = `${year}-${month}-${day}`;
  try {
    if (!year) return new Date(now - parseAge(value) * 1000).toISOString();
    // `Date` takes 30 February for a day of March.
    if (new Date(date).toISOString().startsWith(date))
      return new Date(`${date}T${time}${zone}`).toISOString();
  } catch {
    // Neither an age nor a time that exists.
  }
  throw new Failure('bad_since', { value });
}

/** The first instant after a date such as `2024` or `2024-03`, so that all of it counts. Otherwise as `parseSince`. */
export function parseUntil(value: string): string {
  const end = new Date(parseSince(value));
  const [, year, month, day, time] = DATE.exec(value.trim()) ?? [];
  if (!year || time) return end.toISOString();
  if (day) end.setDate(end.getDate() + 1);
  else end.setMonth(end.getMonth() + (month ? 1 : 12));
  return end.toISOString();
}
