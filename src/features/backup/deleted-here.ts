import type { Connection } from '../../engine/connection.js';
import type { MucuaFolders } from '../../store/folders.js';
import { pastWrites } from '../history/list.js';
import { intactJournals } from '../upload/imports.js';

/** The smids of the items that this computer deleted, also by undoing an upload, and has not published since. */
export function deletedHere(connection: Connection, others: MucuaFolders[] = []): Set<string> {
  const smids = new Set<string>();
  for (const { state } of intactJournals(connection))
    for (const { smid } of state.undoneItems.map(({ label }) => label))
      if (!state.items.has(smid) && !state.leftByUndo.has(smid)) smids.add(smid);
  for (const { change, result } of pastWrites([connection.folders, ...others])) {
    if (result !== 'done') continue;
    if (change.is === 'deleted') smids.add(change.item.smid);
    else if (change.is === 'fields' && change.after.is_public === true) smids.delete(change.item.smid);
  }
  return smids;
}
