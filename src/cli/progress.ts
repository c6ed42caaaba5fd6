import { Format, type Options, type Params, SingleBar } from 'cli-progress';
import { type Progress, RateMeter, shareDone, type Step } from '../domain/progress.js';
import type { OutputStream } from '../engine/target.js';
import { truncate } from '../present/columns.js';
import type { Words } from '../present/i18n.js';
import { progressText } from '../present/progress.js';
import type { Output } from './output.js';

const BAR_CELLS = 14;
const FRAMES_A_SECOND = { usual: 8, slow: 1 };
const PARTS = 1000;
/** The mucua says nothing of these until they end, so they get a clock rather than a bar. */
const TIMED_STEPS: Step[] = ['waiting', 'turn', 'syncing', 'pedidos'];

/** One line on a terminal: bar, count, bytes, rate, time left and file. */
export function progressLine(stream: OutputStream, words: Words, isSlow: boolean): Output['progress'] {
  const meter = new RateMeter();
  let last: Progress | undefined;
  let since = 0;

  /** Without colour: cli-progress would count the codes as width, and cut the line short. */
  function line(options: Options, { progress: share }: Params, { progress }: { progress: Progress }): string {
    const { step, name = '', done, total = 0, bytes } = progress;
    const width = (stream.columns || 80) - 1;
    if (TIMED_STEPS.includes(step)) {
      const time = words.format.duration((performance.now() - since) / 1000);
      const label =
        step === 'syncing' && total > 1
          ? words.t('sync.running_of', { galaxia: name, position: done + 1, total })
          : words.t(`step.${step}`, { name });
      return `${truncate(label, width - time.length - 1)} ${time}`;
    }
    const pace = bytes === undefined ? {} : meter.pace();
    const text = progressText(progress, pace, words, total > 0 ? Format.BarFormat(share, options) : '');
    return truncate(`${text} ${name}`.trimEnd(), width);
  }

  const bar = new SingleBar({
    stream,
    format: line,
    barsize: BAR_CELLS,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    fps: FRAMES_A_SECOND[isSlow ? 'slow' : 'usual'],
    clearOnComplete: true,
  });

  return {
    show(progress) {
      // Drawing is throttled, but a new step shows at once.
      if (progress.step !== last?.step) bar.stop();
      if (progress.step !== last?.step || progress.name !== last?.name) since = performance.now();
      last = progress;
      meter.record(progress);
      const value = Math.round(shareDone(progress) * PARTS);
      if (bar.isActive) bar.update(value, { progress });
      else bar.start(PARTS, value, { progress });
    },
    clear: () => bar.stop(),
  };
}
