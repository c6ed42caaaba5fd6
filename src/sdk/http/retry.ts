import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, isFailure, isOutage, type Outage } from '../../domain/failure.js';
import type { Traffic } from './traffic.js';

/** How every wait in bbx grows. */
const BACKOFF = { firstMs: 250, factor: 2, longestMs: 8000 };
const DEFAULT_WAIT_SECONDS = 3;
const TRIES_AT_AN_ERROR = 3;

export interface Patience {
  /** How long to keep trying through an outage. */
  waitSeconds?: number;
  signal?: AbortSignal;
  onOutage?: (outage: Outage) => void;
  /** Lets the requests to one mucua back off together. */
  traffic?: Traffic;
}

/** Growing pauses between the tries of one thing. */
export class Backoff {
  #delay = BACKOFF.firstMs;

  constructor(private readonly signal: AbortSignal | undefined) {}

  /** Ends by `deadline`, a time of `performance.now()`. Fails as `interrupted` when the signal fires. */
  async pause(deadline: number, traffic?: Traffic): Promise<void> {
    const delay = Math.max(0, Math.min(this.#delay, deadline - performance.now()));
    this.#delay = Math.min(this.#delay * BACKOFF.factor, BACKOFF.longestMs);
    await sleep(delay, undefined, { signal: this.signal }).catch(() => {
      throw new Failure('interrupted', {});
    });
    await traffic?.turn(delay, deadline, this.signal);
  }
}

/** Runs `attempt` again, with growing pauses, until the outage has lasted `waitSeconds`. */
export async function throughOutage<T>(
  attempt: () => Promise<T>,
  { waitSeconds = DEFAULT_WAIT_SECONDS, signal, onOutage, traffic }: Patience,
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
      await backoff.pause(deadline, traffic);
    }
  }
}

/** For a read. A 500 may be a passing clash in the mucua's git, or may be for good, so it gets only a few tries. */
export async function throughErrors<T>(attempt: () => Promise<T>, { signal }: Patience): Promise<T> {
  const backoff = new Backoff(signal);
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (tries === TRIES_AT_AN_ERROR || !isFailure(error, 'server_error') || error.facts.status !== 500)
        throw error;
      await backoff.pause(Infinity);
    }
  }
}
