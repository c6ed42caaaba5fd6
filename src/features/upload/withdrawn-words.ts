/** A withdrawal by words holds for what this computer uploads later. */
import { readFile } from 'node:fs/promises';
import { isPictureOrRecording, typeByName } from '../../files/media-type.js';
import { namesOfPeople } from '../../files/metadata/facts.js';
import { readableName } from '../../files/names.js';
import { asUnreadable } from '../../files/small-file.js';
import { withoutLogin } from '../../store/folders.js';
import type { WithdrawnWords } from '../../store/withdrawn.js';
import { metadataOf } from './describe.js';
import { addMarks, type Sendable } from './entry.js';

const LARGEST_DOCUMENT_BYTES = 20_000_000;

/** Before the copies are compared, since only one of them is sent, and any may bear the name. */
export function markWithdrawnPaths(entries: Sendable[], words: WithdrawnWords): void {
  for (const entry of words.isEmpty ? [] : entries)
    if (words.areIn(pathOf(entry))) addMarks(entry, ['withdrawn_words']);
}

/** In its path, its item's fields, its tags, its sidecars or its text. The entry must have been described. */
export async function namesWithdrawn(entry: Sendable, words: WithdrawnWords): Promise<boolean> {
  if (words.isEmpty) return false;
  const { facts, inFile } = await metadataOf(entry);
  const tagged = [facts, inFile].map((each) => {
    const { title, description, author, rights, tags, tagPaths } = each;
    return [title, description, author, rights, tags, tagPaths, namesOfPeople(each)];
  });
  const { type, status, is_public, ...fields } = entry.becomes?.fields ?? {};
  const texts = [pathOf(entry), Object.values(fields), entry.part?.caption, tagged, await textOf(entry)];
  return words.areIn(texts.flat(3).join('\n'));
}

function pathOf({ origin }: Sendable): string {
  return origin.url ?? withoutLogin(readableName(origin.location));
}

async function textOf({ path, origin: { location, size } }: Sendable): Promise<string> {
  if (!location || size > LARGEST_DOCUMENT_BYTES || !typeByName(path) || isPictureOrRecording(path))
    return '';
  const { documentText } = await import('../../files/document-text.js');
  return (await documentText(await readFile(location).catch(asUnreadable(path)), path)).text;
}
