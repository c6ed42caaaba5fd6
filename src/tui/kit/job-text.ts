import { explain } from '../../present/explain.js';
import type { Words } from '../../present/i18n.js';
import { transferSummary } from '../../present/transfer.js';
import type { Job } from '../state/jobs.js';

/** Where a job stands, or how it ended. */
export function jobStanding(job: Job, words: Words): string {
  if (job.state === 'running') {
    if (job.progress && !job.step) return transferSummary(job.progress, job.bytesPerSecond, words);
    return [words.format.duration(job.elapsed), job.step?.(words)].filter(Boolean).join(' · ');
  }
  if (job.failure) return explain(job.failure, words).message;
  return job.result?.summary(words) ?? words.t(`job.${job.state}`);
}

export function jobLine(job: Job, words: Words): string {
  const parts = [words.t(`job.kind.${job.kind}`), jobStanding(job, words)];
  // A step names its own subject.
  return [...parts, ...(job.step ? [] : [job.title])].join(' · ');
}
