import type { ReactNode } from 'react';
import { truncate } from '../../present/columns.js';
import { Busy } from '../kit/busy.js';
import { useApp, useRoom, useStyle, useVisit, useWatched, useWords } from '../kit/context.js';
import { jobLine } from '../kit/job-text.js';
import { Lines } from '../kit/lines.js';
import { isActive } from '../state/jobs.js';

/** One line for whatever matters most now: a result, the session, a transfer, or the age of the offline copy. */
export function Status(): ReactNode {
  const app = useApp();
  const words = useWords();
  const style = useStyle();
  const { width } = useRoom();
  const { route } = useVisit();
  const flash = useWatched(app.flash);
  const { notice, copiedAt } = useWatched(app.watch.standing);
  const job = useWatched(app.jobs.all).findLast(isActive);
  const line = (text: string, paint: (text: string) => string): ReactNode => (
    <Lines lines={[paint(truncate(text, width))]} />
  );

  if (flash?.tone === 'busy') return <Busy label={flash.text} />;
  if (flash?.tone === 'good') return line(`✓ ${flash.text}`, style.good);
  if (flash?.tone === 'bad') return line(`✗ ${flash.text}`, style.bad);
  if (flash) return line(flash.text, style.accent);
  if (notice) return line(words.t(`session.${notice}`), style.accent);
  if (job && !route.showsJobs) return line(jobLine(job, words), style.dim);
  return line(copiedAt ? words.t('frame.copy', { copiedAt }) : '', style.dim);
}
