import { resolve } from 'node:path';
import { existingBackup } from '../../../features/backup/bag.js';
import type { Invocation } from '../../invocation.js';

/** The first argument, unless it stands for a piped list, or else the profile's `backup-folder`. */
export function backupFolder(invocation: Invocation): string {
  const [given] = invocation.args;
  return given === undefined || given === '-'
    ? existingBackup(invocation.target()?.profile.backupFolder)
    : resolve(invocation.host.cwd, given);
}
