import { basename, relative, sep } from 'node:path';
import type { ReactNode } from 'react';
import { isWebAddress } from '../../../domain/address.js';
import { GROUPINGS, type ImportRequest } from '../../../domain/import-request.js';
import type { Connection } from '../../../engine/connection.js';
import type { Entry } from '../../../features/upload/entry.js';
import { type ImportPlan, planImport, type Planned } from '../../../features/upload/plan.js';
import type { Words } from '../../../present/i18n.js';
import type { App } from '../../app.js';
import { useScreen, useVisit } from '../../kit/context.js';
import { pickFile } from '../../kit/file-picker.js';
import { Form } from '../../kit/form.js';
import type { FormField } from '../../kit/form-row.js';
import { discardDraft, type Values } from '../../kit/use-draft.js';
import { useMemory } from '../../kit/use-memory.js';
import { fieldsOf, itemFields, NEW_ITEM } from '../items/item-fields.js';
import { startUpload } from './job.js';
import { type Sending, UploadProgress } from './progress.js';
import { UploadReview } from './review.js';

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
