import { RateMeter, type TransferProgress } from '../domain/rate.js';
import { fit, truncate, widthOf } from '../present/columns.js';
import { transferSummary } from '../present/transfer.js';
import type { Invocation } from './invocation.js';

const BAR_CELLS = 14;
const FRAME_MS = 125;
const SLOW_FRAME_MS = 1000;

export interface ProgressBar {
  update(progress: TransferProgress): void;
  /** Shows a line of text in the bar's place. `text` is asked for only when it is drawn. */
  status(text: () => string): void;
  /** Runs `print` with the bar out of the way. */
  around(print: () => Promise<void> | void): Promise<void>;
  stop(): void;
}

/** One line on a terminal: bar, count, bytes, rate, time left and file. Anywhere else it draws nothing. */
export function progressBar({ host, output, words, isSlow }: Invocation): ProgressBar {
  const { stderr } = host;
  const isShown = Boolean(stderr.isTTY) && output.isChatty && host.env.TERM !== 'dumb';
  const meter = new RateMeter();
  let latest: TransferProgress | undefined;
  let status: (() => string) | undefined;
  let timer: NodeJS.Timeout | undefined;
  let drawn = '';

  function line(): string {
    const width = (stderr.columns || 80) - 1;
    if (status) return output.errorStyle.dim(truncate(status(), width));
    if (!latest) return '';
    const share = latest.totalBytes
      ? latest.bytes / latest.totalBytes
      : latest.files / (latest.totalFiles || 1);
    const filled = Math.round(Math.min(1, share) * BAR_CELLS);
    const summary = truncate(transferSummary(latest, meter.bytesPerSecond, words), width - BAR_CELLS - 1);
    const name = fit(` ${latest.name ?? ''}`, width - BAR_CELLS - 1 - widthOf(summary)).trimEnd();
    const { accent, dim } = output.errorStyle;
    return `${accent('█'.repeat(filled))}${dim('░'.repeat(BAR_CELLS - filled))} ${summary}${dim(name)}`;
  }

  function draw(): void {
    const text = line();
    if (text !== drawn) stderr.write(`\r${text}\x1b[K`);
    drawn = text;
  }
  function erase(): void {
    if (drawn) stderr.write('\r\x1b[K');
    drawn = '';
  }
  function start(): void {
    if (!isShown || timer) return;
    timer = setInterval(draw, isSlow ? SLOW_FRAME_MS : FRAME_MS).unref();
    draw();
  }

  return {
    update(progress) {
      meter.record(progress.bytes);
      [latest, status] = [progress, undefined];
      start();
    },
    status(text) {
      status = text;
      start();
    },
    async around(print) {
      erase();
      await print();
    },
    stop() {
      clearInterval(timer);
      timer = undefined;
      erase();
    },
  };
}
