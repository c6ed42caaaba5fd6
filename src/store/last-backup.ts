import { join } from 'node:path';
import type { MucuaFolders } from './folders.js';
import { CacheFile } from './json-file.js';

const LAST_BACKUP_VERSION = 1;

/** The last `backup create` that ran to its end. Times are ISO 8601, on this computer's clock. */
export interface LastBackup {
  at: string;
  /** An absolute path. */
  folder: string;
  /** It listed everything, with a login and no filter, and got every file that the mucua holds. */
  isWhole: boolean;
  items: number;
  /** Of the last run that was whole, which may be an earlier one. */
  wholeAt?: string;
}

/** Its loss only makes `status` say that there is no backup. */
export function lastBackupFile({ state }: MucuaFolders): CacheFile<LastBackup> {
  return new CacheFile(join(state, 'last-backup.json'), LAST_BACKUP_VERSION);
}
