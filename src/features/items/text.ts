import { parse } from 'node:path';
import { bytesSource } from '../../domain/bytes.js';
import { type FactsOf, Failure, type FailureKind } from '../../domain/failure.js';
import { type FieldName, fieldText } from '../../domain/fields.js';
import { DEFAULT_LOCALE } from '../../domain/locale.js';
import { type ArtigoText, type Fields, type Place, type Saber, textFileOf } from '../../domain/saber.js';
import { shortDigest } from '../../domain/sums.js';
import { type Connection, forTransfer } from '../../engine/connection.js';
import { decide, STAYS_PRIVATE, type Verdict } from '../../engine/gate/verdict.js';
import { readFresh } from '../../engine/items.js';
import { recordAction } from '../../engine/record.js';
import { digester } from '../../files/digest.js';
import { readFrontMatter } from '../../files/front-matter.js';
import { isHtml } from '../../files/media-type.js';
import { publicText } from '../../files/public-text.js';
import { safeName } from '../../files/safe-name.js';
import { keepWriting } from '../../store/writings.js';
import { type Entry, isFailed, type Reason } from '../upload/entry.js';
import { planImport } from '../upload/plan.js';
import { runImport } from '../upload/upload.js';
import { attachBytes, type Attached } from './attach.js';
import { type Edited, editFields, type EditOptions, notStored } from './edit.js';
import { isSameFile } from './files.js';
import { noteForEdit, noteOnDisk, type NoteSource } from './note.js';

export const TEXT_NAME = 'artigo.md';

/** The text as the mucua has it now, never from the offline catalogue. */
export async function liveText({ client }: Connection, artigo: Saber): Promise<ArtigoText> {
  const hasText = textFileOf(artigo) ?? artigo.content.some(({ name }) => name === null);
  if (!hasText) return { text: '', format: 'markdown' };
  if (!artigo.is_local) throw new Failure('no_local_copy', { title: artigo.title, ref: artigo.ref });
  return client.files.text(artigo);
}

/** The text for an editor. One that did not decode is refused, since saving it would spoil it. */
export async function textToEdit(connection: Connection, artigo: Saber): Promise<ArtigoText> {
  const article = await liveText(connection, artigo);
  if (article.text.includes('\uFFFD')) throw new Failure('text_not_editable', { ref: artigo.ref });
  return article;
}

export interface EditedArtigo extends Edited {
  /** Its text, or a picture of it, was sent. */
  hasNewText?: boolean;
  /** What the text shows, and could not be sent. */
  deadLinks?: string[];
}

/** Changes fields and, if given, the text, in the order that never shows a members' text to visitors. */
export async function editFieldsAndText(
  given: Connection,
  artigo: Saber,
  fields: Fields,
  text: string | undefined,
  options: NoteSource & EditOptions = {},
): Promise<EditedArtigo> {
  if (text === undefined) return editFields(given, artigo, fields, options);
  if (text.trim() === '') throw new Failure('text_empty', {});
  const note = await noteForEdit(given, artigo, text, options);
  return recordAction(given, 'artigo edit', async (connection) => {
    /** Pictures go first, so that the text never shows one that is not there. */
    async function sendNote(isPublic: boolean): Promise<Omit<EditedArtigo, 'changed' | 'unstored'>> {
      const hasNewPictures = await note.attachPictures(connection, isPublic);
      const name = textFileOf(artigo)?.name ?? TEXT_NAME;
      const { text: shown, cleaned } = isPublic
        ? publicText(note.text, isHtml(name) ? 'html' : 'markdown')
        : { text: note.text, cleaned: [] };
      // What is left out may have been typed just now, and be nowhere else.
      const kept =
        cleaned.length > 0
          ? keepWriting(connection.store.folders, safeName(name, 'artigo'), note.text, shortDigest(note.text))
          : undefined;
      const verdict = isPublic ? decide({ removable: cleaned }) : STAYS_PRIVATE;
      const { item, result } = await replaceText(connection, artigo, shown, verdict);
      const hasNewText = hasNewPictures || result === 'attached';
      return { item, hasNewText, deadLinks: note.deadLinks, cleaned, keptText: kept?.path };
    }
    if (fields.is_public && !artigo.is_public)
      return { ...(await sendNote(true)), ...(await editFields(connection, artigo, fields, options)) };
    // Otherwise fields go first: once the text is stored, a rerun could no longer tell what its front matter changed.
    const edited = await editFields(connection, artigo, fields, options);
    if (fields.is_public === false && edited.item.is_public) throw notStored(['is_public']);
    return { ...edited, ...(await sendNote(edited.item.is_public)) };
  });
}

/** Replaces the text that `artigo` had when it was read. Fails as `text_changed` if someone else got there first. */
async function replaceText(
  given: Connection,
  artigo: Saber,
  text: string,
  verdict: Verdict,
): Promise<Pick<Attached, 'item' | 'result'>> {
  const connection = forTransfer(given);
  const bytes = Buffer.from(text);
  const digests = digester(['md5', 'sha1', 'sha256']);
  digests.update(bytes);
  const source = bytesSource(TEXT_NAME, bytes);
  const { item, result } = await attachBytes(
    connection,
    artigo,
    { source, digests: digests.finish(), verdict },
    async (current) => {
      if ((await liveText(connection, current)).text === text) return undefined;
      const file = textFileOf(current);
      if (!isSameFile(file, textFileOf(artigo))) throw new Failure('text_changed', { ref: artigo.ref });
      return file?.name ?? TEXT_NAME;
    },
  );
  // That a file of the same name replaces the text is a guess.
  if (result === 'attached' && (await liveText(connection, item)).text !== text)
    throw new Failure('change_not_stored', { ref: item.ref });
  return { item, result };
}

/** The fields that an edit changed in the front matter. The rest of it may be stale, and says nothing. */
export function frontMatterChanges(before: string, after: string): Fields {
  const now = readFrontMatter(after).fields;
  let old: Fields;
  try {
    old = readFrontMatter(before).fields;
  } catch {
    // This edit may repair it. The old values are unknown, so the edit may hide the artigo but not show it.
    old = { is_public: true, status: 'published' };
  }
  const names = (Object.keys(now) as FieldName[]).filter(
    (name) => fieldText(now, name) !== fieldText(old, name),
  );
  return Object.fromEntries(names.map((name) => [name, now[name]]));
}

export interface Published {
  item: Saber;
  /** False when the mucua already had this very text. */
  isNew: boolean;
  unstored: FieldName[];
  /** What the text shows, and could not be found. */
  deadLinks: string[];
  /** The text and its pictures, with what the gate said of each. */
  entries: Entry[];
  /** Its pictures that did not arrive. The same command sends them. */
  failed: { path: string; failure: Failure }[];
}

/** Publishes a text as an import of one file, so that trying again after any failure never makes two artigos. */
export async function publishArtigo(
  connection: Connection,
  fields: Fields,
  text: string,
  place?: Place,
  { locale = DEFAULT_LOCALE, path }: NoteSource = {},
): Promise<Published> {
  if (text.trim() === '') throw new Failure('text_empty', {});
  const front = readFrontMatter(text);
  const stem = path && parse(path).name;
  const pageTitle = path && isHtml(path) && (await import('../../files/html-title.js')).htmlTitle(text);
  const title = fields.title?.trim() || front.fields.title || pageTitle || headingOf(front.body) || stem;
  if (!title) throw new Failure('title_needed', {});

  const name = safeName(`${stem ?? title}.${path && isHtml(path) ? 'html' : 'md'}`, 'artigo');
  const note = noteOnDisk(connection, name, text, path);
  const { plan, survey } = await planImport(connection, {
    ...note.request,
    // Somebody gives this one text on purpose, and has no flag to say so.
    resends: true,
    fields: { ...fields, title, type: undefined },
    locale,
    place: place && { galaxia: place.galaxia_smid, mucua: place.mucua_smid },
  });
  const { entries, stoppedBy, unstored } = await runImport(connection, plan, { survey });
  const [entry, ...pictures] = entries;
  if (stoppedBy) throw stoppedBy;
  if (!entry?.item || entry.result === 'failed') throw failureOf(entry?.reason);
  const failed = pictures.filter(isFailed).map(({ path, reason }) => ({ path, failure: failureOf(reason) }));
  if (failed.length === 0) note.discard();
  const item = await readFresh(connection, entry.item);
  return {
    item,
    isNew: entry.result === 'uploaded',
    unstored,
    entries,
    failed,
    deadLinks: (plan.deadLinks ?? []).map(({ target }) => target),
  };
}

function headingOf(body: string): string | undefined {
  return /^#{1,6}[ \t]+(.+)/.exec(body.trimStart())?.[1]?.replace(/ #+$/, '').trim();
}

function failureOf(reason: Reason | undefined): Failure {
  return reason?.is === 'failure'
    ? new Failure(reason.kind, reason.facts as FactsOf<FailureKind>)
    : new Failure('internal', { detail: JSON.stringify(reason) });
}
