/** A text that `artigo new` or `artigo edit` was given. Its pictures are found as an upload finds them. */
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { ImportRequest } from '../../domain/import-request.js';
import { DEFAULT_LOCALE, type Locale } from '../../domain/locale.js';
import { type Saber, textFileOf } from '../../domain/saber.js';
import { shortDigest } from '../../domain/sums.js';
import type { Connection } from '../../engine/connection.js';
import { isHtml, isProse } from '../../files/media-type.js';
import { embedsIn, relinked } from '../../files/note-links.js';
import { inspect } from '../../files/walk.js';
import { keepWriting } from '../../store/writings.js';
import { gather } from '../upload/gather.js';
import { attachFiles } from './attach.js';

export interface NoteSource {
  locale?: Locale;
  /** The file that the text came from. Without one, its pictures are looked for in the current folder. */
  path?: string;
}

export interface NoteOnDisk {
  request: Pick<ImportRequest, 'paths' | 'picturesFrom' | 'asArtigos'>;
  discard(): void;
}

/** The user's own file where it can go as it is, so that the marks around it count. Else a copy called `name`. */
export function noteOnDisk(
  { host, store }: Connection,
  name: string,
  text: string,
  path?: string,
): NoteOnDisk {
  const location = path && resolve(host.cwd, path);
  const isOwn =
    location &&
    isProse(location) &&
    inspect({ path, location }).is === 'file' &&
    readFileSync(location).equals(Buffer.from(text));
  if (isOwn) return { request: { paths: [path], asArtigos: true }, discard: () => undefined };
  const writing = keepWriting(store.folders, name, text, shortDigest(text));
  const picturesFrom = location ? dirname(location) : host.cwd;
  return {
    request: { paths: [writing.path], asArtigos: true, picturesFrom },
    discard: () => writing.discard(),
  };
}

export interface NoteForEdit {
  /** With its links pointing at the attachments. */
  text: string;
  deadLinks: string[];
  /** True if any was new. `isPublic` is what the artigo will be. */
  attachPictures(connection: Connection, isPublic: boolean): Promise<boolean>;
}

/** Only a text from a file replaces a picture that the artigo already has. */
export async function noteForEdit(
  connection: Connection,
  artigo: Saber,
  text: string,
  { locale = DEFAULT_LOCALE, path }: NoteSource,
): Promise<NoteForEdit> {
  const isAttached = (target: string): boolean => artigo.content.some(({ name }) => name === target);
  const embeds = isHtml(textFileOf(artigo)?.name ?? '') ? [] : embedsIn(text);
  if (embeds.every(({ target }) => !path && isAttached(target)))
    return { text, deadLinks: [], attachPictures: () => Promise.resolve(false) };

  const { request, discard } = noteOnDisk(connection, 'artigo.md', text, path);
  const { entries, deadLinks = [] } = await gather(connection, {
    ...request,
    fields: {},
    locale,
    cwd: connection.host.cwd,
  }).finally(discard);
  const [note, ...pictures] = entries;
  const isKept = (name: string): boolean =>
    !path && isAttached(name) && embeds.some(({ target }) => target === name);
  const parts = new Map(
    pictures.flatMap(({ path, part }) => (part?.name && !isKept(part.name) ? [[path, part]] : [])),
  );
  return {
    text: note?.newLinks ? relinked(text, note.newLinks) : text,
    deadLinks: deadLinks.flatMap(({ target }) => (isAttached(target) ? [] : target)),
    async attachPictures(within, isPublic) {
      const results = await attachFiles(within, { ...artigo, is_public: isPublic }, [...parts.keys()], {
        parts,
        confirmReplace: path ? () => Promise.resolve() : undefined,
      });
      for (const each of results) if (each.result === 'failed') throw each.failure;
      return results.some(({ result }) => result === 'attached');
    },
  };
}
