import { setMaxListeners } from 'node:events';
import type { Traffic } from './traffic.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** For each read that may be ahead of this one. */
const TIMEOUTS_IN_A_QUEUE = 2;

/**
 * Aborts a request that has gone silent. It runs only while we are waiting on the network. With `traffic`, a
 * request is not silent while others are heard, up to a point: on a slow link it may be queued behind them.
 */
export class Watchdog {
  readonly #controller = new AbortController();
  readonly #caller: AbortSignal | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isOver = false;
  /** The seconds of silence that ended the request, if silence did. */
  silentFor: number | undefined;

  constructor(
    caller: AbortSignal | undefined,
    private readonly traffic?: Traffic,
  ) {
    this.#caller = caller;
    if (caller) setMaxListeners(0, caller);
    if (caller?.aborted) this.#abort();
    caller?.addEventListener('abort', this.#abort);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  expect(seconds: number): void {
    this.pause();
    if (this.#isOver) return;
    const { traffic } = this;
    const wait = Math.min(seconds * 1000, LONGEST_TIMER_MS);
    const latest = performance.now() + wait * TIMEOUTS_IN_A_QUEUE * (traffic?.most ?? 0);
    const onSilence = (): void => {
      const left = Math.min(latest, (traffic?.heardAt ?? -Infinity) + wait) - performance.now();
      if (left > 0) return void (this.#timer = setTimeout(onSilence, left));
      this.silentFor = Math.round(seconds);
      this.#abort();
    };
    this.#timer = setTimeout(onSilence, wait);
  }

  /** Bytes have come. */
  heard(): void {
    this.pause();
    if (this.traffic) this.traffic.heardAt = performance.now();
  }

  pause(): void {
    clearTimeout(this.#timer);
  }

  stop(): void {
    this.#isOver = true;
    this.pause();
    this.#caller?.removeEventListener('abort', this.#abort);
  }

  readonly #abort = (): void => this.#controller.abort();
}
