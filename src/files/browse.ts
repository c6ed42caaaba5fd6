import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { unreadable } from './small-file.js';

export interface FolderEntry {
  name: string;
  isFolder: boolean;
}

/** What a file picker shows of a folder: subfolders first, nothing hidden. */
export async function folderEntries(folder: string): Promise<FolderEntry[]> {
  const found = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    throw unreadable(error, folder);
  });
  const entries = await Promise.all(
    found
      .filter(({ name }) => !name.startsWith('.'))
      .map(async (entry) => ({
        name: entry.name,
        isFolder: entry.isSymbolicLink() ? await isFolder(join(folder, entry.name)) : entry.isDirectory(),
      })),
  );
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return entries.sort(
    (first, second) => Number(second.isFolder) - Number(first.isFolder) || compare(first.name, second.name),
  );
}

export function isFolder(path: string): Promise<boolean> {
  return stat(path).then(
    (found) => found.isDirectory(),
    () => false,
  );
}
