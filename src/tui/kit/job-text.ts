import type { WorkEvent } from '../../domain/progress.js';
import { explain } from '../../present/explain.js';
import type { Words } from '../../present/i18n.js';
import { progressText } from '../../present/progress.js';
import { type Job, transferOf } from '../state/jobs.js';

/** The screens' one wording of an event, for jobs and forms alike. */
export function eventText(event: WorkEvent, words: Words): string {
  if (event.is === 'doubt') return words.t('job.reply_lost');
  const { step, name, done, total } = event;
  return step === 'syncing'
    ? words.t('job.syncing', { galaxia: name, position: done + 1, total })
    : progressText(event, {}, words);
}

/** Where a job stands, or how it ended. */
export function jobStanding(job: Job, words: Words): string {
  if (job.state === 'running') {
    const transfer = transferOf(job);
    if (transfer) return progressText(transfer, job.pace ?? {}, words);
    const step = job.isWaitingForLink
      ? words.t('job.waiting_for_link')
      : job.event && eventText(job.event, words);
    return [words.format.duration(job.elapsed), step].filter(Boolean).join(' · ');
  }
  if (job.failure) return explain(job.failure, words).message;
  return job.result?.summary(words) ?? words.t(`job.${job.state}`);
}

export function jobLine(job: Job, words: Words): string {
  const parts = [words.t(`job.kind.${job.kind}`), jobStanding(job, words)];
  // A step names its own subject.
  const hasStep = job.state === 'running' && !transferOf(job) && (job.event ?? job.isWaitingForLink);
  return [...parts, ...(hasStep ? [] : [job.title])].join(' · ');
}
