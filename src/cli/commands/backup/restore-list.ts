/** A list that was piped in without `-`. Cron and ssh give a pipe too, which stays empty and may never close. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../../../engine/target.js';

const PATIENCE_MS = 3000;

/** Waits a little for the first bytes, and leaves them to be read. The answer may still turn true later. */
export async function watchInput({ stdin, signal }: Host, onSilence: () => void): Promise<() => boolean> {
  let hasList = false;
  if (stdin.isTTY) return () => false;
  const heard = new Promise<void>((resolve) => {
    const hear = (): void => {
      const bytes = stdin.read() as Buffer | null;
      hasList = bytes !== null;
      if (bytes) stdin.unshift(bytes);
      resolve();
    };
    stdin.once('readable', hear).once('end', resolve).once('error', resolve);
  });
  const waited = sleep(PATIENCE_MS, undefined, { ref: false, signal }).catch(() => undefined);
  if (await Promise.race([heard, waited.then(() => true)])) onSilence();
  return () => hasList;
}
