import { expect, it } from 'vitest';
import { RateMeter, shareDone } from '../../src/domain/progress.js';

const EIGHT = { step: 'sending', total: 8, totalBytes: 40_004_000 };

it('gives no estimate from small files for the large ones, and one once these go steadily', () => {
  const meter = new RateMeter();
  for (let done = 0; done <= 4; done++) {
    meter.record({ ...EIGHT, done, bytes: done * 1000 }, done * 1500);
    expect(meter.pace(done * 1500).secondsLeft).toBeUndefined();
  }
  for (let second = 1; second <= 12; second++) {
    meter.record({ ...EIGHT, done: 4, bytes: 4000 + second * 100_000 }, 6000 + second * 1000);
    if (second <= 5) expect(meter.pace(6000 + second * 1000).secondsLeft).toBeUndefined();
  }
  expect(meter.pace(18_000)).toEqual({ bytesPerSecond: 100_000, secondsLeft: 388 });
});

it('fills the bar by files and by bytes alike', () => {
  expect(shareDone({ ...EIGHT, done: 4, bytes: 4000 })).toBeCloseTo(0.25);
  expect(
    shareDone({ done: 0, total: 1, bytes: 30, totalBytes: 100, fileBytes: 30, fileSize: 100 }),
  ).toBeCloseTo(0.3);
});
