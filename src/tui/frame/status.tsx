import { Box } from 'ink';
import type { ReactNode } from 'react';
import { fit, truncate, wrap } from '../../present/columns.js';
import { safeLine } from '../../present/safe.js';
import type { Flash } from '../app.js';
import { Busy } from '../kit/busy.js';
import { useScreen, useVisit, useWatched } from '../kit/context.js';
import { jobLine } from '../kit/job-text.js';
import { Lines } from '../kit/lines.js';
import { useKeys } from '../kit/use-keys.js';
import { isActive } from '../state/jobs.js';

/** One line for whatever matters most now: a result, the session, a transfer, or the age of the offline copy. */
export function Status(): ReactNode {
  const { app, words, style, width, t } = useScreen();
  const { route } = useVisit();
  const flash = useWatched(app.flash);
  const { notice, copiedAt } = useWatched(app.watch.standing);
  const isTroubled = useWatched(app.isTroubled);
  const job = useWatched(app.jobs.all).findLast(isActive);
  const playing = useWatched(app.playing);
  const warning = notice && t(`session.${notice}`);
  const line = (text: string, paint: (text: string) => string): ReactNode => (
    <Lines lines={[paint(truncate(text, width))]} />
  );

  if (flash?.tone === 'busy')
    return flash.stop ? <Wait label={flash.text} stop={flash.stop} /> : <Busy label={flash.text} />;
  if (flash) return <Message flash={flash} warning={warning} />;
  if (warning) return line(warning, style.accent);
  if (job && !route.showsJobs) return line(jobLine(job, words), style.dim);
  if (playing) return line(`♪ ${t('play.playing', { title: playing.title })}`, style.accent);
  return line(copiedAt && !isTroubled ? t('frame.copy', { copiedAt }) : '', style.dim);
}

function Wait({ label, stop }: { label: string; stop(): void }): ReactNode {
  useKeys([{ keys: ['escape'], label: useScreen().t('key.stop'), hint: true, run: stop }], 'overlay');
  return <Busy label={label} />;
}

/** A long message grows upwards, over the screen, so that all of it can be read. It never hides a warning. */
function Message({ flash: { tone, text, next }, warning }: { flash: Flash; warning?: string }): ReactNode {
  const { style, width, height } = useScreen();
  const [mark, paint] =
    tone === 'good' ? ['✓ ', style.good] : tone === 'bad' ? ['✗ ', style.bad] : ['', style.accent];
  const indent = ' '.repeat(mark.length);
  const rowsOf = (paragraph: string, lead: string): string[] =>
    wrap(safeLine(paragraph), width - mark.length).map(
      (row, index) => (index === 0 ? lead : indent) + fit(row, width - mark.length),
    );
  const rows = [
    ...rowsOf(text, mark).map(paint),
    ...(next ? rowsOf(next, indent).map(style.dim) : []),
    ...(warning ? [style.accent(fit(warning, width))] : []),
  ];
  const lines = (rows.length > 1 ? [style.dim('─'.repeat(width)), ...rows] : rows).slice(0, height);
  return (
    <Box marginTop={1 - lines.length} flexShrink={0}>
      <Lines lines={lines} />
    </Box>
  );
}
