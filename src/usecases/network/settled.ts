import { isFailure } from '../../domain/failure.js';
import { pause } from '../../sdk/http/retry.js';
import type { Connection } from '../connection.js';

const GRACE_SECONDS = 20;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 3000;

/**
 * Sends a write once. When its reply is lost the work may be done or still running, so `look` is asked for a
 * while instead of resending. `look` gives `undefined` as long as the work does not show.
 */
export async function settled<T>(
  { client, choices }: Connection,
  write: () => Promise<T>,
  look: () => Promise<T | undefined>,
): Promise<T> {
  try {
    return await write();
  } catch (error) {
    if (!isFailure(error, 'outcome_unknown', 'server_error', 'bad_reply')) throw error;
    // A mucua that has answered, however badly, has stopped working on the request: one look is enough.
    const seconds = error.kind === 'outcome_unknown' ? (choices.waitSeconds ?? GRACE_SECONDS) : 0;
    const deadline = performance.now() + seconds * 1000;
    for (let delay = FIRST_PAUSE_MS; ; delay = Math.min(delay * 2, LONGEST_PAUSE_MS)) {
      const seen = await look().catch((blind: unknown) => {
        // Not being able to look leaves the outcome as unknown as it was.
        if (isFailure(blind, 'interrupted')) throw blind;
        return undefined;
      });
      if (seen !== undefined) return seen;
      const left = deadline - performance.now();
      if (left <= 0) throw error;
      await pause(Math.min(delay, left), client.api.scope.signal);
    }
  }
}
