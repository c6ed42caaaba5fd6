import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import type { FieldName } from '../../../domain/fields.js';
import { parseTags } from '../../../domain/lists.js';
import { type Fields, fileLabel, type Saber, saberJson, type SaberKind } from '../../../domain/saber.js';
import { type Connection, requireLogin } from '../../../engine/connection.js';
import type { Edited } from '../../../features/items/edit.js';
import { type EditRequest, fieldsFor } from '../../../features/items/edit-many.js';
import { fileIn, setCaption, setCover } from '../../../features/items/files.js';
import type { NoteSource } from '../../../features/items/note.js';
import { type EditedArtigo, editFieldsAndText } from '../../../features/items/text.js';
import { lookUp } from '../../../features/search/look-up.js';
import type { Words } from '../../../present/i18n.js';
import { titleOf } from '../../../present/items/saber.js';
import { cleanedText } from '../../../present/upload/gate.js';
import type { Action, OptionsOf } from '../../definition.js';
import { fieldsFromFlags } from '../../field-values.js';
import type { Invocation } from '../../invocation.js';
import type { LOCATION_OPTIONS, MIDIA_EDIT_OPTIONS, TAG_OPTIONS } from './definitions.js';
import { isSingle, finishHiding } from './many.js';

const HELP = 'bbx midia edit --help';

export async function editMidia(
  invocation: Invocation<typeof MIDIA_EDIT_OPTIONS>,
): Promise<ExitCode | undefined> {
  const { options, args, words } = invocation;
  const request = editRequest(options, fieldsFromFlags(options, words.locale));
  const hasFields = request !== undefined;
  if (options.sheet) {
    if (hasFields) throw new Failure('conflicting_options', { first: '--sheet', second: 'FIELDS' });
    return (await import('./edit-sheet.js')).editFromSheet(invocation);
  }
  if (options.column || options.encoding || options.force)
    throw new Failure('flag_missing', { flag: '--sheet' });
  if (args.length === 0) throw new Failure('missing_argument', { name: '<ref>', help: HELP });
  if (!request) throw new Failure('nothing_to_edit', { help: HELP });
  if (!isSingle(invocation)) return (await import('./edit-many.js')).editItems(invocation, 'midia', request);
  const { connection, item } = await itemToChange(invocation, 'midia');
  return reportEdit(invocation, await editOne(connection, item, request));
}

/** `undefined` when the flags ask for no change. */
export function editRequest(
  options: OptionsOf<typeof TAG_OPTIONS> & OptionsOf<typeof LOCATION_OPTIONS>,
  fields: Fields,
): EditRequest | undefined {
  if (fields.title === '') throw new Failure('title_needed', {});
  const addTags = parseTags((options.addTag ?? []).join('\n').normalize('NFC'));
  // A stored tag may hold what `parseTags` takes for a separator.
  const removeTags = (options.removeTag ?? []).flatMap((text) => [text.trim(), ...parseTags(text)]);
  const isEmpty = Object.keys(fields).length + addTags.length + removeTags.length === 0;
  const { keepLocation: keepsLocation, stripLocation: stripsLocation, useGps: usesGps } = options;
  if (isEmpty && !stripsLocation && !usesGps) return undefined;
  return { fields, addTags, removeTags, keepsLocation, stripsLocation, usesGps };
}

/** Adding or removing a tag rests on the tags that were read, so those must not have changed since. */
export async function editOne(
  connection: Connection,
  item: Saber,
  request: EditRequest,
  text?: string,
  source?: NoteSource,
): Promise<EditedArtigo & { changes: Fields }> {
  const asSeen = Boolean(request.addTags?.length || request.removeTags?.length);
  const changes = fieldsFor(item, request);
  return {
    ...(await editFieldsAndText(connection, item, changes, text, { ...request, ...source, asSeen })),
    changes,
  };
}

/** Fails when nothing that was sent got stored, and exits 3 when only part did. */
export async function reportEdit(
  invocation: Invocation,
  { item, changes, changed, unstored, cleaned = [], keptText }: Edited & { changes: Fields },
  hasNewText = false,
): Promise<ExitCode> {
  const { output, words, t } = invocation;
  const done = [...(hasNewText ? [t('item.text')] : []), ...labelsOf(changed, words)];
  if (cleaned.length > 0 && !hasNewText) done.push(t('field.files'));
  if (unstored.length > 0) {
    const facts = { fields: labelsOf(unstored, words).join(', ') };
    if (done.length === 0 && unstored.join() === 'status') throw new Failure('status_not_stored', {});
    if (done.length === 0) throw new Failure('fields_not_stored', facts);
    output.warn({ kind: 'fields_not_stored', ...facts });
  }
  const message = t(done.length > 0 ? 'item.edited' : 'item.unchanged', {
    title: titleOf(item, words),
    fields: done.join(', '),
  });
  await output.done(message, {
    ...saberJson(item),
    changed: hasNewText ? ['text', ...changed] : changed,
    unstored,
    cleaned,
  });
  if (cleaned.length > 0) output.note(t('gate.is_cleaned', { what: cleanedText(cleaned, words) }));
  if (keptText) output.note(t('gate.text_kept', { path: keptText }));
  const isShown = await finishHiding(invocation, [{ item, changes }]);
  return unstored.length > 0 || isShown ? EXIT.partial : EXIT.done;
}

export function labelsOf(names: FieldName[], { t }: Words): string[] {
  return names.map((name) => t(name === 'is_public' ? 'field.visibility' : `field.${name}`));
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
  return { connection, item: await lookUp(connection, invocation.args[0] ?? '', kind) };
}
