import { type ReactNode, useEffect, useState } from 'react';
import { shareDone } from '../../../domain/progress.js';
import { refOf } from '../../../domain/saber.js';
import { type ImportPlan, planImport, type Planned } from '../../../features/upload/plan.js';
import { truncate, wrap } from '../../../present/columns.js';
import { useKeys, useMemory, useScreen, useVisit, useWatched } from '../../kit/context.js';
import { jobStanding } from '../../kit/job-text.js';
import { progressBar } from '../../kit/progress-bar.js';
import { discardDraft } from '../../kit/use-draft.js';
import { isActive, type Job, transferOf } from '../../state/jobs.js';
import { UPLOAD_DRAFT, UploadForm } from './form.js';
import { startUpload } from './job.js';
import { UploadReview } from './review.js';
import { UploadTable } from './table.js';

/** Three steps: choose the files, check their table, and watch them go. While an upload runs, it opens on that. */
export function UploadScreen(): ReactNode {
  const { app } = useScreen();
  const visit = useVisit();
  const [planned, setPlanned] = useMemory<Planned | undefined>('plan', () => undefined);
  const jobs = useWatched(app.jobs.all);
  const [jobId, setJobId] = useMemory('job', () => jobs.findLast((job) => job.table && isActive(job))?.id);
  const job = jobs.find(({ id }) => id === jobId);
  useEffect(() => void visit.memory.set('job', jobId));

  function send(revised: ImportPlan): void {
    setJobId(startUpload(app, revised.request, { shown: planned && { ...planned, plan: revised } }));
    discardDraft(app, visit, UPLOAD_DRAFT);
  }

  if (job?.table?.plan)
    return (
      <UploadProgress
        job={job}
        plan={job.table.plan}
        ended={job.table.ended}
        onRetry={() => setJobId(app.jobs.retry(job))}
      />
    );
  if (planned)
    return <UploadReview first={planned.plan} onSend={send} onBack={() => setPlanned(undefined)} />;
  return (
    <UploadForm
      onChosen={async (request, connection) => {
        setJobId(undefined);
        setPlanned(await planImport(connection, request, { isHurried: true }));
      }}
    />
  );
}

interface UploadProgressProps extends Required<NonNullable<Job['table']>> {
  job: Job;
  onRetry(): void;
}

/** The reviewed table, as its files go. It follows the one being sent until a key moves the selection. */
function UploadProgress({ job, plan, ended, onRetry }: UploadProgressProps): ReactNode {
  const { app, words, t, style, width } = useScreen();
  const [moved, moveTo] = useState<number>();
  const rows = plan.entries.map((entry) => ended.get(entry.path) ?? entry);
  const isRunning = isActive(job);
  const current = isRunning ? rows.findIndex(({ result }) => result === 'planned') : -1;
  const index =
    moved ??
    (isRunning
      ? current < 0
        ? rows.length - 1
        : current
      : Math.max(
          0,
          rows.findIndex(({ result }) => result === 'failed'),
        ));
  const refs = isRunning
    ? []
    : rows.flatMap(({ result, item }) => (item && result === 'uploaded' ? refOf(item) : []));
  const see = (): void => app.navigation.go('archive', { only: [...new Set(refs)] });

  useKeys([
    {
      keys: ['x'],
      label: t('screen.cancel').toLowerCase(),
      hint: true,
      when: isRunning,
      run: () => app.jobs.cancel(job.id),
    },
    {
      keys: ['r'],
      label: t('key.retry'),
      hint: true,
      when: job.state === 'failed' || job.state === 'cancelled',
      run: onRetry,
    },
    {
      keys: ['n'],
      label: t('key.upload_more'),
      hint: true,
      run: () => app.navigation.replace('createmidia', { job: undefined }),
    },
  ]);

  const standing = jobStanding(job, words);
  const transfer = isRunning && transferOf(job);
  const intro = isRunning
    ? [transfer ? progressBar(shareDone(transfer), standing, width, style) : truncate(standing, width)]
    : wrap(standing, width).map(job.state === 'done' ? style.good : style.bad);
  return (
    <UploadTable
      plan={plan}
      step="send"
      title={`${t('job.kind.upload')}${!isRunning ? ` (${t(`job.${job.state}`)})` : ''}`}
      intro={intro}
      sending={job.state === 'running' ? rows[current] : undefined}
      cursor={{ rows, index, row: rows[index], moveTo }}
      isFollowing={isRunning && moved === undefined}
      open={refs.length > 0 ? { label: t('key.see_items'), run: see } : undefined}
    />
  );
}
