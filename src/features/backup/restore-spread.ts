/** A restore that hides an item makes its neighbours sync, also if it was stopped in between. */
import type { Saber } from '../../domain/saber.js';
import type { Connection } from '../../engine/connection.js';
import { recoveryFile } from '../../store/small-files.js';
import { type Spread, spreadHidings } from '../network/spread.js';
import type { RestorePlan } from './restore-plan.js';

/** What the restore hides, and what a run that was stopped hid. */
export function itemsToSpread({ folders }: Connection, { tasks }: RestorePlan): Saber[] {
  const unspread = new Set(recoveryFile(folders).read()?.unspread);
  return tasks.flatMap(({ now, isPublic }) =>
    now && isPublic === false && (now.is_public || unspread.has(now.smid)) ? now : [],
  );
}

/** Runs `hide`, then the syncs. Gives its result, and the profiles that may still show an item. */
export async function spreadAfter<T>(
  connection: Connection,
  spread: Spread,
  hide: () => Promise<T>,
): Promise<[T, behind: string[]]> {
  if (spread.items.length === 0) return [await hide(), []];
  const recovery = recoveryFile(connection.folders);
  recovery.merge({ unspread: spread.items.map(({ smid }) => smid) });
  const result = await hide();
  const behind = await spreadHidings(connection, spread);
  recovery.merge({ unspread: [] });
  return [result, behind];
}
