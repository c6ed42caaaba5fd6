import { truncate } from '../../../present/columns.js';
import { entryReason, stepText } from '../../../present/import.js';
import { safeLine } from '../../../present/safe.js';
import type { Entry, ImportEvent } from '../../../usecases/import/index.js';
import type { Invocation } from '../../invocation.js';
import { progressBar } from '../../progress.js';

export interface Narrator {
  onEvent(event: ImportEvent): void;
  /** Says why an entry failed, once. */
  complain(entry: Entry): void;
  /** Takes the bar off the screen until the next event. */
  clear(): void;
}

/** Tells of an import as it goes, on standard error: a bar and a line a file for a terminal, failures for anyone. */
export function narrator(invocation: Invocation): Narrator {
  const { host, output, words } = invocation;
  const { good, bad, dim } = output.errorStyle;
  const bar = progressBar(invocation);
  const told = new WeakMap<Entry, string>();
  const say = (print: () => void): void => void bar.around(print);

  function complain(entry: Entry): void {
    const reason = entryReason(entry, words);
    if (output.mode.json || told.get(entry) === reason) return;
    told.set(entry, reason);
    const path = safeLine(entry.path);
    const text = entry.row || reason.includes(path) ? reason : `${path}: ${reason}`;
    say(() => output.say(`${bad(host.stderr.isTTY ? '✗' : words.t('output.error'))} ${text}`));
  }

  function announce({ path, item }: Entry): void {
    const room = (host.stderr.columns || 80) - (item?.smid.length ?? 0) - 5;
    say(() => output.note(`${good('✓')} ${truncate(path, room)}  ${dim(safeLine(item?.smid ?? ''))}`));
  }

  return {
    complain,
    clear: bar.stop,
    onEvent(event) {
      if (event.is === 'progress') bar.update(event.progress);
      else if (event.is === 'step') bar.status(() => stepText(event, words));
      else if (event.is === 'doubt')
        say(() => output.note(words.t('import.doubt', { seconds: event.seconds })));
      else if (event.entry.result === 'failed') complain(event.entry);
      else if (event.entry.result === 'uploaded' && host.stderr.isTTY) announce(event.entry);
    },
  };
}
