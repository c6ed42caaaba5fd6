import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import type { FieldName } from '../../../domain/fields.js';
import { saberJson, type SaberKind } from '../../../domain/saber.js';
import type { Words } from '../../../present/i18n.js';
import { titleOf } from '../../../present/saber.js';
import { deleteItem } from '../../../usecases/core/items.js';
import { type Edited, editFields } from '../../../usecases/items/index.js';
import type { Action } from '../../definition.js';
import { fieldsFromFlags } from '../../field-values.js';
import type { Invocation } from '../../invocation.js';
import { confirm } from '../../prompt.js';
import type { MIDIA_EDIT_OPTIONS } from './definitions.js';
import { itemToChange } from './named-item.js';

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
    const { output, words } = invocation;
    const { connection, item } = await itemToChange(invocation, kind);
    const title = titleOf(item, words);
    await confirm(invocation, words.t('item.confirm_delete', { title, count: item.content.length }));
    await deleteItem(connection, item);
    await output.done(words.t('item.deleted', { title }), { ref: item.ref, smid: item.smid, deleted: true });
  };
}
