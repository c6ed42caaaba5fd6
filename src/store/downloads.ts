import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { MucuaFolders } from './folders.js';
import { CacheFile } from './json-file.js';

const DOWNLOADS_VERSION = 1;
const INDEX_VERSION = 2;

export interface SavedFile {
  name: string;
  /** Its size and time when it was saved: any other stamp means that someone has changed it. */
  stamp: string;
  verified: boolean;
  isPrivate?: true;
}

/** What was saved in one folder, so that a rerun need not read or fetch it again. */
export type DownloadRecord = CacheFile<{ files: Record<string, SavedFile> }>;

export function downloadRecord({ cache }: MucuaFolders, folder: string): DownloadRecord {
  return new CacheFile(join(cache, 'downloads', `${shortDigest(folder)}.json`), DOWNLOADS_VERSION);
}

/** A checksum of each cell of a file's row. */
export type RowPrint = [file: string, print: string, isPublic: boolean];

export interface IndexRecord {
  prints?: RowPrint[];
  /** Version 1 kept the cells themselves. */
  rows?: { file: string; is_public?: string }[];
}

/** What was last written to one folder's index, which tells bbx's own cells from those that someone typed. */
export function indexRecord({ cache }: MucuaFolders, folder: string): CacheFile<IndexRecord> {
  return new CacheFile(join(cache, 'downloads', `${shortDigest(folder)}.index.json`), INDEX_VERSION);
}

/** A file that is forgotten is compared again, and its row stops following later edits in its index. */
export function forgetPrivateDownloads({ cache }: MucuaFolders): void {
  const folder = join(cache, 'downloads');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  for (const name of names.filter((each) => /^\w+\.json$/.test(each))) {
    const record: DownloadRecord = new CacheFile(join(folder, name), DOWNLOADS_VERSION);
    const files = Object.entries(record.read()?.files ?? {});
    record.write({ files: Object.fromEntries(files.filter(([, { isPrivate }]) => !isPrivate)) });
  }
  for (const name of names.filter((each) => each.endsWith('.index.json'))) {
    const record = new CacheFile<IndexRecord>(join(folder, name), INDEX_VERSION);
    const { prints, rows } = record.read() ?? {};
    record.write({
      prints: prints?.filter(([, , isPublic]) => isPublic),
      rows: rows?.filter(({ is_public }) => is_public === 'true'),
    });
  }
}

/** Stands for any text in a file's name. */
export function shortDigest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 20);
}
