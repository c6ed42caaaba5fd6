import { truncate } from '../../../present/columns.js';
import type { Invocation } from '../../invocation.js';

const TICK_MS = 1000;
const CLEAR_LINE = '\r\x1b[K';

export interface ElapsedLine {
  /** Starts the clock again under a new label, which must be clean. */
  start(label: string): void;
  stop(): void;
}

/** For work of which the mucua reports nothing until it ends. Only a terminal sees it. */
export function elapsedLine({ host: { stderr, env }, output, words }: Invocation): ElapsedLine {
  const isShown = Boolean(stderr.isTTY) && output.isChatty && env.TERM !== 'dumb';
  let timer: NodeJS.Timeout | undefined;

  function stop(): void {
    if (timer) stderr.write(CLEAR_LINE);
    clearInterval(timer);
    timer = undefined;
  }

  function start(label: string): void {
    stop();
    if (!isShown) return;
    const started = performance.now();
    const draw = (): void => {
      const time = words.format.duration((performance.now() - started) / 1000);
      const text = truncate(label, (stderr.columns || 80) - time.length - 2);
      stderr.write(`${CLEAR_LINE}${text} ${output.errorStyle.dim(time)}`);
    };
    draw();
    timer = setInterval(draw, TICK_MS).unref();
  }
  return { start, stop };
}
