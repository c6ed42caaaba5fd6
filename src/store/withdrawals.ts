/** What each withdrawal hid, so that its id can stand for the list. It holds the person's name, so erasing removes it. */
import type { Found } from '../domain/match.js';
import type { MucuaFolders } from './folders.js';
import { folderOf, FORMATS, pathOf } from './formats.js';
import { HistoryEntry } from './history.js';
import { JsonFile, namesIn } from './json-file.js';

export interface PastWithdrawal {
  id: string;
  /** Absent when it was given refs. */
  words?: string;
  items: {
    ref: string;
    smid: string;
    found?: Found<string>;
    sameAs?: string;
    looksLike?: string;
    isDoubtful?: boolean;
  }[];
}

export function withdrawalFile(folders: MucuaFolders, id: string): JsonFile<PastWithdrawal> {
  return new JsonFile(pathOf(FORMATS.withdrawal, folders, id), FORMATS.withdrawal);
}

export function pastWithdrawals(folders: MucuaFolders): PastWithdrawal[] {
  return namesIn(folderOf(FORMATS.withdrawal, folders)).flatMap((name) => {
    const id = /^withdrawal-(\w+)\.json$/.exec(name)?.[1];
    return (id && withdrawalFile(folders, id).read()) || [];
  });
}

export function wasUndone(folders: MucuaFolders, { id }: PastWithdrawal): boolean {
  return HistoryEntry.all(folders).some((entry) => entry.id === id && entry.marks().length > 0);
}
