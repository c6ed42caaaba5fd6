import { basename } from 'node:path';
import type { ReactNode } from 'react';
import { isWebAddress } from '../../../domain/address.js';
import type { ImportRequest } from '../../../domain/import-request.js';
import type { Words } from '../../../present/i18n.js';
import { entryReason, planRows, planWarnings, tallyText } from '../../../present/import.js';
import type { Connection } from '../../../usecases/core/connection.js';
import { planImport, summarize } from '../../../usecases/import/index.js';
import type { App } from '../../app.js';
import { useScreen } from '../../kit/context.js';
import { pickFile } from '../../kit/file-picker.js';
import type { FormField } from '../../kit/form-row.js';
import { Form } from '../../kit/form.js';
import type { Values } from '../../kit/use-draft.js';
import { fieldsOf, itemFields, NEW_ITEM } from '../items/item-fields.js';
import { startUpload } from './upload-job.js';

/** No path can hold it. */
const BETWEEN_PATHS = '\0';

export function UploadScreen(): ReactNode {
  const { app, words, t } = useScreen();

  async function send(values: Values, connection: Connection): Promise<boolean> {
    const request = requestFrom(values, words);
    const plan = await planImport(connection, request, { isHurried: true });
    const summary = summarize(plan);
    const problems = plan.entries
      .filter(({ result }) => result === 'failed')
      .slice(0, 1)
      .map((entry) => `${entry.path}: ${entryReason(entry, words)}`);
    if (summary.planned === 0) {
      app.say(
        problems.length > 0 ? 'bad' : 'plain',
        problems[0] ?? `${t('upload.nothing')} ${tallyText(plan.entries, words)}.`,
      );
      return false;
    }
    const facts = planRows(plan, summary, words).flatMap(([label, value]) =>
      value ? `${label}: ${value}` : [],
    );
    const text = [...facts, ...planWarnings(plan, summary, words), ...problems].join('\n');
    const options = [
      { label: t('upload.send'), value: true },
      { label: t('screen.cancel'), value: false },
    ];
    if (!(await app.dialogs.choose(t('upload.question'), options, { text }))) return false;
    startUpload(app, request, plan);
    app.navigation.replace('transfers');
    return true;
  }

  return (
    <Form
      title={t('route.upload')}
      fields={uploadFields(app, words)}
      initial={NEW_ITEM}
      draft="midia new"
      submitLabel={t('upload.send')}
      onSubmit={send}
    />
  );
}

function pathsIn(value = ''): string[] {
  return value.split(BETWEEN_PATHS).filter(Boolean);
}

/** What was left as it stood is left unsaid, so that a file's own front matter still counts. */
function requestFrom(values: Values, words: Words): ImportRequest {
  const url = values.url?.trim();
  return {
    paths: [...pathsIn(values.files), ...(url ? [url] : [])],
    fields: fieldsOf(values, NEW_ITEM, words),
    locale: words.locale,
    group: values.group === 'folder' ? 'folder' : 'file',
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
  ];
}
