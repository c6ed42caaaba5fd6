const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Aborts a request that has gone silent. It runs only while we are waiting on the network. */
export class Watchdog {
  readonly #controller = new AbortController();
  readonly #caller: AbortSignal | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isOver = false;
  /** The seconds of silence that ended the request, if silence did. */
  silentFor: number | undefined;

  constructor(caller: AbortSignal | undefined) {
    this.#caller = caller;
    if (caller?.aborted) this.#abort();
    caller?.addEventListener('abort', this.#abort);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  expect(seconds: number): void {
    this.pause();
    if (this.#isOver) return;
    const onSilence = (): void => {
      this.silentFor = Math.round(seconds);
      this.#abort();
    };
    this.#timer = setTimeout(onSilence, Math.min(seconds * 1000, LONGEST_TIMER_MS));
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
