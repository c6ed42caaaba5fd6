/** Whether a mucua waits for `backup restore`, for `status`. */
import { isFailure, recoverable } from '../../domain/failure.js';
import type { Connection } from '../../engine/connection.js';
import { lastBackupFile } from '../../store/small-files.js';
import { Bag } from '../backup/bag.js';
import { readInstallation } from '../backup/create-setup.js';
import { awaitsRecovery, isReinstalled } from '../backup/loss.js';
import { listHistory, type PastAction } from '../history/list.js';

/** What shows a loss before any backup has run into it. */
export interface Signs {
  hasNoRotas: boolean;
  hasLostItems: boolean;
}

export function isRefusedForLoss({ failure }: PastAction): boolean {
  return isFailure(failure, 'backup_looks_wiped', 'backup_new_disk');
}

/** The folder to restore from, if so. Without `signs`, it makes no request. */
export async function backupToRestore(connection: Connection, signs?: Signs): Promise<string | undefined> {
  const last = lastBackupFile(connection.folders).read();
  if (!last) return undefined;
  const since = new Date(last.at);
  const refusal = listHistory(connection, { failed: true, since }).find(isRefusedForLoss);
  if (signs && (refusal || signs.hasNoRotas || signs.hasLostItems)) {
    const awaits = await newDiskAwaits(connection, last.folder, Boolean(refusal) || signs.hasLostItems).catch(
      (error: unknown) => void recoverable(error),
    );
    if (awaits !== undefined) return awaits ? last.folder : undefined;
  }
  if (!refusal) return undefined;
  const isRestored = listHistory(connection, { since: new Date(refusal.at) }).some(
    ({ command, result }) => command === 'backup restore' && result === 'done',
  );
  return isRestored ? undefined : last.folder;
}

/** `undefined` unless Baobáxia was installed again, and has lost items or the rotas that it had. */
async function newDiskAwaits(
  connection: Connection,
  folder: string,
  hasLost: boolean,
): Promise<boolean | undefined> {
  const { installation: before, rotas = [] } = Bag.at(folder).network() ?? {};
  if (!hasLost && rotas.every(({ lost_at }) => lost_at)) return undefined;
  const now = await readInstallation(connection);
  return isReinstalled(before, now) ? awaitsRecovery(connection, before, now) : undefined;
}
