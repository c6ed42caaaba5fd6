import type { App, Ending } from '../app.js';
import { isActive } from '../state/jobs.js';

/** In mid-transfer it asks first; asking twice is the answer. */
export async function quit(app: App, ending: Ending): Promise<void> {
  const { t } = app.words.get();
  const isAsking = app.dialogs.current.get()?.title === t('quit.question');
  if (isAsking || (await agreesToStopJobs(app, t('quit.confirm')))) app.ending.set(ending);
}

/** True at once when nothing is running. */
export async function agreesToStopJobs(app: App, yes: string): Promise<boolean> {
  const { t } = app.words.get();
  const running = app.jobs.all.get().filter(isActive);
  if (running.length === 0) return true;
  const canResume = running.some(({ kind }) => kind === 'upload' || kind === 'download');
  const text = t(canResume ? 'quit.how_to_resume' : 'quit.consequence');
  // “Cancel” would read as cancelling the transfer.
  return app.confirm(t('quit.question'), yes, text, t('quit.go_on'));
}
