import { basename, relative, sep } from 'node:path';
import { type ReactNode, useState } from 'react';
import { isWebAddress } from '../../../domain/address.js';
import { GROUPINGS, type ImportRequest } from '../../../domain/import-request.js';
import { shareDone } from '../../../domain/progress.js';
import { refOf } from '../../../domain/saber.js';
import type { Connection } from '../../../engine/connection.js';
import type { Entry } from '../../../features/upload/entry.js';
import { type ImportPlan, planImport, type Planned } from '../../../features/upload/plan.js';
import { truncate, wrap } from '../../../present/columns.js';
import type { Words } from '../../../present/i18n.js';
import type { App } from '../../app.js';
import { useKeys, useMemory, useScreen, useVisit, useWatched } from '../../kit/context.js';
import { pickFile } from '../../kit/file-picker.js';
import { Form } from '../../kit/form.js';
import type { FormField } from '../../kit/form-row.js';
import { jobStanding } from '../../kit/job-text.js';
import { progressBar } from '../../kit/progress-bar.js';
import { discardDraft, type Values } from '../../kit/use-draft.js';
import { isActive, transferOf } from '../../state/jobs.js';
import { fieldsOf, itemFields, NEW_ITEM } from '../items/item-fields.js';
import { startUpload } from './job.js';
import { UploadReview } from './review.js';
import { UploadTable } from './table.js';

/** No path can hold it. */
const BETWEEN_PATHS = '\0';

const DRAFT = 'midia new';

/** A form, then the table of its files: first to review them, then to watch them go. */
export function UploadScreen(): ReactNode {
  const { app, words, t } = useScreen();
  const visit = useVisit();
  const [planned, setPlanned] = useMemory<Planned | undefined>('plan', () => undefined);
  const [sending, setSending] = useMemory<Sending | undefined>('sending', () => undefined);

  async function review(values: Values, connection: Connection): Promise<boolean> {
    setPlanned(
      await planImport(connection, requestFrom(values, words, connection.host.cwd), { isHurried: true }),
    );
    // The draft stays until the files are sent.
    return false;
  }

  function send(revised: ImportPlan): void {
    const ended = new Map<string, Entry>();
    const onResult = (entry: Entry): void => void ended.set(entry.path, { ...entry });
    setSending({
      plan: revised,
      ended,
      jobId: startUpload(app, revised.request, { shown: planned && { ...planned, plan: revised }, onResult }),
    });
    discardDraft(app, visit, DRAFT);
  }

  if (sending) return <UploadProgress {...sending} />;
  if (planned)
    return <UploadReview first={planned.plan} onSend={send} onBack={() => setPlanned(undefined)} />;
  return (
    <Form
      title={t('route.upload')}
      fields={uploadFields(app, words)}
      initial={NEW_ITEM}
      draft={DRAFT}
      submitLabel={t('upload.review.open')}
      onSubmit={review}
    />
  );
}

function pathsIn(value = ''): string[] {
  return value.split(BETWEEN_PATHS).filter(Boolean);
}

/** What was left as it stood is left unsaid, so that a file's own front matter still counts. */
function requestFrom(values: Values, words: Words, cwd: string): ImportRequest {
  // Short paths leave room for the file's own name in a warning.
  const files = pathsIn(values.files).map((path) =>
    path.startsWith(cwd + sep) ? relative(cwd, path) : path,
  );
  const url = values.url?.trim();
  return {
    paths: [...files, ...(url ? [url] : [])],
    fields: fieldsOf(values, NEW_ITEM, words),
    locale: words.locale,
    addsWebCopy: values.webCopy ? true : undefined,
    group: GROUPINGS.find((group) => group === values.group) ?? 'file',
  };
}

function uploadFields(app: App, words: Words): FormField[] {
  const { t } = words;
  async function addPath(value: string): Promise<string | undefined> {
    const path = await pickFile(app, { allowFolders: true });
    return path && [...new Set([...pathsIn(value), path])].join(BETWEEN_PATHS);
  }
  const summary = (value: string): string =>
    pathsIn(value)
      .map((path) => basename(path))
      .join(', ') || t('upload.pick');
  const grouping = [
    { value: '', label: t('upload.by_file') },
    { value: 'folder', label: t('upload.by_folder') },
    { value: 'name', label: t('upload.by_name') },
  ];
  return [
    {
      name: 'files',
      label: t('upload.files'),
      hint: t('upload.files_hint'),
      picker: { label: t('key.choose'), summary, pick: addPath },
      check: (value, { url }) => (value || url?.trim() ? undefined : t('form.required')),
    },
    {
      name: 'url',
      label: t('upload.by_url'),
      hint: t('form.hint.url'),
      check: (value) =>
        !value.trim() || (isWebAddress(value.trim()) && URL.canParse(value.trim()))
          ? undefined
          : t('upload.url_refused'),
    },
    ...itemFields('upload', NEW_ITEM, words),
    { name: 'group', label: t('upload.group'), options: grouping },
    {
      name: 'webCopy',
      label: t('upload.web_copy'),
      hint: t('upload.web_copy_hint'),
      options: [
        { value: '', label: t('upload.originals_only') },
        { value: 'add', label: t('upload.add_web_copy') },
      ],
    },
  ];
}

interface Sending {
  plan: ImportPlan;
  jobId: number;
  /** By path. The job fills it, and its ticks redraw the table. */
  ended: Map<string, Entry>;
}

/** The reviewed table, as its files go. It follows the one being sent until a key moves the selection. */
function UploadProgress({ plan, jobId: firstId, ended }: Sending): ReactNode {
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
