/** A withdrawal by words holds for what this computer sends later. */
import { readFile } from 'node:fs/promises';
import { isPictureOrRecording, typeByName } from '../../files/media-type.js';
import { type Facts, namesOfPeople } from '../../files/metadata/facts.js';
import { readableName } from '../../files/names.js';
import { asUnreadable } from '../../files/small-file.js';
import { withoutLogin } from '../../store/folders.js';

const LARGEST_DOCUMENT_BYTES = 20_000_000;

/** A web address has no location. */
interface Source {
  location?: string | Buffer;
  url?: string;
  size: number;
}

/** Where a file may name a person: its path, its tags and sidecars, and its text. */
export async function wordsOfFile(source: Source, path: string, tags: Facts[]): Promise<string> {
  const tagged = tags.map((each) => {
    const { title, description, author, rights, tags, tagPaths } = each;
    return [title, description, author, rights, tags, tagPaths, namesOfPeople(each)];
  });
  return [wordsOfPath(source), tagged, await textOf(source, path)].flat(3).join('\n');
}

export function wordsOfPath({ url, location = '' }: Source): string {
  return url ?? withoutLogin(readableName(location));
}

async function textOf({ location, size }: Source, path: string): Promise<string> {
  if (!location || size > LARGEST_DOCUMENT_BYTES || !typeByName(path) || isPictureOrRecording(path))
    return '';
  const { documentText } = await import('../../files/document-text.js');
  return (await documentText(await readFile(location).catch(asUnreadable(path)), path)).text;
}
