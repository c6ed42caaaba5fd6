/** What a note shows, hides and must leave out. It is loaded only when there is a note: its parsers are heavy. */

import { isFailure } from '../../domain/failure.js';
import { MAX_TEXT_BYTES } from '../../domain/saber.js';
import { blocksOf } from '../../files/blocks.js';
import { readFrontMatter } from '../../files/front-matter.js';
import { isHtml } from '../../files/media-type.js';
import { embedsIn, mentionsIn } from '../../files/note-links.js';
import { type PublicText, publicText } from '../../files/public-text.js';
import { decodeText, isPlainUtf8 } from '../../files/text.js';
import type { KnownNote, StampCache } from '../../store/stamp-cache.js';

export interface NoteFile {
  location: string | Buffer;
  stamp?: string;
}

/** Of a text past the limit, which is never public, only the start. */
export async function textOf({
  location,
  stamp,
}: NoteFile): Promise<{ text: string; isCut: boolean; isRecoded: boolean }> {
  const blocks: Buffer[] = [];
  let size = 0;
  for await (const block of blocksOf(location, stamp)) {
    blocks.push(Buffer.from(block));
    if ((size += block.length) > MAX_TEXT_BYTES) break;
  }
  const bytes = Buffer.concat(blocks);
  return { text: await decodeText(bytes), isCut: size > MAX_TEXT_BYTES, isRecoded: !isPlainUtf8(bytes) };
}

/** `undefined` for a text that is too long, or whose front matter cannot be parsed. */
export async function publicTextOf(file: NoteFile, name: string): Promise<PublicText | undefined> {
  const { text, isCut } = await textOf(file);
  try {
    return isCut ? undefined : publicText(text, isHtml(name) ? 'html' : 'markdown');
  } catch (error) {
    if (isFailure(error)) return undefined;
    throw error;
  }
}

/** `undefined` for a note that cannot be opened. */
export async function readNote(
  file: Required<NoteFile>,
  cache: StampCache<KnownNote>,
): Promise<KnownNote | undefined> {
  const { text, isRecoded } =
    (await textOf(file).catch((error: unknown) => {
      if (!isFailure(error)) throw error;
    })) ?? {};
  if (text === undefined) return undefined;
  const links = {
    needsRewriting: Boolean(isRecoded) || text.includes('![['),
    embeds: embedsIn(text),
    mentions: mentionsIn(text),
  };
  try {
    const { isPresent: hasFrontMatter, fields } = readFrontMatter(text);
    const isPrivate = fields.is_public === false;
    const note = { hasFrontMatter, isPrivate, commented: publicText(text).pictures, ...links };
    cache.set(note, file.location, file.stamp);
    return note;
  } catch {
    return { hasFrontMatter: true, isPrivate: true, commented: [], ...links };
  }
}
