import { type ReactNode, useState } from 'react';
import { shareDone } from '../../../domain/progress.js';
import { refOf } from '../../../domain/saber.js';
import type { Entry } from '../../../features/upload/entry.js';
import type { ImportPlan } from '../../../features/upload/plan.js';
import { truncate, wrap } from '../../../present/columns.js';
import { useScreen, useWatched } from '../../kit/context.js';
import { jobStanding } from '../../kit/job-text.js';
import { progressBar } from '../../kit/progress-bar.js';
import { useKeys } from '../../kit/use-keys.js';
import { useMemory } from '../../kit/use-memory.js';
import { isActive, transferOf } from '../../state/jobs.js';
import { UploadTable } from './table.js';

export interface Sending {
  plan: ImportPlan;
  jobId: number;
  /** By path. The job fills it, and its ticks redraw the table. */
  ended: Map<string, Entry>;
}

/** The reviewed table, as its files go. It follows the one being sent until a key moves the selection. */
export function UploadProgress({ plan, jobId: firstId, ended }: Sending): ReactNode {
  const { app, words, t, style, width } = useScreen();
  const [jobId, setJobId] = useMemory('job', () => firstId);
  const job = useWatched(app.jobs.all).find(({ id }) => id === jobId);
  const [moved, moveTo] = useState<number>();
  const rows = plan.entries.map((entry) => ended.get(entry.path) ?? entry);
  const isRunning = job !== undefined && isActive(job);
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
      run: () => app.jobs.cancel(jobId),
    },
    {
      keys: ['r'],
      label: t('key.retry'),
      hint: true,
      when: job?.state === 'failed' || job?.state === 'cancelled',
      run: () => job && setJobId(app.jobs.retry(job)),
    },
    {
      keys: ['n'],
      label: t('key.new_midia'),
      hint: true,
      when: !isRunning,
      run: () => app.navigation.replace('createmidia'),
    },
  ]);

  const standing = job ? jobStanding(job, words) : '';
  const transfer = job && isRunning && transferOf(job);
  const intro = isRunning
    ? [transfer ? progressBar(shareDone(transfer), standing, width, style) : truncate(standing, width)]
    : wrap(standing, width).map(job?.state === 'done' ? style.good : style.bad);
  return (
    <UploadTable
      plan={plan}
      title={`${t('job.kind.upload')}${job && !isRunning ? ` (${t(`job.${job.state}`)})` : ''}`}
      intro={intro}
      sending={job?.state === 'running' ? rows[current] : undefined}
      cursor={{ rows, index, row: rows[index], moveTo }}
      isFollowing={isRunning && moved === undefined}
      open={refs.length > 0 ? { label: t('key.see_items'), run: see } : undefined}
    />
  );
}
