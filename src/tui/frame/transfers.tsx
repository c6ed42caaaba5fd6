import type { ReactNode } from 'react';
import { shareDone } from '../../domain/progress.js';
import { canContinue, listImports, type PastImport, showImport } from '../../features/upload/imports.js';
import { wrap } from '../../present/columns.js';
import type { Words } from '../../present/i18n.js';
import { safeLine } from '../../present/safe.js';
import type { Style, Tone } from '../../present/style.js';
import { pastReason } from '../../present/upload/upload.js';
import { type PastDownload, pastDownloads } from '../../store/small-files.js';
import type { App } from '../app.js';
import { advise } from '../kit/advice.js';
import { useScreen, useWatched } from '../kit/context.js';
import { jobStanding } from '../kit/job-text.js';
import { ListScreen } from '../kit/list-screen.js';
import { progressBar } from '../kit/progress-bar.js';
import { useLoad } from '../kit/use-load.js';
import { downloadKey, downloadSummary, startDownload } from '../screens/download/download.js';
import { startUpload, uploadTitle } from '../screens/upload/job.js';
import { isActive, type Job, transferOf } from '../state/jobs.js';

const OUTRO_ROWS = 3;
const JOB_TONES: Partial<Record<Job['state'], Tone>> = {
  waiting: 'waiting',
  running: 'waiting',
  done: 'good',
  failed: 'bad',
};

export function TransfersScreen(): ReactNode {
  const { app, words, t, format, style, width } = useScreen();
  const jobs = useWatched(app.jobs.all);
  const past = useLoad('past', (connection) =>
    Promise.resolve({ imports: listImports(connection), downloads: pastDownloads(connection.folders) }),
  );
  const rows = transferRows(app, jobs, past.value?.imports ?? [], past.value?.downloads ?? [], words);

  const showDetails = ({ title, summary, details, job }: Transfer): unknown => {
    if (job?.table?.plan) return app.navigation.go('createmidia', { job: job.id });
    const paragraphs = [summary, ...details()];
    return app.dialogs.show(title, (room) => paragraphs.flatMap((text) => wrap(text, room)));
  };
  return (
    <ListScreen
      title={t('route.transfers')}
      load={{ ...past, value: past.value || jobs.length > 0 ? rows : undefined }}
      empty={{ text: t('transfers.none'), hint: t('transfers.none_hint') }}
      columns={[
        { header: t('field.title'), value: ({ title }) => title, flexible: true },
        { header: t('field.type'), value: ({ kind }) => t(`job.kind.${kind}`), dim: true },
        { header: t('field.status'), value: ({ state }) => state, tone: ({ tone }) => tone },
        { header: t('field.date'), value: ({ at }) => format.dateTime(at), dim: true, optional: true },
      ]}
      open={{ label: t('key.details'), run: showDetails }}
      aside={(row, room) => [
        ...wrap(safeLine(row.title), room).map(style.bold),
        '',
        ...standingLines(row, room, words, style),
        '',
        ...row.details().flatMap((text) => wrap(text, room)),
      ]}
      outro={{ rows: OUTRO_ROWS, lines: (row) => standingLines(row, width, words, style) }}
      keys={(row) => [
        {
          keys: ['x'],
          label: t('screen.cancel').toLowerCase(),
          hint: true,
          when: Boolean(row?.cancel),
          run: () => row?.cancel?.(),
        },
        {
          keys: ['r'],
          label: t('key.retry'),
          hint: true,
          when: Boolean(row?.retry),
          run: () => row?.retry?.(),
        },
        {
          keys: ['n'],
          label: t('key.new_midia'),
          hint: true,
          run: () => app.navigation.go('createmidia', { job: undefined }),
        },
      ]}
    />
  );
}

/** While it runs, a bar for the whole and one for the file; afterwards, how it ended. */
function standingLines({ job, summary }: Transfer, width: number, { format }: Words, style: Style): string[] {
  const progress = job?.state === 'running' && transferOf(job);
  if (!progress) return wrap(summary, width);
  const { name = '', fileBytes = 0, fileSize } = progress;
  const bar = (share: number, text: string): string => progressBar(share, text, width, style);
  return [
    bar(shareDone(progress), summary),
    bar(fileSize ? fileBytes / fileSize : 0, fileSize ? `${name} · ${format.bytes(fileSize)}` : name),
  ];
}

/** A job of this run, or an upload or download of an earlier one. */
interface Transfer {
  kind: Job['kind'];
  title: string;
  at: string;
  state: string;
  tone: Tone | undefined;
  summary: string;
  details(): string[];
  job?: Job;
  cancel?(): void;
  retry?(): void;
}

/** This run's jobs first, then what earlier runs left on record. */
function transferRows(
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
    tone: JOB_TONES[state],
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
    tone: state === 'running' || canContinue(state) ? 'waiting' : state === 'done' ? 'good' : undefined,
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
    tone: isWhole ? 'good' : past.isFinished ? 'bad' : 'waiting',
    summary: downloadSummary(app, past, words),
    details: () => [],
    retry: isWhole ? undefined : () => startDownload(app, past),
  };
}
