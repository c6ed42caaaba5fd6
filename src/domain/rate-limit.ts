import { type Direction, rateAt, type Timetable } from './timetable.js';

const SLICE_MS = 100;

/** One limit for any number of transfers. */
export class RateLimit {
  /** When the bytes let through so far will have been paid for. */
  #due = 0;

  constructor(
    private readonly timetable: Timetable,
    private readonly direction: Direction,
  ) {}

  /** The same bytes, in slices of about a tenth of a second. A transfer that is cancelled stops at the next one. */
  async *paced(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      for (let offset = 0; offset < chunk.length;) {
        const rate = rateAt(this.timetable, this.direction, new Date());
        const slice = chunk.subarray(offset, offset + Math.ceil((rate * SLICE_MS) / 1000));
        const now = performance.now();
        // A stall earns no credit, so the link is never flooded after one.
        this.#due = Math.max(this.#due, now - SLICE_MS) + (slice.length * 1000) / rate;
        if (this.#due > now) await new Promise((resolve) => setTimeout(resolve, this.#due - now));
        offset += slice.length;
        yield slice;
      }
    }
  }
}

export function uploadLimit({ timetable }: { timetable?: Timetable }): RateLimit | undefined {
  return timetable && new RateLimit(timetable, 'up');
}
