import { isFailure } from '../../domain/failure.js';
import { pause } from '../../sdk/http/retry.js';
import { type Connection, scoped } from './connection.js';

const USUAL_GRACE_SECONDS = 20;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;

/** Asks the mucua whether a write shows. `undefined` or `false` while it does not. */
export type Look<T> = (connection: Connection) => Promise<T | undefined | false>;

/**
 * For a write that ended in `error`. The work may be done, or still running, so nothing is sent again: this
 * gives what `look` finds within `--wait`, and otherwise throws `error`.
 */
export async function seenDespite<T>(
  connection: Connection,
  error: unknown,
  look: Look<T>,
  onLostReply?: (seconds: number) => void,
): Promise<T> {
  if (!isFailure(error, 'outcome_unknown', 'server_error', 'bad_reply')) throw error;
  // A mucua that has answered, however badly, has stopped working on the request: one look is enough.
  const isLost = error.kind === 'outcome_unknown';
  const seconds = isLost ? (connection.choices.waitSeconds ?? USUAL_GRACE_SECONDS) : 0;
  const deadline = performance.now() + seconds * 1000;
  const impatient = scoped(connection, { waitSeconds: 0 });
  if (isLost) onLostReply?.(seconds);

  for (let delay = FIRST_PAUSE_MS; ; delay = Math.min(delay * 2, LONGEST_PAUSE_MS)) {
    const seen = await look(impatient).catch((blind: unknown) => {
      // Not being able to look leaves the outcome as unknown as it was.
      if (!isFailure(blind) || blind.kind === 'interrupted') throw blind;
      return undefined;
    });
    if (seen !== undefined && seen !== false) return seen;
    const left = deadline - performance.now();
    if (left <= 0) throw error;
    await pause(Math.min(delay, left), connection.client.api.scope.signal);
  }
}

/** Sends a write once, and looks for its result if the reply does not bring one. */
export function writeOrLook<T>(connection: Connection, write: () => Promise<T>, look: Look<T>): Promise<T> {
  return write().catch((error: unknown) => seenDespite(connection, error, look));
}
