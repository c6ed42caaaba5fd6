import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { catalogFolder } from './catalog-file.js';
import type { MucuaFolders } from './folders.js';
import { CacheFile } from './json-file.js';

const ANSWER_VERSION = 1;

export interface Answer<T> {
  copiedAt: string;
  value: T;
}

/** The last answer called `name` that `member`, or a visitor, was given. */
export function answerFile<T>(
  folders: MucuaFolders,
  member: string | null,
  name: string,
): CacheFile<Answer<T>> {
  const folder =
    member === null
      ? join(catalogFolder(folders), 'visitor')
      : join(membersFolder(folders), fileName(member));
  return new CacheFile(join(folder, `${fileName(name)}.json`), ANSWER_VERSION);
}

export function removeMembersAnswers(folders: MucuaFolders): void {
  rmSync(membersFolder(folders), { recursive: true, force: true });
}

function membersFolder(folders: MucuaFolders): string {
  return join(catalogFolder(folders), 'members');
}

function fileName(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}
