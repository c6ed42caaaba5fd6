import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { MucuaFolders } from './folders.js';
import { CacheFile } from './json-file.js';

const DOWNLOADS_VERSION = 1;

export interface SavedFile {
  name: string;
  /** Its size and time when it was saved: any other stamp means that someone has changed it. */
  stamp: string;
  verified: boolean;
}

/** What was saved in one folder, so that a rerun need not read or fetch it again. */
export type DownloadRecord = CacheFile<{ files: Record<string, SavedFile> }>;

export function downloadRecord({ cache }: MucuaFolders, folder: string): DownloadRecord {
  return new CacheFile(join(cache, 'downloads', `${shortDigest(folder)}.json`), DOWNLOADS_VERSION);
}

/** The rows last written to one folder's index, which tell bbx's own cells from those that someone typed. */
export function indexRecord<Row>({ cache }: MucuaFolders, folder: string): CacheFile<{ rows: Row[] }> {
  return new CacheFile(join(cache, 'downloads', `${shortDigest(folder)}.index.json`), DOWNLOADS_VERSION);
}

/** Stands for any text in a file's name. */
export function shortDigest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 20);
}
