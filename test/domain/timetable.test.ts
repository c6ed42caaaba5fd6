import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { parseSince } from '../../src/domain/age.js';
import { isFailure } from '../../src/domain/failure.js';
import { RateLimit } from '../../src/domain/rate-limit.js';
import { parseTimetable, rateAt } from '../../src/domain/timetable.js';

const SEEDED = { seed: 11, numRuns: 300 };
/** 7 January 2024 was a Sunday. */
const at = (day, minute) => new Date(2024, 0, 7 + day, 0, minute);
const clock = (minute) =>
  [Math.floor(minute / 60), minute % 60].map((n) => String(n).padStart(2, '0')).join(':');

test.each([
  ['200k', 'up', 3, 0, 200_000],
  ['1,5 MB/s', 'down', 3, 0, 1_500_000],
  ['0', 'up', 3, 0, Infinity],
  ['100:200', 'down', 3, 0, 200],
  ['07:00,50k 18:00,off', 'up', 1, 419, Infinity],
  ['07:00,50k 18:00,off', 'up', 1, 420, 50_000],
  ['07:00,50k:1M', 'down', 0, 0, 1_000_000],
  ['Mon-07:00,50k friday-18:00,off', 'up', 0, 600, Infinity],
  ['Mon-07:00,50k friday-18:00,off', 'up', 3, 0, 50_000],
])('%s, %s on day %i at minute %i, is %d', (text, direction, day, minute, rate) => {
  expect(rateAt(parseTimetable(text), direction, at(day, minute))).toBe(rate);
});

test.each(['', 'fast', '99', '24:00,1k', '07:00', '07:00,50k 1k', 'Mo-07:00,1k', '07:60,1k', '1k:1k:1k'])(
  '“%s” is refused',
  (text) => {
    expect(() => parseTimetable(text)).toThrow(/^bad_(rate|timetable)/);
  },
);

test('the slot that began last holds, in whatever order they are written', () => {
  const minute = fc.nat(1439);
  const slots = fc.uniqueArray(fc.tuple(minute, fc.nat(900)), { minLength: 1, selector: ([start]) => start });
  fc.assert(
    fc.property(slots, fc.nat(6), minute, (given, day, now) => {
      const text = given.map(([start, rate]) => `${clock(start)},${rate ? `${rate}k` : 'off'}`).join(' ');
      const age = ([start]) => (now - start + 1440) % 1440;
      const [[, rate]] = given.toSorted((first, second) => age(first) - age(second));
      expect(rateAt(parseTimetable(text), 'up', at(day, now))).toBe(rate * 1000 || Infinity);
    }),
    SEEDED,
  );
});

test('any text is understood or refused by name', () => {
  const pieces = [
    '07:00',
    ',',
    ' ',
    '50',
    'k',
    'off',
    ':',
    'Sat-',
    '2024',
    '-02',
    '-30',
    'd',
    '9'.repeat(400),
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces)), (parts) => {
      const outcome = (read) => {
        try {
          return read(parts.join(''));
        } catch (error) {
          return isFailure(error, 'bad_rate', 'bad_timetable', 'bad_since');
        }
      };
      expect(outcome((text) => rateAt(parseTimetable(text), 'up', at(0, 0)) >= 100)).toBe(true);
      expect(outcome((text) => !Number.isNaN(Date.parse(parseSince(text))))).toBe(true);
    }),
    SEEDED,
  );
});

test('--since takes an age or a date that exists', () => {
  const now = Date.UTC(2024, 2, 9);
  expect(
    ['1w', '2024', '2024-03-09 14:00', '2024-03-09T14:00Z'].map((text) => Date.parse(parseSince(text, now))),
  ).toEqual([
    Date.UTC(2024, 2, 2),
    +new Date(2024, 0, 1),
    +new Date(2024, 2, 9, 14),
    Date.UTC(2024, 2, 9, 14),
  ]);
  expect(() => parseSince('2023-02-29')).toThrow(/bad_since/);
});

test('transfers share one limit, and lose no byte', async () => {
  vi.useFakeTimers();
  const limit = new RateLimit(parseTimetable('1k'), 'down');
  let received = 0;
  const transfers = [1, 2, 3].map(async () => {
    for await (const slice of limit.paced([Buffer.alloc(10_000)])) received += slice.length;
  });
  await vi.advanceTimersByTimeAsync(10_000);
  expect(Math.abs(received - 10_000)).toBeLessThanOrEqual(200);
  await vi.runAllTimersAsync();
  await Promise.all(transfers);
  expect(received).toBe(30_000);
});
