import { Failure } from '../../domain/failure.js';
import { subjectOf } from '../../domain/history.js';
import { labelOf } from '../../domain/import.js';
import { refOf, type SaberId } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import { type Connection, forTransfer, requireLogin } from '../../engine/connection.js';
import { type FindItem, itemFinderAfterUndo } from '../../engine/items.js';
import type { KeepOptions } from '../../engine/keep.js';
import { recordAction } from '../../engine/record.js';
import { recreatedItems } from '../../engine/send/recreate.js';
import { HistoryEntry, removeHistory } from '../../store/history.js';
import { recreationJournal } from '../../store/journal.js';
import { ignoreDiskErrors } from '../../store/json-file.js';
import { withLock } from '../../store/lock.js';
import { undoImport, type Undone } from '../upload/undo.js';
import {
  type ActionDetails,
  detailsOf,
  importActions,
  mayHaveLanded,
  type PastWrite,
  showAction,
} from './list.js';
import { RESTORE_JOURNAL, reverseDeletion, UNDO_JOURNAL } from './recreate.js';
import {
  type Reversal,
  reverseAttachment,
  reverseCaption,
  type ReverseContext,
  reverseCreation,
  reverseDetachment,
  reverseFields,
  reverseOrder,
  reverseProfile,
} from './reverse.js';

const UNDO_LOCK = 'undo';

export interface UndoResult extends Omit<Reversal, 'result'> {
  /** An item's title, or the name of a galaxia, mucua or mocambola. */
  subject: string;
  /** The item's, as the history has it. */
  ref?: string;
  /** `impossible`: the write has no way back. */
  result: Reversal['result'] | 'failed' | 'impossible';
  failure?: Failure;
}

export function isIncomplete({ result, lost = [] }: UndoResult): boolean {
  return !['restored', 'deleted', 'already'].includes(result) || lost.length > 0;
}

export interface UndoOptions extends KeepOptions {
  /** For an import: also deletes the items that somebody has catalogued since. */
  force?: boolean;
  onResult?(result: UndoResult): unknown;
}

/**
 * What `undo` takes back when no id is given: the latest action that changed something and has not been through an
 * undo. One with no way back is not skipped, or the user would undo an older one by mistake.
 */
export function latestToUndo(connection: Connection): ActionDetails {
  const latestImport = importActions(connection)
    .filter(({ undoable, isRunning }) => undoable || isRunning)
    .sort((first, second) => second.at.localeCompare(first.at))[0];
  for (const entry of HistoryEntry.all(connection.folders)) {
    if (latestImport && entry.at < Date.parse(latestImport.at)) break;
    const action = entry.group === 'writes' ? detailsOf(entry) : undefined;
    if (!action || action.undoes || action.command === 'imports undo') continue;
    const wasTried = action.writes.some(({ undo }) => undo === 'restored' || undo === 'left');
    const isOpen = (write: PastWrite): boolean =>
      write.undo === 'possible' || (!wasTried && mayHaveLanded(write));
    if (action.writes.length === 0 || action.writes.some(isOpen)) return action;
  }
  if (!latestImport) throw new Failure('nothing_to_undo', {});
  return showAction(connection, latestImport.id);
}

/** The writes that an undo would deal with, the last first. */
export function writesToUndo({ writes }: ActionDetails): PastWrite[] {
  return writes.filter((write) => write.undo !== 'restored' && mayHaveLanded(write)).reverse();
}

/** Takes an action back. Ask first. If it is stopped, run it again. */
export async function undoAction(
  given: Connection,
  id: string,
  options: UndoOptions = {},
): Promise<{ results: UndoResult[] }> {
  const action = showAction(given, id);
  if (action.isUndone) return { results: [] };
  if (!action.undoable) throw new Failure('not_undoable', { id: action.id, command: action.command });
  const work = action.kind === 'import' ? takeBackImport : takeBackWrites;
  return withLock(given.folders.state, UNDO_LOCK, () =>
    recordAction(
      given,
      'undo',
      async (connection) => ({ results: await work(connection, action.id, options) }),
      {
        undoes: action.id,
      },
    ),
  );
}

/** Also removes the kept records and files. Gives the number of entries. */
export function clearHistory(connection: Connection): Promise<number> {
  return withLock(connection.folders.state, UNDO_LOCK, () => {
    const count = HistoryEntry.all(connection.folders).length + importActions(connection).length;
    removeHistory(connection.folders);
    recreationJournal(connection.folders, UNDO_JOURNAL).remove();
    return Promise.resolve(count);
  });
}

async function takeBackImport(
  connection: Connection,
  id: string,
  options: UndoOptions,
): Promise<UndoResult[]> {
  const words: Record<Undone['result'], UndoResult['result']> = {
    deleted: 'deleted',
    detached: 'deleted',
    emptied: 'deleted',
    kept: 'left',
    gone: 'already',
    failed: 'failed',
  };
  const results = (await undoImport(connection, id, { ...options, isForced: options.force })).map(
    ({ item, result, failure }) => ({
      subject: item.title,
      ref: refOf(item),
      result: words[result],
      failure,
    }),
  );
  for (const result of results) await options.onResult?.(result);
  return results;
}

async function takeBackWrites(given: Connection, id: string, options: UndoOptions): Promise<UndoResult[]> {
  const connection = forTransfer(given, { asMember: true });
  await requireLogin(connection);
  const entry = HistoryEntry.all(connection.folders).find((each) => each.id === id);
  const action = entry && detailsOf(entry);
  if (!entry || !action) throw new Failure('unknown_action', { id });
  const notReverted = new Set<string>();
  const context: ReverseContext = {
    connection,
    keptFolder: entry.keptFolder,
    keepOptions: options,
    notReverted,
  };
  const find = itemFinderAfterUndo(connection);
  let restored: Map<string, SaberId> | undefined;
  const isRestored = async ({ smid }: SaberId): Promise<boolean> => {
    const label = (restored ??= recreatedItems(connection, RESTORE_JOURNAL)).get(smid);
    return Boolean(label && (await find(label)));
  };
  const named = ({ change }: PastWrite): Pick<UndoResult, 'subject' | 'ref'> => ({
    subject: subjectOf(change),
    ref: 'item' in change ? refOf(change.item) : undefined,
  });

  return runBatch<PastWrite, UndoResult>(connection, writesToUndo(action), {
    step: 'undoing',
    nameOf: ({ change }) => subjectOf(change),
    async work(write) {
      const { number, change } = write;
      const reversal =
        write.undo === 'impossible' ? undefined : await reverse(context, { find, isRestored }, write, id);
      if (!reversal) return { ...named(write), result: 'impossible' };
      const { result, recreated } = reversal;
      const moved = recreated && 'item' in change && { was: change.item.smid, now: labelOf(recreated) };
      // Without the mark, a later undo only looks again.
      ignoreDiskErrors(() =>
        entry.mark({ number, result: result === 'left' ? 'left' : 'restored', ...moved }),
      );
      return { ...named(write), ...reversal };
    },
    failed(write, failure) {
      connection.action?.note({ subject: subjectOf(write.change), failure });
      return { ...named(write), result: 'failed', failure };
    },
    onResult(each) {
      if (each.ref && isIncomplete(each)) notReverted.add(each.ref);
      return options.onResult?.(each);
    },
  });
}

async function reverse(
  context: ReverseContext,
  { find, isRestored }: { find: FindItem; isRestored(id: SaberId): Promise<boolean> },
  { number, change, result }: PastWrite,
  id: string,
): Promise<Reversal | undefined> {
  if (change.is === 'profile' || change.is === 'picture_added') return reverseProfile(context, change);
  if (!('item' in change)) return undefined;
  const item = await find(change.item);
  if (change.is === 'deleted') {
    if (item) return { result: 'already' };
    // A backup's copy may be older than what was kept, so this can still be undone once that copy is deleted.
    if (await isRestored(change.item)) return { result: 'left' };
    return reverseDeletion(context, change, `${id}:${number}`);
  }
  if (!item) return { result: change.is === 'created' ? 'already' : 'left' };
  // The file may have been taken out just so that the item could be shown.
  if ('wasPublic' in change && change.wasPublic === false && item.is_public) return { result: 'left' };
  switch (change.is) {
    case 'fields':
      return reverseFields(context, item, change, result === 'done');
    case 'caption':
      return reverseCaption(context, item, change);
    case 'order':
      return reverseOrder(context, item, change);
    case 'attached':
      return reverseAttachment(context, item, change);
    case 'detached':
      return reverseDetachment(context, item, change);
    case 'created':
      return reverseCreation(context, item, change);
  }
}
