import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, isOutage, type Outage } from '../../domain/failure.js';

/** How every wait in bbx grows. */
const BACKOFF = { firstMs: 250, factor: 2, longestMs: 8000 };
const DEFAULT_WAIT_SECONDS = 3;

export interface Patience {
  /** How long to keep trying through an outage. */
  waitSeconds?: number;
  signal?: AbortSignal;
  onOutage?: (outage: Outage) => void;
}

/** Growing pauses between the tries of one thing. */
export class Backoff {
  #delay = BACKOFF.firstMs;

  constructor(private readonly signal: AbortSignal | undefined) {}

  /** Ends by `deadline`, a time of `performance.now()`. Fails as `interrupted` when the signal fires. */
  async pause(deadline: number): Promise<void> {
    const delay = Math.max(0, Math.min(this.#delay, deadline - performance.now()));
    this.#delay = Math.min(this.#delay * BACKOFF.factor, BACKOFF.longestMs);
    await sleep(delay, undefined, { signal: this.signal }).catch(() => {
      throw new Failure('interrupted', {});
    });
  }
}

/** Runs `attempt` again, with growing pauses, until the outage has lasted `waitSeconds`. */
export async function throughOutage<T>(
  attempt: () => Promise<T>,
  { waitSeconds = DEFAULT_WAIT_SECONDS, signal, onOutage }: Patience,
  mayRepeat: (error: unknown) => error is Failure = isOutage,
): Promise<T> {
  let deadline: number | undefined;
  for (const backoff = new Backoff(signal); ;) {
    const started = performance.now();
    try {
      return await attempt();
    } catch (error) {
      if (!mayRepeat(error)) throw error;
      // Silence was already part of the outage; a reset may come after an hour of good progress.
      deadline ??= (error.kind === 'timed_out' ? started : performance.now()) + waitSeconds * 1000;
      const left = deadline - performance.now();
      if (left <= 0) throw error;
      onOutage?.({ failure: error, secondsLeft: Math.ceil(left / 1000) });
      await backoff.pause(deadline);
    }
  }
}
