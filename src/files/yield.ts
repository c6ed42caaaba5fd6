import { setImmediate } from 'node:timers/promises';

const BREATH_MS = 20;

let last = 0;

/** Between reads that do not wait, gives keys, signals and sockets their turn now and then. */
export async function yieldToEventLoop(): Promise<void> {
  if (performance.now() - last < BREATH_MS) return;
  await setImmediate();
  last = performance.now();
}
