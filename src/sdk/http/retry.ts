import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, isOutage } from '../../domain/failure.js';

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 15_000;
const DEFAULT_WAIT_SECONDS = 3;

export interface Outage {
  failure: Failure;
  /** Until bbx gives up. */
  secondsLeft: number;
}

export interface Patience {
  /** How long to keep trying through an outage. */
  waitSeconds?: number;
  signal?: AbortSignal;
  onOutage?: (outage: Outage) => void;
}

/** Waits, and fails as `interrupted` when the signal fires. */
export async function pause(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  await sleep(milliseconds, undefined, { signal }).catch(() => {
    throw new Failure('interrupted', {});
  });
}

/** Runs `attempt` again, with growing pauses, until the outage has lasted `waitSeconds`. */
export async function throughOutage<T>(
  attempt: () => Promise<T>,
  { waitSeconds = DEFAULT_WAIT_SECONDS, signal, onOutage }: Patience,
  mayRepeat: (error: unknown) => error is Failure = isOutage,
): Promise<T> {
  let deadline: number | undefined;
  for (let delay = FIRST_DELAY_MS; ; delay = Math.min(delay * 2, LONGEST_DELAY_MS)) {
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
      await pause(Math.min(delay, left), signal);
    }
  }
}
