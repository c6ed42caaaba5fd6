/** The time in which a write whose reply never came may still take effect. */
import { pause } from '../../sdk/http/retry.js';
import type { Connection } from '../connection.js';

const GRACE_SECONDS = 30;
/** A mucua hashes and commits a file before it shows, perhaps on an SD card. */
const SLOWEST_STORING_BYTES_PER_SECOND = 2_000_000;
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 4000;

export function graceSecondsFor(bytes: number): number {
  return GRACE_SECONDS + Math.round(bytes / SLOWEST_STORING_BYTES_PER_SECOND);
}

export function waitSecondsOf({ client }: Connection): number {
  return client.api.scope.waitSeconds ?? 0;
}

/** Looks until the write shows or its grace is over, but no longer than the user will wait. */
export async function watch<T>(
  connection: Connection,
  { at, graceSeconds }: { at: number; graceSeconds: number },
  look: () => Promise<T | undefined>,
  onDoubt?: (seconds: number) => void,
): Promise<T | undefined> {
  const graceLeft = graceSeconds * 1000 - Math.max(0, Date.now() - at);
  const deadline = performance.now() + Math.min(graceLeft, waitSecondsOf(connection) * 1000);
  for (let delay = FIRST_PAUSE_MS; ; delay = Math.min(delay * 2, LONGEST_PAUSE_MS)) {
    // Only a look that begins after the deadline can say that the grace passed in vain.
    const left = deadline - performance.now();
    const seen = await look();
    if (seen || left <= 0) return seen;
    if (delay === FIRST_PAUSE_MS) onDoubt?.(Math.ceil(left / 1000));
    await pause(
      Math.min(delay, Math.max(0, deadline - performance.now())),
      connection.client.api.scope.signal,
    );
  }
}
