/** The one way to write. The API has no idempotency key, so a write in doubt is looked for, never resent blindly. */
import { type Failure, type FailureKind, isFailure, recoverable, toFailure } from '../domain/failure.js';
import type { Change } from '../domain/history.js';
import { Backoff } from '../sdk/http/retry.js';
import { takeTurn } from '../store/lock.js';
import { type Connection, reportProgress, signalOf, withScope } from './connection.js';
import { recordWrite } from './record.js';
import { requireChosenProfile } from './target.js';

interface Uncertainty {
  /** How long the mucua may still be working on the write. */
  graceSeconds: number;
  /** The link or a proxy got in the way. Otherwise the mucua answered, and it may give the same refusal for ever. */
  isTemporary: boolean;
}

/** The failures after which a write may have been done, or may still be running. */
const DOUBTS: Partial<Record<FailureKind, Uncertainty>> = {
  outcome_unknown: { graceSeconds: 30, isTemporary: true },
  not_the_mucua: { graceSeconds: 2, isTemporary: true },
  server_error: { graceSeconds: 2, isTemporary: false },
  bad_reply: { graceSeconds: 2, isTemporary: false },
  reply_too_big: { graceSeconds: 2, isTemporary: false },
};
const LOCAL_FAULTS: FailureKind[] = ['interrupted', 'internal', 'local_fault'];
/** After a temporary failure, it goes on trying until the wait is over. */
const LEAST_ATTEMPTS = 3;
const USUAL_WAIT_SECONDS = 20;
/** A mucua hashes and commits a file before it shows, perhaps on an SD card. */
const SLOWEST_STORING_BYTES_PER_SECOND = 2_000_000;

/** No mucua is still working on a write this old. */
const WATCH_MS = 3_600_000;

/** Asks the mucua whether a write shows: `undefined` or `false` while it does not. */
export type Look<T> = (connection: Connection) => Promise<T | undefined | false>;

export interface Write<T> {
  send(): Promise<T>;
  look: Look<T>;
  /** Only where landing twice does no harm, or a journal cleans up after it. */
  mayResend?: boolean;
  /** Of the file that it carries. */
  size?: number;
  /** A sync: it may run for all of `--wait`, and one that failed halfway would show as done. */
  isSlow?: boolean;
  /** For a guessed call, since FastAPI answers "success" to fields that it ignored: look then too, or fail as this. */
  ifNotShown?: () => Failure;
  journal?: WriteJournal;
  /** Names it in the history. A write that `undo` can take back goes inside `recordWrite` instead. */
  about?: { command: string; subject?: string; isSecret?: true };
}

/** Keeps the doubt on disk for the next run. */
export interface WriteJournal {
  /** False when the request was cut before the mucua could act. */
  isPending(): boolean;
  replyLost(graceSeconds: number): void;
  /** The write did not show. With `mayLand`, the mucua may still do it later. */
  notSeen(mayLand: boolean): void;
}

export function graceSecondsFor(size = 0, kind: FailureKind = 'outcome_unknown'): number {
  const storing = kind === 'outcome_unknown' ? Math.round(size / SLOWEST_STORING_BYTES_PER_SECOND) : 0;
  return (DOUBTS[kind]?.graceSeconds ?? 0) + storing;
}

/** How long a later run still watches for a write that was sent at `at`. */
export function graceLeft(
  connection: Connection,
  { at, graceSeconds }: { at: number; graceSeconds: number },
): number {
  return Math.min(graceSeconds - Math.max(0, Date.now() - at) / 1000, waitSecondsOf(connection));
}

export function isPastWatching({ at }: { at: number }): boolean {
  return Math.abs(Date.now() - at) > WATCH_MS;
}

/** Gives what `send` gave, or what `look` found after a doubtful failure. Otherwise it throws that failure. */
export function writeAndConfirm<T>(connection: Connection, write: Write<T>): Promise<T> {
  requireChosenProfile(connection);
  if (connection.target.isUnchosen) connection.events.emit('unchosen');
  const { command = 'write', ...about } = write.about ?? {};
  const change: Change = { is: 'other', ...about };
  return recordWrite(connection, command, (_, record) => {
    const work = (): Promise<T> => {
      if (!write.journal) record.announce(change);
      return sendAndWatch(connection, write);
    };
    // A mucua commits to git without a lock, so every bbx of this home takes turns. A sync would keep all waiting.
    return write.isSlow ? work() : inTurn(connection, 'write', work);
  });
}

/** Waits for the lock `name`, however long that takes. On a full or read-only disk there are no turns to take. */
export async function inTurn<T>(connection: Connection, name: string, work: () => Promise<T>): Promise<T> {
  const onWait = (): void => reportProgress(connection, { step: 'turn', done: 0 });
  const release = await takeTurn(connection.folders.state, name, {
    signal: signalOf(connection),
    onWait,
  }).catch((error: unknown) => {
    if (toFailure(error).kind !== 'local_fault') throw toFailure(error);
  });
  return work().finally(() => release?.());
}

/** After a lost reply: watch for the write, and send it again only if it did not show and may be repeated. */
async function sendAndWatch<T>(connection: Connection, write: Write<T>): Promise<T> {
  const { journal, ifNotShown } = write;
  const waitSeconds = write.isSlow
    ? (connection.choices.waitSeconds ?? USUAL_WAIT_SECONDS)
    : waitSecondsOf(connection);
  const backoff = new Backoff(signalOf(connection));
  let deadline: number | undefined;

  for (let attempt = 1; ; attempt++) {
    const reply = await write.send().then((value) => ({ value }), toFailure);
    if (!isFailure(reply)) return ifNotShown ? requireShown(connection, write.look, ifNotShown) : reply.value;

    const failure = reply;
    const doubt = write.isSlow && failure.kind !== 'outcome_unknown' ? undefined : DOUBTS[failure.kind];
    if (!doubt) {
      // A fault on this computer says nothing about what the mucua did.
      if (journal?.isPending() && !LOCAL_FAULTS.includes(failure.kind)) journal.notSeen(false);
      throw failure;
    }

    deadline ??= performance.now() + waitSeconds * 1000;
    // A bad answer is most likely a refusal. Only a file is worth more tries, and the wait that they need.
    const isWorthWaiting = doubt.isTemporary || journal !== undefined;
    const mayResend = isWorthWaiting && Boolean(write.mayResend);
    const mayHaveLanded = journal?.isPending() ?? true;
    if (mayHaveLanded) {
      const seconds = isWorthWaiting ? waitSeconds : 0;
      const seen = await watchLostWrite(connection, write, failure, { seconds, mayResend });
      if (seen !== undefined) return seen;
    }

    const hasTriesLeft = attempt < LEAST_ATTEMPTS || (doubt.isTemporary && performance.now() < deadline);
    // With --wait 0 we did not watch for the write, so it must not be resent.
    if (!mayResend || waitSeconds === 0 || !hasTriesLeft) throw failure;
    if (!mayHaveLanded) await backoff.pause(deadline);
  }
}

/** Watches for at most `seconds`, and keeps the journal up to date. `undefined` when the write did not show. */
async function watchLostWrite<T>(
  connection: Connection,
  { look, journal, size, isSlow }: Write<T>,
  failure: Failure,
  { seconds, mayResend }: { seconds: number; mayResend: boolean },
): Promise<T | undefined> {
  const graceSeconds = isSlow ? seconds : graceSecondsFor(size, failure.kind);
  journal?.replyLost(graceSeconds);
  const looking = journal ? connection : withScope(connection, { waitSeconds: 0 });
  try {
    const seen = await watchFor(looking, look, Math.min(graceSeconds, seconds), mayResend);
    if (seen === undefined) journal?.notSeen(true);
    return seen;
  } catch (error) {
    // Without a journal, `failure` is the only trace of the doubt.
    throw journal || isFailure(error, 'interrupted') ? error : failure;
  }
}

export function waitSecondsOf({ client }: Connection): number {
  return client.api.scope.waitSeconds ?? USUAL_WAIT_SECONDS;
}

/** Looks until a write shows or `seconds` have passed. It throws if the last look fails. */
export async function watchFor<T>(
  connection: Connection,
  look: Look<T>,
  seconds: number,
  mayResend: boolean,
): Promise<T | undefined> {
  const deadline = performance.now() + seconds * 1000;
  const backoff = new Backoff(signalOf(connection));
  for (let isFirst = true; ; isFirst = false) {
    // Only a look that begins after the deadline can say that the write is not there.
    const isLast = performance.now() >= deadline;
    const seen = await look(connection).catch((error: unknown) => {
      const failure = recoverable(error);
      if (performance.now() >= deadline) throw failure;
    });
    if (seen !== undefined && seen !== false) return seen;
    if (isLast) return undefined;
    if (isFirst) connection.onEvent({ is: 'doubt', seconds: Math.ceil(seconds), mayResend });
    await backoff.pause(deadline);
  }
}

async function requireShown<T>(connection: Connection, look: Look<T>, failure: () => Failure): Promise<T> {
  const seen = await look(connection);
  if (seen === undefined || seen === false) throw failure();
  return seen;
}
