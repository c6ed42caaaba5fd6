import { EXIT, type ExitCode } from './exit.js';
import { backupFailures } from './failures/backup.js';
import { coreFailures } from './failures/core.js';
import { directoryFailures } from './failures/directory.js';
import { downloadFailures } from './failures/download.js';
import { filesFailures } from './failures/files.js';
import { historyFailures } from './failures/history.js';
import { itemsFailures } from './failures/items.js';
import { mapFailures } from './failures/map.js';
import { networkFailures } from './failures/network.js';
import { searchFailures } from './failures/search.js';
import { setupFailures } from './failures/setup.js';
import { uploadFailures } from './failures/upload.js';

export const FAILURE_KINDS = {
  ...backupFailures,
  ...coreFailures,
  ...directoryFailures,
  ...downloadFailures,
  ...filesFailures,
  ...historyFailures,
  ...itemsFailures,
  ...mapFailures,
  ...networkFailures,
  ...searchFailures,
  ...setupFailures,
  ...uploadFailures,
};

export type FailureKind = keyof typeof FAILURE_KINDS;
export type FactsOf<K extends FailureKind> = NonNullable<(typeof FAILURE_KINDS)[K]['facts']>;

/** Anything that goes wrong, as facts. The front ends turn it into a sentence and a next step. */
export class Failure<K extends FailureKind = FailureKind> extends Error {
  override readonly name = 'Failure';

  constructor(
    readonly kind: K,
    readonly facts: FactsOf<K>,
    options?: ErrorOptions,
  ) {
    super(`${kind} ${JSON.stringify(facts)}`, options);
  }

  get exitCode(): ExitCode {
    return FAILURE_KINDS[this.kind].exit;
  }
}

/** With no kinds, any failure matches. */
export function isFailure<K extends FailureKind>(error: unknown, ...kinds: K[]): error is Failure<K> {
  return error instanceof Failure && (kinds.length === 0 || kinds.includes(error.kind as K));
}

/** The mucua was not reached, as opposed to having refused. */
export function isOutage(
  error: unknown,
): error is Failure<'unreachable' | 'api_down' | 'timed_out' | 'not_the_mucua'> {
  return isFailure(error, 'unreachable', 'api_down', 'timed_out', 'not_the_mucua');
}

/** Whether the rest of a batch would fail in the same way, so that going on is pointless. */
export function stopsBatch(failure: Failure): boolean {
  const codes: ExitCode[] = [EXIT.login, EXIT.tryLater, EXIT.locked, EXIT.interrupted];
  const error: unknown = failure;
  if (isFailure(error, 'local_fault')) return /^(ENOSPC|EDQUOT|EROFS|ENOENT|EIO)$/.test(error.facts.code);
  return (
    codes.includes(failure.exitCode) ||
    isFailure(failure, 'internal', 'no_api', 'store_damaged', 'profile_unchosen')
  );
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  if (!(error instanceof Error && 'code' in error && typeof error.code === 'string')) return undefined;
  // Node's recursive `mkdirSync` hides a read-only disk behind ENOENT.
  return error.code === 'ENOENT' && 'syscall' in error && error.syscall === 'mkdir' ? 'EROFS' : error.code;
}

/** WebAssembly reserves more addresses than a usual `ulimit -v` allows. */
export function isMemoryLimited(error: unknown): boolean {
  return error instanceof RangeError && /Wasm memory/.test(error.message);
}

export function toFailure(error: unknown): Failure {
  if (isFailure(error)) return error;
  if (!(error instanceof Error)) return new Failure('internal', { detail: String(error) });
  if (error.name === 'AbortError') return new Failure('interrupted', {});
  if (isMemoryLimited(error)) return new Failure('memory_limited', {}, { cause: error });
  const code = codeOf(error);
  if (code && 'syscall' in error) {
    const path = String('path' in error ? error.path : error.syscall);
    return new Failure('local_fault', { path, code }, { cause: error });
  }
  return new Failure('internal', { detail: error.message }, { cause: error });
}

/** For work that goes on without what failed. Only an interruption, or a fault in bbx, is thrown. */
export function recoverable(error: unknown): Failure {
  if (!isFailure(error) || error.kind === 'interrupted') throw error;
  return error;
}

/** For `.catch(…)`: gives `fallback` on the named failures and throws the rest. */
export function onFailure<T>(kinds: FailureKind[], fallback: T): (error: unknown) => T {
  return (error) => {
    if (isFailure(error, ...kinds)) return fallback;
    throw error;
  };
}

export interface Outage {
  failure: Failure;
  /** Until bbx gives up. */
  secondsLeft: number;
}

/** A fault of one file, which the others need not share. */
export function failsAlone(error: unknown): error is Failure {
  return isFailure(error) && !stopsBatch(error) && !['local_fault', 'not_offered'].includes(error.kind);
}
