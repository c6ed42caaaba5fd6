/** Reading the history. It makes no request. */
import { existsSync } from 'node:fs';
import { EXIT } from '../../domain/exit.js';
import { Failure, toFailure } from '../../domain/failure.js';
import {
  type ActionResult,
  type Change,
  isInDoubt,
  isRefusal,
  revived,
  subjectOf,
} from '../../domain/history.js';
import type { Connection } from '../../engine/connection.js';
import type { MucuaFolders } from '../../store/folders.js';
import { clearedAt, HistoryEntry, type StoredAction, type StoredWrite } from '../../store/history.js';
import { listImports, type PastImport } from '../upload/imports.js';

export interface PastAction {
  id: string;
  /** ISO 8601. */
  at: string;
  /** The command that does this, without its arguments. */
  command: string;
  result: ActionResult;
  undoable: boolean;
  /** All that it did has been taken back. */
  isUndone: boolean;
  isRunning: boolean;
  /** `run`: a sync, or the processing of pedidos. An `import` has its details in `showImport`. */
  kind: 'writes' | 'run' | 'import';
  /** What it touched first, and how many things in all. */
  subject: string;
  count: number;
  /** The first thing that went wrong. */
  failure?: Failure;
  /** The id of the action that it took back. */
  undoes?: string;
}

export interface PastWrite {
  number: number;
  change: Change;
  result: 'done' | 'failed' | 'unknown';
  failure?: Failure;
  /** `left`: an undo found it changed since. */
  undo: 'possible' | 'impossible' | 'restored' | 'left';
}

export interface ActionDetails extends PastAction {
  writes: PastWrite[];
  /** The parts of a run, and what failed before any write. */
  outcomes: { subject: string; failure?: Failure }[];
}

export interface HistoryQuery {
  since?: Date;
  /** Only what did not end well. */
  failed?: boolean;
  limit?: number;
}

/** What this computer did to the mucua, imports included, the newest first. */
export function listHistory(connection: Connection, query: HistoryQuery = {}): PastAction[] {
  const { since = new Date(0), failed, limit = Infinity } = query;
  const isWanted = (action: PastAction): boolean =>
    new Date(action.at) >= since && !(failed && (action.result === 'done' || action.isRunning));
  const actions: PastAction[] = [];
  for (const entry of HistoryEntry.all(connection.folders)) {
    if (actions.length >= limit || entry.at < since.getTime()) break;
    const details = failed && entry.group === 'runs' ? undefined : detailsOf(entry);
    if (!details || !isWanted(details)) continue;
    const { writes, outcomes, ...action } = details;
    actions.push(action);
  }
  return [...actions, ...importActions(connection).filter(isWanted)]
    .sort((first, second) => second.at.localeCompare(first.at))
    .slice(0, limit);
}

/** By the start of its id. */
export function showAction(connection: Connection, id: string): ActionDetails {
  const start = id.trim().toLowerCase();
  const matches = (each: { id: string }): boolean => start !== '' && each.id.startsWith(start);
  const [found, second] = [
    ...HistoryEntry.all(connection.folders)
      .filter(matches)
      .flatMap((entry) => detailsOf(entry) ?? []),
    ...importActions(connection).filter(matches),
  ];
  if (!found || second) throw new Failure('unknown_action', { id });
  return { writes: [], outcomes: [], ...found };
}

/** Whether the history has an entry whose id starts so. */
export function hasAction(connection: Connection, id: string): boolean {
  const entries = [...HistoryEntry.all(connection.folders), ...importActions(connection)];
  return entries.some((each) => each.id.startsWith(id.trim().toLowerCase()));
}

/** Whether each item was public when this computer last changed that, or deleted it. By smid. */
export function knownVisibility(...all: MucuaFolders[]): Map<string, boolean> {
  const known = new Map<string, boolean>();
  for (const { change, result } of pastWrites(all)) {
    if (change.is !== 'fields' && change.is !== 'deleted') continue;
    const isPublic = change.is === 'fields' ? change.after.is_public : change.wasPublic;
    // An attempt to hide counts even if it failed.
    if (isPublic === false || (isPublic && result === 'done')) known.set(change.item.smid, Boolean(isPublic));
  }
  return known;
}

/** On these mucuas, oldest first. */
export function* pastWrites(all: MucuaFolders[]): Generator<ActionDetails['writes'][number]> {
  const entries = all.flatMap((folders) => HistoryEntry.all(folders)).sort((one, other) => one.at - other.at);
  for (const entry of entries) if (entry.group === 'writes') yield* detailsOf(entry)?.writes ?? [];
}

/** A damaged entry is listed as such, and does not affect the others. */
export function detailsOf(entry: HistoryEntry): ActionDetails | undefined {
  const known = {
    id: entry.id,
    at: new Date(entry.at).toISOString(),
    kind: entry.group === 'writes' ? 'writes' : 'run',
  } as const;
  try {
    const stored = entry.read();
    return stored && { ...known, ...summaryOf(stored, existsSync(entry.keptFolder)) };
  } catch (error) {
    const failure = toFailure(error);
    const empty = summaryOf({ command: '?', writes: [], outcomes: [], state: 'cut' }, false);
    return { ...known, ...empty, failure, outcomes: [{ subject: '', failure }] };
  }
}

function summaryOf(stored: StoredAction, hasKept: boolean): Omit<ActionDetails, 'id' | 'at' | 'kind'> {
  const { command, undoes, state } = stored;
  const writes = stored.writes.map((write) => pastWrite(write, hasKept));
  const outcomes = stored.outcomes.map(({ subject = '', failure }) => ({
    subject,
    failure: failure && revived(failure),
  }));
  const parts = [...writes, ...outcomes];
  const failures = parts.flatMap(({ failure }) => failure ?? []);
  const subjects = [
    ...writes.map(({ change }) => subjectOf(change)),
    ...outcomes.map(({ subject }) => subject),
  ];
  const things = writes.map(({ change }) => ('item' in change ? change.item.smid : subjectOf(change)));
  const undoable = writes.some(({ undo }) => undo === 'possible' || undo === 'left');

  let result: ActionResult = 'failed';
  if (state !== 'ended') result = 'unknown';
  else if (failures.length === 0) result = 'done';
  else if (writes.some((write) => write.result === 'done') || outcomes.some(({ failure }) => !failure))
    result = 'partial';
  else if (failures.some(isInDoubt)) result = 'unknown';
  return {
    command,
    undoes,
    result,
    undoable,
    isUndone: !undoable && writes.some(({ undo }) => undo === 'restored'),
    isRunning: state === 'running',
    subject: subjects.find(Boolean) ?? '',
    count: new Set(writes.length > 0 ? things : subjects.filter(Boolean)).size,
    failure: failures[0],
    writes,
    outcomes,
  };
}

function pastWrite(write: StoredWrite, hasKept: boolean): PastWrite {
  const { number, change, isAnswered, mark } = write;
  const failure = write.failure && revived(write.failure);
  const isLanded = !failure && mayHaveLanded({ change });
  const result = !isAnswered || (failure && isInDoubt(failure)) ? 'unknown' : isLanded ? 'done' : 'failed';
  const isPossible = mayHaveLanded({ change, failure }) && hasWayBack(change, hasKept);
  const undo =
    mark?.result === 'restored' ? 'restored' : isPossible ? (mark?.result ?? 'possible') : 'impossible';
  return { number, change, result, failure, undo };
}

export function mayHaveLanded({ change, failure }: Pick<PastWrite, 'change' | 'failure'>): boolean {
  if (change.is === 'creating') return true;
  if (change.is === 'fields' && Object.keys(change.after).length === 0) return false;
  // A change to an item is announced after a read as a member. Any other may have had no login from the start.
  if (!('item' in change) && failure?.exitCode === EXIT.login) return false;
  // Publishing may be a second call, refused after the other fields were stored.
  const isTwoCalls =
    change.is === 'fields' && 'status' in change.after && Object.keys(change.after).length > 1;
  const isPartly = change.is === 'profile' && failure?.kind === 'edit_ignored';
  return !failure || !isRefusal(failure) || isTwoCalls || isPartly;
}

function hasWayBack(change: Change, hasKept: boolean): boolean {
  switch (change.is) {
    case 'other':
      return false;
    case 'picture_removed':
      return change.original !== undefined;
    case 'deleted':
      return hasKept && change.kept !== undefined;
    case 'detached':
      return change.files.some(({ kept, original }) => original ?? (hasKept && kept));
    case 'attached':
      return !change.replaced || (hasKept && change.replaced.kept !== undefined);
    default:
      return true;
  }
}

export function importActions(connection: Connection): PastAction[] {
  const since = clearedAt(connection.folders);
  return listImports(connection)
    .filter(({ updated }) => updated > since)
    .map((past) => {
      const { id, state, request, uploaded } = past;
      const paths = request ? [...(request.sheet ? [request.sheet] : []), ...request.paths] : [];
      // A new artigo is sent from a copy in bbx's own folder.
      const isWriting = paths[0]?.startsWith(connection.store.folders.state);
      return {
        id,
        at: state === 'undone' ? past.started : past.updated,
        command: isWriting ? 'artigo new' : 'upload',
        result: importResult(past),
        undoable:
          !['undone', 'running', 'damaged'].includes(state) && (uploaded > 0 || state === 'unfinished'),
        isUndone: state === 'undone',
        isRunning: state === 'running',
        kind: 'import',
        subject: (isWriting ? paths[0]?.split('/').at(-1) : paths.join(' ')) ?? '',
        count: uploaded,
      };
    });
}

function importResult({ state, uploaded }: PastImport): ActionResult {
  if (state === 'done' || state === 'undone') return 'done';
  if (state === 'running' || state === 'damaged') return 'unknown';
  return uploaded > 0 ? 'partial' : 'failed';
}
