import { Failure, isFailure } from '../../domain/failure.js';
import type { Saber, SaberId } from '../../domain/saber.js';
import { pause } from '../../sdk/http/retry.js';
import { type Connection, scoped } from '../connection.js';
import { lookUp } from '../reading.js';

const GRACE_SECONDS = 20;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 3000;

/** As a visitor, a private item would look deleted. */
export function asMember(connection: Connection): Connection {
  return scoped(connection, { asMember: true });
}

/** The item as it is now, which is all that a write may rest on. */
export async function readFresh(connection: Connection, id: SaberId & { ref: string }): Promise<Saber> {
  const item = await lookUp(asMember(connection), id);
  if (!item) throw new Failure('not_found', { what: id.ref });
  return item;
}

/**
 * For a write that ended in `error`: passes if the mucua turns out to have done it all the same, and throws
 * otherwise. Nothing is sent again, since the first attempt may still be running.
 */
export async function confirmDespite(
  error: unknown,
  connection: Connection,
  id: SaberId,
  isDone: (now: Saber | undefined) => boolean,
): Promise<void> {
  if (!isFailure(error, 'outcome_unknown', 'server_error', 'bad_reply')) throw error;
  const seconds = error.kind === 'outcome_unknown' ? (connection.choices.waitSeconds ?? GRACE_SECONDS) : 0;
  const deadline = performance.now() + seconds * 1000;
  for (let delay = FIRST_PAUSE_MS; ; delay = Math.min(delay * 2, LONGEST_PAUSE_MS)) {
    const isSeen = await lookUp(asMember(connection), id).then(isDone, (blind: unknown) => {
      // Not being able to look leaves the outcome as unknown as it was.
      if (isFailure(blind, 'interrupted')) throw blind;
      return false;
    });
    if (isSeen) return;
    const left = deadline - performance.now();
    if (left <= 0) throw error;
    await pause(Math.min(delay, left), connection.client.api.scope.signal);
  }
}
