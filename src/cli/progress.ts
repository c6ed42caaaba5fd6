import { SingleBar } from 'cli-progress';
import { RateMeter, type TransferProgress } from '../domain/rate.js';
import { fit, truncate, widthOf } from '../present/columns.js';
import { transferSummary } from '../present/transfer.js';
import type { Invocation } from './invocation.js';

const BAR_CELLS = 14;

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
  let draws = 0;

  function line(): string {
    // cli-progress skips a line equal to the last one, even after other output has erased it.
    const nonce = '\x1b[0m'.repeat(draws % 2);
    const width = (stderr.columns || 80) - 1;
    if (status) return output.errorStyle.dim(truncate(status(), width)) + nonce;
    if (!latest) return '';
    const share = latest.totalBytes
      ? latest.bytes / latest.totalBytes
      : latest.files / (latest.totalFiles || 1);
    const filled = Math.round(Math.min(1, share) * BAR_CELLS);
    const summary = truncate(transferSummary(latest, meter.bytesPerSecond, words), width - BAR_CELLS - 1);
    const name = fit(` ${latest.name ?? ''}`, width - BAR_CELLS - 1 - widthOf(summary)).trimEnd();
    const { accent, dim } = output.errorStyle;
    return `${accent('█'.repeat(filled))}${dim('░'.repeat(BAR_CELLS - filled))} ${summary}${dim(name)}${nonce}`;
  }

  const bar = new SingleBar({
    stream: stderr,
    format: line,
    fps: isSlow ? 1 : 8,
    clearOnComplete: true,
    linewrap: true,
  });
  return {
    update(progress) {
      meter.record(progress.bytes);
      [latest, status] = [progress, undefined];
      if (isShown && !bar.isActive) bar.start(1, 0);
    },
    status(text) {
      status = text;
      if (isShown && !bar.isActive) bar.start(1, 0);
    },
    async around(print) {
      if (bar.isActive) stderr.write('\r\x1b[K');
      draws++;
      await print();
    },
    stop() {
      // cli-progress goes back to where the cursor was last saved, which would be above the lines printed since.
      if (bar.isActive) stderr.write('\x1b7');
      bar.stop();
    },
  };
}
