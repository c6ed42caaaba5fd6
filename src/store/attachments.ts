import { join } from 'node:path';
import { shortDigest } from './downloads.js';
import type { MucuaFolders } from './folders.js';
import { CacheFile } from './json-file.js';

const ATTACHMENT_VERSION = 1;

/** A file that was handed to the mucua, with no word yet of what became of it. */
export interface UnconfirmedAttachment {
  /** Stands for the item's files as they were before. */
  before: string;
  at: number;
  graceSeconds: number;
}

/** Writes are serial, so an item has at most one. */
export function unconfirmedAttachment(
  { state }: MucuaFolders,
  smid: string,
): CacheFile<UnconfirmedAttachment> {
  return new CacheFile(join(state, 'attaching', `${shortDigest(smid)}.json`), ATTACHMENT_VERSION);
}
