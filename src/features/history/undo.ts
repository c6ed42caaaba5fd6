import { Failure, isFailure } from '../../domain/failure.js';
import { refOf } from '../../domain/saber.js';
import { foldersOfAll } from '../../engine/catalog/own-work.js';
import { type Connection, forTransfer, requireLogin } from '../../engine/connection.js';
import type { KeepOptions } from '../../engine/keep.js';
import { recordAction } from '../../engine/record.js';
import { mendLateWrites } from '../../engine/send/after-recreate.js';
import { HistoryEntry, removeHistory, undoingFile } from '../../store/history.js';
import { recreationJournal } from '../../store/journal.js';
import { withLock } from '../../store/lock.js';
import { WithdrawnWords } from '../../store/withdrawn.js';
import { checkSurvivors } from '../items/survivors.js';
import { undoImport, type Undone } from '../upload/undo.js';
import {
  type ActionDetails,
  detailsOf,
  importActions,
  mayHaveLanded,
  type PastWrite,
  showAction,
} from './list.js';
import { UNDO_JOURNAL } from './recreate.js';
import { type UndoResult, WritesUndo } from './undo-writes.js';

const UNDO_LOCK = 'undo';

export interface UndoOptions extends KeepOptions {
  /** For an import: also deletes the items that somebody has catalogued since. */
  force?: boolean;
  onResult?(result: UndoResult): unknown;
  /** Tells the user how it ended. An undo that is stopped before this returns is the one that the next `undo` finishes. */
  onEnd?(results: UndoResult[]): unknown;
}

/**
 * What `undo` takes back when no id is given: the latest action that changed something and has not been through an
 * undo. One with no way back is not skipped, or the user would undo an older one by mistake.
 */
export function latestToUndo(connection: Connection): ActionDetails {
  const latest = latestOpenAction(connection);
  const action = stoppedUndoSince(connection, latest ? Date.parse(latest.at) : 0) ?? latest;
  if (!action) throw new Failure('nothing_to_undo', {});
  // After later work, somebody who types only `undo` does not mean to show a withdrawn person again.
  if (action === latest && action.command === 'withdraw' && hasLaterWrites(connection, action))
    throw new Failure('undo_would_publish', { id: action.id });
  return action;
}

function hasLaterWrites({ folders }: Connection, { id, at }: ActionDetails): boolean {
  return HistoryEntry.all(folders).some(
    (entry) =>
      entry.group === 'writes' &&
      entry.id !== id &&
      entry.at > Date.parse(at) &&
      detailsOf(entry)?.undoes !== id,
  );
}

/** Repeating a stopped undo must finish it, and not take back the action before. */
function stoppedUndoSince(connection: Connection, time: number): ActionDetails | undefined {
  const stopped = undoingFile(connection.folders).read();
  if (!stopped || stopped.at < time) return undefined;
  try {
    const action = showAction(connection, stopped.id);
    return action.undoable || action.isUndone ? action : undefined;
  } catch (error) {
    if (isFailure(error, 'unknown_action')) return undefined;
    throw error;
  }
}

function latestOpenAction(connection: Connection): ActionDetails | undefined {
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
  return latestImport && showAction(connection, latestImport.id);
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
  if (!action.undoable && !action.isUndone)
    throw new Failure('not_undoable', { id: action.id, command: action.command });
  const takeBack = action.kind === 'import' ? takeBackImport : takeBackWrites;
  const undoing = undoingFile(given.folders);
  return withLock(given.folders.state, UNDO_LOCK, async () => {
    undoing.write({ id: action.id, at: Date.now() });
    const work = async (connection: Connection): Promise<UndoResult[]> => {
      await checkSurvivors(connection);
      await mendLateWrites(connection, UNDO_JOURNAL);
      return action.isUndone ? [] : takeBack(connection, action.id, options);
    };
    const results = await recordAction(given, 'undo', work, { undoes: action.id });
    if (results.every(({ result }) => result !== 'failed'))
      for (const folders of await foldersOfAll(given)) new WithdrawnWords(folders).lift(action.id);
    await options.onEnd?.(results);
    undoing.remove();
    return { results };
  });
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
  return new WritesUndo(connection, entry, options).run(writesToUndo(action));
}
