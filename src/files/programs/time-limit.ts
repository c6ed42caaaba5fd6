/** How long a program may go on with nothing to show for it. */
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const BASE_SECONDS = 30;
/** An old USB disk on a small ARM computer reads faster than this. */
const BYTES_A_SECOND = 1024 * 1024;

export interface TimeLimit {
  /** Of the file that it works on. */
  bytes?: number;
  /** For one that may wait for a network. */
  extraSeconds?: number;
  /** A number that changes while it gets on. The time then starts again. */
  progress?(): number;
}

/** Calls `onStuck` once, unless the function that it gives is called first. */
export function watch(limit: TimeLimit, onStuck: (seconds: number) => void): () => void {
  const seconds = BASE_SECONDS + (limit.extraSeconds ?? 0) + Math.ceil((limit.bytes ?? 0) / BYTES_A_SECOND);
  let last: number | undefined;
  let idle = 0;
  // Ticks are counted, not the clock: time in which bbx was paused is not the program's.
  const timer = setInterval(() => {
    const now = limit.progress?.();
    idle = now === last ? idle + 1 : 0;
    last = now;
    if (idle < seconds) return;
    clearInterval(timer);
    onStuck(seconds);
  }, 1000);
  return () => clearInterval(timer);
}

/** The progress of a program that writes into `folder`. */
export function bytesIn(folder: string): number {
  try {
    return readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  } catch {
    // It renamed a file meanwhile.
    return -1;
  }
}
