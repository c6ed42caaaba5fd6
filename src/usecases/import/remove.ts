import { type FailureKind, isFailure } from '../../domain/failure.js';
import type { SaberId } from '../../domain/saber.js';
import type { Journal } from '../../store/journal.js';
import type { Connection } from '../connection.js';
import { lookUp } from '../reading.js';

const ATTEMPTS = 3;
const DOUBTFUL: FailureKind[] = [
  'outcome_unknown',
  'not_the_mucua',
  'server_error',
  'bad_reply',
  'not_found',
];

/** Deletes an item that this journal's import created. */
export async function deleteOwn(connection: Connection, journal: Journal, id: SaberId): Promise<void> {
  const { smid } = id;
  const wasDiscarded = journal.state.items.get(smid)?.isDiscarded;
  journal.write({ is: 'discard', smid });
  try {
    await untilGone(
      () => connection.client.saberes.delete(id),
      async () => !(await lookUp(connection, id)),
    );
  } catch (error) {
    if (!wasDiscarded && isFailure(error, 'not_allowed', 'not_offered', 'rejected')) {
      journal.write({ is: 'spared', smid });
    }
    throw error;
  }
  journal.write({ is: 'gone', smid });
}

/** Takes every file with this sum out of an item. */
export function detachFile(connection: Connection, id: SaberId, hash_sum: string): Promise<void> {
  return untilGone(
    () => connection.client.saberes.detach(id, hash_sum),
    async () => !(await lookUp(connection, id))?.content.some((file) => file.hash_sum === hash_sum),
  );
}

/** Removing twice does no harm, so a doubtful removal needs no grace. */
async function untilGone(remove: () => Promise<void>, isGone: () => Promise<boolean>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await remove();
    } catch (error) {
      if (!isFailure(error, ...DOUBTFUL)) throw error;
      if (await isGone()) return;
      if (attempt === ATTEMPTS) throw error;
    }
  }
}
