import type { Connection } from '../../../usecases/core/connection.js';
import type { Invocation } from '../../invocation.js';
import { progressBar } from '../../progress.js';

const QUIET_MS = 2000;

/**
 * Runs `work`, which must print nothing. If it lasts, a terminal shows what `work` last told, or else how long
 * the wait has been: a dead link is silent for half a minute.
 */
export async function awaitMucua<T>(
  invocation: Invocation,
  { events }: Connection,
  work: (tell: (progress: string) => void) => Promise<T>,
): Promise<T> {
  const { t } = invocation.words;
  const bar = progressBar(invocation);
  const started = performance.now();
  let progress: string | undefined;
  function line(): string {
    const seconds = (performance.now() - started) / 1000;
    return progress ?? t('catalog.waiting', { seconds });
  }
  const timer = setTimeout(() => bar.status(line), QUIET_MS);
  // These may print a notice, which must start on a clean line.
  const makeWay = (): void => void bar.around(() => undefined);
  events.prependListener('copy', makeWay).prependListener('outage', makeWay);
  try {
    return await work((latest) => (progress = latest));
  } finally {
    clearTimeout(timer);
    bar.stop();
    events.off('copy', makeWay).off('outage', makeWay);
  }
}
