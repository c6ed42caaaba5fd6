import { isFailure } from '../../domain/failure.js';
import { Backoff } from '../../sdk/http/retry.js';
import { type Connection, scoped, signalOf } from './connection.js';

const USUAL_GRACE_SECONDS = 20;

/** Asks the mucua whether a write shows. `undefined` or `false` while it does not. */
export type Look<T> = (connection: Connection) => Promise<T | undefined | false>;

/**
 * For a write that ended in `error`. The work may be done, or still running, so nothing is sent again: this
 * gives what `look` finds within `--wait`, and otherwise throws `error`.
 */
export async function seenDespite<T>(connection: Connection, error: unknown, look: Look<T>): Promise<T> {
  if (!isFailure(error, 'outcome_unknown', 'server_error', 'bad_reply')) throw error;
  // A mucua that has answered, however badly, has stopped working on the request: one look is enough.
  const isLost = error.kind === 'outcome_unknown';
  const seconds = isLost ? (connection.choices.waitSeconds ?? USUAL_GRACE_SECONDS) : 0;
  const deadline = performance.now() + seconds * 1000;
  const impatient = scoped(connection, { waitSeconds: 0 });
  if (isLost) connection.onEvent({ is: 'doubt', seconds, mayResend: false });

  for (const backoff = new Backoff(signalOf(connection)); ;) {
    const seen = await look(impatient).catch((blind: unknown) => {
      // Not being able to look leaves the outcome as unknown as it was.
      if (!isFailure(blind) || blind.kind === 'interrupted') throw blind;
      return undefined;
    });
    if (seen !== undefined && seen !== false) return seen;
    if (performance.now() >= deadline) throw error;
    await backoff.pause(deadline);
  }
}

/** Sends a write once, and looks for its result if the reply does not bring one. */
export function writeOrLook<T>(connection: Connection, write: () => Promise<T>, look: Look<T>): Promise<T> {
  return write().catch((error: unknown) => seenDespite(connection, error, look));
}
