import { Format, type Options, SingleBar } from 'cli-progress';
import { RateMeter, shareDone, type TransferProgress } from '../domain/rate.js';
import { truncate } from '../present/columns.js';
import { transferSummary } from '../present/transfer.js';
import type { Invocation } from './invocation.js';

const BAR_CELLS = 14;
const FRAMES_A_SECOND = { usual: 8, slow: 1 };
const ERASE_LINE = '\r\x1b[K';
const SAVE_CURSOR = '\x1b7';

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
  let interruptions = 0;

  /** Without colour: cli-progress would count the codes as width, and cut the line short. */
  function line(options: Options): string {
    const width = (stderr.columns || 80) - 1;
    if (status || !latest) return truncate(status?.() ?? '', width);
    const summary = transferSummary(latest, meter.bytesPerSecond, words);
    return truncate(
      `${Format.BarFormat(shareDone(latest), options)} ${summary} ${latest.name ?? ''}`.trimEnd(),
      width,
    );
  }

  const bar = new SingleBar({
    stream: stderr,
    // A line equal to the last is not drawn, so one that other output has erased must differ by a space.
    format: (options) => line(options) + ' '.repeat(interruptions % 2),
    barsize: BAR_CELLS,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    fps: FRAMES_A_SECOND[isSlow ? 'slow' : 'usual'],
    clearOnComplete: true,
  });
  function start(): void {
    if (isShown && !bar.isActive) bar.start(1, 0);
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
      if (bar.isActive) stderr.write(ERASE_LINE);
      interruptions++;
      await print();
    },
    stop() {
      // Stopping clears the line where the cursor was saved, and lines may have been printed since the start.
      if (bar.isActive) stderr.write(SAVE_CURSOR);
      bar.stop();
    },
  };
}
