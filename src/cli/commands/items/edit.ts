import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import type { FieldName } from '../../../domain/fields.js';
import { type Saber, saberJson, type SaberKind } from '../../../domain/saber.js';
import type { Words } from '../../../present/i18n.js';
import { titleOf } from '../../../present/saber.js';
import { findSaber } from '../../../usecases/catalog/index.js';
import { type Connection, requireLogin } from '../../../usecases/core/connection.js';
import { deleteItem, detachFile } from '../../../usecases/core/items.js';
import {
  type Edited,
  editFields,
  fileIn,
  fileLabel,
  removedWith,
  setCaption,
  setCover,
} from '../../../usecases/items/index.js';
import type { Action } from '../../definition.js';
import { fieldsFromFlags } from '../../field-values.js';
import type { Invocation } from '../../invocation.js';
import { confirm } from '../../prompt.js';
import type { MIDIA_EDIT_OPTIONS } from './definitions.js';

const HELP = 'bbx midia edit --help';

export async function editMidia(
  invocation: Invocation<typeof MIDIA_EDIT_OPTIONS>,
): Promise<ExitCode | undefined> {
  const { options, args, words } = invocation;
  const fields = fieldsFromFlags(options, words.locale);
  const hasFields = Object.keys(fields).length > 0;
  if (options.sheet) {
    if (args.length > 0 || hasFields)
      throw new Failure('conflicting_options', {
        first: '--sheet',
        second: args.length > 0 ? 'REF' : 'FIELDS',
      });
    return (await import('./edit-sheet.js')).editFromSheet(invocation);
  }
  if (options.dryRun || options.column) throw new Failure('flag_missing', { flag: '--sheet' });
  if (args.length === 0) throw new Failure('missing_argument', { name: '<ref>', help: HELP });
  if (!hasFields) throw new Failure('nothing_to_edit', { help: HELP });
  const { connection, item } = await itemToChange(invocation, 'midia');
  return reportEdit(invocation, await editFields(connection, item, fields));
}

/** Fails when nothing that was sent got stored, and exits 3 when only part did. */
export async function reportEdit(
  { output, words }: Invocation,
  { item, changed, unstored }: Edited,
  hasNewText = false,
): Promise<ExitCode> {
  const { t } = words;
  const done = [...(hasNewText ? [t('item.text')] : []), ...labelsOf(changed, words)];
  if (unstored.length > 0) {
    const facts = { fields: labelsOf(unstored, words).join(', ') };
    if (done.length === 0) throw new Failure('fields_not_stored', facts);
    output.warn(t('failure.fields_not_stored', facts));
  }
  const message = t(done.length > 0 ? 'item.edited' : 'item.unchanged', {
    title: titleOf(item, words),
    fields: done.join(', '),
  });
  await output.done(message, {
    ...saberJson(item),
    changed: hasNewText ? ['text', ...changed] : changed,
    unstored,
  });
  return unstored.length > 0 ? EXIT.partial : EXIT.done;
}

export function labelsOf(names: FieldName[], { t }: Words): string[] {
  return names.map((name) => t(name === 'is_public' ? 'field.visibility' : `field.${name}`));
}

export function remove(kind: SaberKind): Action {
  return async (invocation): Promise<void> => {
    const { output, words, t } = invocation;
    const { connection, item } = await itemToChange(invocation, kind);
    const title = titleOf(item, words);
    await confirm(invocation, t('item.confirm_delete', { title, count: item.content.length }));
    await deleteItem(connection, item);
    await output.done(t('item.deleted', { title }), { ref: item.ref, smid: item.smid, deleted: true });
  };
}

export function detach(kind: SaberKind): Action {
  return async (invocation): Promise<void> => {
    const { output, words, args, t } = invocation;
    const { connection, item } = await itemToChange(invocation, kind);
    const file = fileIn(item, args[1] ?? '');
    const facts = { name: removedWith(item, file).map(fileLabel).join(', '), title: titleOf(item, words) };
    await confirm(invocation, t('item.confirm_detach', facts));
    const now = await detachFile(connection, item, file);
    await output.done(t('item.detached', facts), saberJson(now));
  };
}

export async function cover(invocation: Invocation): Promise<void> {
  const { output, words, args, t } = invocation;
  const { connection, item } = await itemToChange(invocation, 'midia');
  const file = fileIn(item, args[1] ?? '');
  const now = await setCover(connection, item, file);
  await output.done(
    t('item.cover_set', { name: fileLabel(file), title: titleOf(now, words) }),
    saberJson(now),
  );
}

export function caption(kind: SaberKind): Action {
  return async (invocation): Promise<void> => {
    const { output, args, t } = invocation;
    const { connection, item } = await itemToChange(invocation, kind);
    const file = fileIn(item, args[1] ?? '');
    const now = await setCaption(connection, item, file, args[2] ?? '');
    await output.done(t('item.caption_set', { name: fileLabel(file) }), saberJson(now));
  };
}

/** The item that the first argument names. The login is checked before anyone is asked or types anything. */
export async function itemToChange(
  invocation: Invocation,
  kind: SaberKind,
): Promise<{ connection: Connection; item: Saber }> {
  const connection = await invocation.connection();
  await requireLogin(connection);
  return { connection, item: await findSaber(connection, invocation.args[0] ?? '', kind) };
}
