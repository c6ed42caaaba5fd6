import { Failure, isFailure, isOutage } from '../../domain/failure.js';
import { pause } from '../../sdk/http/retry.js';
import type { OperationName } from '../../sdk/operations.js';
import { type Connection, scoped } from '../connection.js';

const USUAL_GRACE_SECONDS = 10;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;

export interface Write {
  send(): Promise<void>;
  /** Asks the mucua whether the work shows. */
  isDone(connection: Connection): Promise<boolean>;
  /** The reply was lost, and bbx will keep looking for this long. */
  onLostReply?(seconds: number): void;
}

/** Sends a write once. If its reply is lost, looks for its effect for as long as `--wait` allows. */
export async function settle(connection: Connection, write: Write): Promise<'answered' | 'seen'> {
  try {
    await write.send();
    return 'answered';
  } catch (error) {
    if (!isFailure(error, 'outcome_unknown')) throw error;
    return watch(connection, write, error);
  }
}

/** For a guessed call: FastAPI answers "success" even when it ignored a field whose name we got wrong. */
export async function sendAndCheck(
  connection: Connection,
  operation: OperationName,
  write: Write,
): Promise<void> {
  if ((await settle(connection, write)) === 'answered' && !(await write.isDone(connection)))
    throw new Failure('change_not_shown', { operation });
}

async function watch(connection: Connection, write: Write, lost: Failure): Promise<'seen'> {
  const seconds = connection.choices.waitSeconds ?? USUAL_GRACE_SECONDS;
  const deadline = performance.now() + seconds * 1000;
  const impatient = scoped(connection, { waitSeconds: 0 });
  write.onLostReply?.(seconds);
  for (let delay = FIRST_PAUSE_MS; ; delay = Math.min(delay * 2, LONGEST_PAUSE_MS)) {
    try {
      if (await write.isDone(impatient)) return 'seen';
    } catch (error) {
      if (!isFailure(error) || error.kind === 'interrupted') throw error;
      // A mucua that is still at work may answer nothing else.
      if (!isOutage(error) && error.kind !== 'server_error') throw lost;
    }
    const left = deadline - performance.now();
    if (left <= 0) throw lost;
    await pause(Math.min(delay, left), connection.client.api.scope.signal);
  }
}
