import { join } from 'node:path';
import type { MucuaFolders } from './folders.js';
import { CacheFile } from './json-file.js';

const NOTES_VERSION = 1;

/** What a Markdown file held when it had this stamp. */
export interface KnownNote {
  stamp: string;
  hasFrontMatter: boolean;
  /** Its front matter hides it, or is faulty and may have meant to. */
  isPrivate: boolean;
  mentions: string[];
  hasWikiLinks: boolean;
  embeds: { target: string; alt: string }[];
}

/** By path. It spares a rerun from opening every note to find its pictures. */
export function noteCache({ cache }: MucuaFolders): CacheFile<{ notes: Record<string, KnownNote> }> {
  return new CacheFile(join(cache, 'notes.json'), NOTES_VERSION);
}

/** The same for the sheets that lie in a folder: the files that each one hides. */
export function sheetCache({
  cache,
}: MucuaFolders): CacheFile<{ sheets: Record<string, { stamp: string; hidden: string[] }> }> {
  return new CacheFile(join(cache, 'sheets.json'), NOTES_VERSION);
}
