import { Failure, isFailure } from '../../domain/failure.js';
import type { OperationName } from '../../sdk/operations.js';
import type { Connection } from '../core/connection.js';
import { seenDespite } from '../core/writes.js';

export interface Write {
  send(): Promise<void>;
  /** Asks the mucua whether the work shows. */
  isDone(connection: Connection): Promise<boolean>;
}

/** Sends a write once. If its reply is lost, looks for its effect for as long as `--wait` allows. */
export async function settle(connection: Connection, write: Write): Promise<'answered' | 'seen'> {
  try {
    await write.send();
    return 'answered';
  } catch (error) {
    // A sync that failed halfway has changed the galaxia too, so only a lost reply is worth a look.
    if (!isFailure(error, 'outcome_unknown')) throw error;
    await seenDespite(connection, error, write.isDone);
    return 'seen';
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
