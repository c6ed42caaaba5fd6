import { basename, relative, sep } from 'node:path';
import type { ReactNode } from 'react';
import { isWebAddress } from '../../../domain/address.js';
import type { FieldName } from '../../../domain/fields.js';
import { GROUPINGS, type ImportRequest } from '../../../domain/import-request.js';
import type { Connection } from '../../../engine/connection.js';
import { droppedPaths } from '../../../files/dropped.js';
import type { Words } from '../../../present/i18n.js';
import type { App } from '../../app.js';
import { useScreen } from '../../kit/context.js';
import { pickFile } from '../../kit/file-picker.js';
import { Form } from '../../kit/form.js';
import type { FormField } from '../../kit/form-row.js';
import type { Values } from '../../kit/use-draft.js';
import { fieldsOf, itemFields, NEW_ITEM } from '../items/item-fields.js';
import { stepsLine } from './steps.js';

export const UPLOAD_DRAFT = 'midia new';

/** No path can hold it. */
const BETWEEN_PATHS = '\0';
const IN_VIEW: FieldName[] = ['title', 'tags', 'author', 'is_public', 'status'];

/** The first step: the files, and what to say of all of them. */
export function UploadForm({
  onChosen,
}: {
  onChosen(request: ImportRequest, connection: Connection): Promise<void>;
}): ReactNode {
  const screen = useScreen();
  const { app, words, t } = screen;
  const { cwd, env } = app.connection.host;

  /** A whole path is taken whichever field has the focus, since a file is dropped on the window. */
  function dropped(text: string, focused: string | undefined, { files }: Values): Values | undefined {
    const isOnPath = focused === 'files' || focused === 'sheet';
    const paths = droppedPaths(text, env.HOME, isOnPath ? cwd : undefined);
    if (paths[0]) return focused === 'sheet' ? { sheet: paths[0] } : { files: withPaths(files, paths) };
    return isOnPath && isWebAddress(text.trim()) ? { url: text.trim() } : undefined;
  }

  return (
    <Form
      title={t('route.upload')}
      heading={stepsLine('choose', t('route.upload'), screen)}
      fields={uploadFields(app, words)}
      initial={NEW_ITEM}
      draft={UPLOAD_DRAFT}
      fromPaste={dropped}
      submitLabel={t('upload.review.open')}
      onSubmit={async (values, connection) => {
        await onChosen(requestFrom(values, words, cwd), connection);
        // The draft stays until the files are sent.
        return false;
      }}
    />
  );
}

function pathsIn(value = ''): string[] {
  return value.split(BETWEEN_PATHS).filter(Boolean);
}

function withPaths(value: string | undefined, paths: string[]): string {
  return [...new Set([...pathsIn(value), ...paths])].join(BETWEEN_PATHS);
}

/** What was left as it stood is left unsaid, so that a file's own front matter still counts. */
function requestFrom(values: Values, words: Words, cwd: string): ImportRequest {
  // Short paths leave room for the file's own name in a warning.
  const shortened = (path: string): string => (path.startsWith(cwd + sep) ? relative(cwd, path) : path);
  const url = values.url?.trim();
  return {
    paths: [...pathsIn(values.files).map(shortened), ...(url ? [url] : [])],
    sheet: values.sheet ? shortened(values.sheet) : undefined,
    fields: fieldsOf(values, NEW_ITEM, words),
    locale: words.locale,
    addsWebCopy: values.webCopy ? true : undefined,
    group: GROUPINGS.find((group) => group === values.group) ?? 'file',
  };
}

function uploadFields(app: App, words: Words): FormField[] {
  const { t } = words;
  const picker = (empty: string, allowFolders: boolean): FormField['picker'] => ({
    label: t('key.choose'),
    summary: (value) =>
      pathsIn(value)
        .map((path) => basename(path))
        .join(', ') || empty,
    async pick(value, typed) {
      const path = await pickFile(app, { allowFolders, typed });
      return path && (allowFolders ? withPaths(value, [path]) : path);
    },
    takesTyping: true,
  });
  const described = itemFields('upload', NEW_ITEM, words);
  const others: FormField[] = [
    ...described.filter(({ name }) => !IN_VIEW.some((each) => each === name)),
    {
      name: 'url',
      label: t('upload.by_url'),
      hint: t('form.hint.url'),
      check: (value) =>
        !value.trim() || (isWebAddress(value.trim()) && URL.canParse(value.trim()))
          ? undefined
          : t('upload.url_refused'),
    },
    {
      name: 'group',
      label: t('upload.group'),
      options: [
        { value: '', label: t('upload.by_file') },
        { value: 'folder', label: t('upload.by_folder') },
        { value: 'name', label: t('upload.by_name') },
      ],
    },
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
  return [
    {
      name: 'files',
      label: t('upload.files'),
      hint: t('upload.files_hint'),
      picker: picker(t('upload.pick'), true),
      check: (value, { url, sheet }) => (value || sheet || url?.trim() ? undefined : t('form.required')),
    },
    ...IN_VIEW.flatMap((name) => described.filter((field) => field.name === name)),
    {
      name: 'sheet',
      label: t('upload.sheet'),
      hint: t('upload.sheet_hint'),
      picker: picker(t('upload.no_sheet'), false),
    },
    ...others.map((field) => ({ ...field, isExtra: true })),
  ];
}
