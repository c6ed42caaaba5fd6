/** What an upload knew of an item and stored nowhere else. Only `withdraw` reads it, often after the disk is erased. */
import { shortDigest } from '../domain/sums.js';
import type { MucuaFolders } from './folders.js';
import { FORMATS } from './formats.js';
import { SharedLog } from './shared-log.js';

export interface Clue {
  smid: string;
  /** The absolute path of a duplicate that was skipped. */
  path?: string;
  /** The cells of its row in the upload's sheet that became no field. */
  row?: string;
}

export function cluesOf(folders: MucuaFolders): Clue[] {
  return new SharedLog<Clue>(FORMATS.importClues, folders).values();
}

export function addClues(folders: MucuaFolders, clues: Clue[]): void {
  const log = new SharedLog<Clue>(FORMATS.importClues, folders);
  for (const clue of clues) log.set(shortDigest(JSON.stringify(clue)), clue);
}
