import { canContinue, type PastImport, showImport } from '../../features/upload/imports.js';
import type { Words } from '../../present/i18n.js';
import { safeLine } from '../../present/safe.js';
import { pastReason } from '../../present/upload/upload.js';
import type { PastDownload } from '../../store/small-files.js';
import type { App } from '../app.js';
import { advise } from '../kit/advice.js';
import { jobStanding } from '../kit/job-text.js';
import { downloadKey, downloadSummary, startDownload } from '../screens/download/download.js';
import { startUpload, uploadTitle } from '../screens/upload/job.js';
import { isActive, type Job } from '../state/jobs.js';

/** A job of this run, or an upload or download of an earlier one. */
export interface Transfer {
  kind: Job['kind'];
  title: string;
  at: string;
  state: string;
  summary: string;
  details(): string[];
  job?: Job;
  cancel?(): void;
  retry?(): void;
}

/** This run's jobs first, then what earlier runs left on record. */
export function transferRows(
  app: App,
  jobs: Job[],
  imports: PastImport[],
  downloads: PastDownload[],
  words: Words,
): Transfer[] {
  const shown = new Set(jobs.map((job) => job.subject?.()));
  const isUploading = jobs.some((job) => job.kind === 'upload' && isActive(job));
  const past = [
    ...imports
      .filter(({ id, state }) => !shown.has(id) && !(isUploading && state === 'running'))
      .map((each) => ofImport(app, each, words)),
    ...downloads.filter((each) => !shown.has(downloadKey(each))).map((each) => ofDownload(app, each, words)),
  ];
  return [
    ...jobs.map((job) => ofJob(app, job, words)),
    ...past.sort((first, second) => second.at.localeCompare(first.at)),
  ];
}

function ofJob({ jobs }: App, job: Job, words: Words): Transfer {
  const { kind, title, state, failure, result } = job;
  return {
    kind,
    title,
    job,
    at: new Date(job.startedAt).toISOString(),
    state: words.t(`job.${state}`),
    summary: jobStanding(job, words),
    details: () => [
      ...(failure ? [advise(failure, words).next] : []),
      ...(failure && result ? [result.summary(words)] : []),
      ...(result?.details?.(words) ?? []),
    ],
    cancel: isActive(job) ? () => jobs.cancel(job.id) : undefined,
    retry: state === 'failed' || state === 'cancelled' ? () => jobs.retry(job) : undefined,
  };
}

function ofImport(
  app: App,
  { id, state, request, updated, uploaded, bytes }: PastImport,
  words: Words,
): Transfer {
  const { t } = words;
  return {
    kind: 'upload',
    title: request ? uploadTitle(request) : id,
    at: updated,
    state: t(`imports.state.${state}`),
    summary: t('upload.ended', { id, tally: t('upload.amount', { count: uploaded, bytes }) }),
    details: () =>
      showImport(app.connection, id).failures.map(
        (failure) => `${safeLine(failure.path)}: ${pastReason(failure, words)}`,
      ),
    retry: request && canContinue(state) ? () => startUpload(app, request, { pastId: id }) : undefined,
  };
}

function ofDownload(app: App, past: PastDownload, words: Words): Transfer {
  const isWhole = past.isFinished && past.failed === 0;
  return {
    kind: 'download',
    title: past.title,
    at: past.at,
    state: words.t(isWhole ? 'job.done' : past.isFinished ? 'job.failed' : 'job.unfinished'),
    summary: downloadSummary(app, past, words),
    details: () => [],
    retry: isWhole ? undefined : () => startDownload(app, past),
  };
}
