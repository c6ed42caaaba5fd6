import { Failure, type FailureKind, isFailure, toFailure } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import { pause } from '../../sdk/http/retry.js';
import type { Journal } from '../../store/journal.js';
import type { CreateIntent, SendIntent } from '../../store/journal-state.js';
import { graceSecondsFor, waitSecondsOf } from './grace.js';
import { type Inquiry, settle } from './settle.js';

/** After a 500 or nonsense, whatever answered has most likely finished. */
const SHORT_GRACE_SECONDS = 2;
const ATTEMPTS = 3;
const RETRY_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;

/** The link or a proxy got in the way: worth trying for as long as the user waits. */
const LOST: FailureKind[] = ['outcome_unknown', 'not_the_mucua'];
/** The mucua answered, but not with a result: it may be a refusal that never ends. */
const GARBLED: FailureKind[] = ['server_error', 'bad_reply', 'reply_too_big'];

/** Puts the intent on disk. Call it just before the mucua could act. */
export type Announce = (intent: CreateIntent | SendIntent) => void;

/**
 * Makes a write that cannot safely be repeated. `write` records its own success. After any other ending the
 * intent is either resolved here or left pending for the next run. Gives the item if a look found the write done.
 */
export async function writeOnce<T>(
  inquiry: Inquiry,
  journal: Journal,
  write: (announce: Announce) => Promise<T>,
): Promise<T | Saber> {
  const waitSeconds = waitSecondsOf(inquiry.connection);
  let deadline: number | undefined;
  for (let attempt = 1; ; attempt++) {
    const outcome = await attemptOnce(journal, write);
    if ('value' in outcome) return outcome.value;
    const { failure } = outcome;
    const isLost = LOST.includes(failure.kind);
    if (!isLost && !GARBLED.includes(failure.kind)) {
      const isUnknown = isFailure(failure, 'interrupted', 'internal', 'local_fault');
      if (journal.state.pending && !isUnknown) journal.write({ is: 'missed', mayLand: false });
      throw failure;
    }

    const { pending } = journal.state;
    if (pending) {
      const graceSeconds = failure.kind === 'outcome_unknown' ? pending.graceSeconds : SHORT_GRACE_SECONDS;
      journal.write({ is: 'lost', at: Date.now(), graceSeconds });
    }
    const unconfirmed = isFailure(failure, 'outcome_unknown')
      ? new Failure('write_unconfirmed', { code: failure.facts.code })
      : failure;
    deadline ??= performance.now() + waitSeconds * 1000;
    const found = await settle(inquiry, journal);
    if (found) return found;

    const mayGoOn = isLost && performance.now() < deadline;
    // With no patience there was no grace either, so nothing is sent again.
    if (waitSeconds === 0 || (attempt >= ATTEMPTS && !mayGoOn)) throw unconfirmed;
    const delay = Math.min(
      RETRY_PAUSE_MS * 2 ** (attempt - 1),
      LONGEST_PAUSE_MS,
      deadline - performance.now(),
    );
    if (!pending && delay > 0) await pause(delay, inquiry.connection.client.api.scope.signal);
  }
}

async function attemptOnce<T>(
  journal: Journal,
  write: (announce: Announce) => Promise<T>,
): Promise<{ value: T } | { failure: Failure }> {
  let isOver = false;
  const announce: Announce = (intent) => {
    // A reply may come before the body has been read to its end: that body must never be completed.
    if (isOver) throw new Failure('interrupted', {});
    const graceSeconds = graceSecondsFor(intent.is === 'send' ? intent.file.size : 0);
    journal.write({ ...intent, at: Date.now(), graceSeconds });
  };
  try {
    return { value: await write(announce) };
  } catch (error) {
    return { failure: toFailure(error) };
  } finally {
    isOver = true;
  }
}
