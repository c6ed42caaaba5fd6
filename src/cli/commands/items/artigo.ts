import { isUtf8 } from 'node:buffer';
import { resolve } from 'node:path';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import { type ArtigoText, MAX_TEXT_BYTES, saberJson } from '../../../domain/saber.js';
import { requireLogin } from '../../../engine/connection.js';
import { destination } from '../../../engine/places.js';
import { chosenEditor, editText } from '../../../features/items/editor.js';
import {
  frontMatterChanges,
  liveText,
  publishArtigo,
  TEXT_NAME,
  textToEdit,
} from '../../../features/items/text.js';
import { readSmallFile } from '../../../files/small-file.js';
import { decodeText } from '../../../files/text.js';
import { explain, someOf } from '../../../present/explain.js';
import { titleOf } from '../../../present/items/saber.js';
import { safeLine } from '../../../present/safe.js';
import { artigoGateLines } from '../../../present/upload/gate.js';
import { keepWriting, type Writing } from '../../../store/writings.js';
import { fieldsFromFlags } from '../../field-values.js';
import type { Invocation } from '../../invocation.js';
import { canPrompt, readStandardInput } from '../../prompt.js';
import type { ARTIGO_EDIT_OPTIONS, ARTIGO_OPTIONS } from './definitions.js';
import { editOne, editRequest, itemToChange, labelsOf, reportEdit } from './edit.js';
import { isSingle } from './many.js';

/** `kept` is bbx's copy of a text that exists nowhere else. */
interface Written {
  text: string;
  kept?: Writing;
}

export async function newArtigo(invocation: Invocation<typeof ARTIGO_OPTIONS>): Promise<ExitCode> {
  const { options, words, output, t } = invocation;
  const fields = fieldsFromFlags(options, words.locale);
  const given = await givenText(invocation);
  const [connection, place] = await sayingWhereKept(invocation, given, async () => {
    const opened = await invocation.connection();
    await requireLogin(opened);
    return [opened, await destination(opened)] as const;
  });
  const written = given ?? (await typedText(invocation, { text: '', format: 'markdown' }));
  const { item, isNew, entries, unstored, deadLinks, failed } = await sayingWhereKept(
    invocation,
    written,
    () =>
      publishArtigo(connection, fields, written.text, place, {
        locale: words.locale,
        path: written.kept ? undefined : options.file,
      }),
  );
  if (failed.length === 0) written.kept?.discard();
  warnOfDeadLinks(invocation, deadLinks);
  for (const { path, failure } of failed)
    output.warnOfItem({
      kind: 'item_failed',
      cause: failure.kind,
      ref: path,
      reason: explain(failure, words).message,
    });
  if (unstored.length > 0)
    output.warn({ kind: 'fields_not_stored', fields: labelsOf(unstored, words).join(', ') });
  const message = t(isNew ? 'item.published' : 'item.already_published', { title: titleOf(item, words) });
  await output.done(message, saberJson(item));
  artigoGateLines(entries, words).forEach((line) => output.note(line));
  await output.text(safeLine(item.ref));
  return failed.length > 0 ? EXIT.partial : EXIT.done;
}

function warnOfDeadLinks({ output }: Invocation, targets: string[] = []): void {
  if (targets.length > 0)
    output.warn({ kind: 'upload_dead_links', count: targets.length, names: someOf(targets) });
}

export async function editArtigo(invocation: Invocation<typeof ARTIGO_EDIT_OPTIONS>): Promise<ExitCode> {
  const { options, words } = invocation;
  const fields = fieldsFromFlags(options, words.locale);
  const request = editRequest(options, fields);
  if (!isSingle(invocation)) {
    if (options.file !== undefined)
      throw new Failure('conflicting_options', {
        first: '--file',
        second: options.dryRun ? '--dry-run' : 'REF…',
      });
    if (!request) throw new Failure('nothing_to_edit', { help: 'bbx artigo edit --help' });
    return (await import('./edit-many.js')).editItems(invocation, 'artigo', request);
  }
  const given = await givenText(invocation);
  const { connection, item } = await sayingWhereKept(invocation, given, () =>
    itemToChange(invocation, 'artigo'),
  );
  if (!given && request) return reportEdit(invocation, await editOne(connection, item, request));

  const read = given ? liveText : textToEdit;
  const before = await sayingWhereKept(invocation, given, () => read(connection, item));
  const written = given ?? (await typedText(invocation, before));
  const path = written.kept ? undefined : options.file;
  // The text of a file may be the same while its pictures are new.
  const text = path || written.text !== before.text ? written.text : undefined;
  const edited = await sayingWhereKept(invocation, written, () => {
    const wanted = { ...frontMatterChanges(before.text, written.text), ...fields };
    return editOne(connection, item, { ...request, fields: wanted }, text, { locale: words.locale, path });
  });
  written.kept?.discard();
  warnOfDeadLinks(invocation, edited.deadLinks);
  return reportEdit(invocation, edited, edited.hasNewText);
}

async function givenText(invocation: Invocation<typeof ARTIGO_OPTIONS>): Promise<Written | undefined> {
  const { options, host, store } = invocation;
  const path = options.file;
  if (path === undefined) return undefined;
  const bytes = await (path === '-'
    ? readStandardInput(invocation, MAX_TEXT_BYTES)
    : readSmallFile(resolve(host.cwd, path), MAX_TEXT_BYTES));
  // UTF-8 goes byte for byte, its byte order mark included.
  const text = isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : await decodeText(bytes);
  if (text.includes('\0')) throw new Failure('not_text', { path });
  return { text, kept: path === '-' ? keepWriting(store.folders, TEXT_NAME, text) : undefined };
}

async function typedText(invocation: Invocation, { text, format }: ArtigoText): Promise<Written> {
  const { host } = invocation;
  if (!canPrompt(invocation) && !chosenEditor(host)) throw new Failure('needs_flag', { flag: '--file' });
  const kept = await editText(host, text, format);
  return { text: kept.text, kept };
}

async function sayingWhereKept<T>(
  { output }: Invocation,
  written: Written | undefined,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (written?.text.trim() === '') written.kept?.discard();
    else if (written?.kept) output.warn({ kind: 'item_text_kept', path: written.kept.path });
    throw error;
  }
}
