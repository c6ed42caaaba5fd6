import type { HttpRequest } from './message.js';
import type { Watchdog } from './watchdog.js';

const BYTES_PER_EXTRA_TIMEOUT = 32 * 1024;
const MOST_BYTES_IN_FLIGHT = 1024 * 1024;

/** A request's body under watch. undici pulls it only once connected, so it tells how far a failed request got. */
export class OutgoingBody {
  sent = 0;
  isWhole = false;
  /** When its last byte was handed over, by `performance.now()`. */
  endedAt = -Infinity;
  /** What went wrong in reading it, which is no fault of the link. */
  fault: unknown;

  constructor(
    private readonly request: HttpRequest,
    private readonly watchdog: Watchdog,
    private readonly timeoutSeconds: number,
  ) {}

  async *chunks(): AsyncGenerator<Uint8Array> {
    const { request, watchdog } = this;
    watchdog.pause();
    try {
      for await (const chunk of request.payload?.open() ?? []) {
        this.sent += chunk.length;
        this.isWhole = this.sent === request.payload?.length;
        watchdog.expect(this.#patience());
        yield chunk;
        watchdog.pause();
      }
    } catch (error) {
      this.fault = error;
      throw error;
    }
    this.isWhole = true;
    this.endedAt = performance.now();
    watchdog.expect(Math.max(this.#patience(), request.replySeconds ?? 0));
  }

  /** Bytes handed to the kernel may still be crawling along a slow link. */
  #patience(): number {
    return this.timeoutSeconds * (1 + Math.min(this.sent, MOST_BYTES_IN_FLIGHT) / BYTES_PER_EXTRA_TIMEOUT);
  }
}
