/**
 * The history of one mucua: a file of JSON lines for each action, so that no two runs write in the same one.
 * Beside it lie `NAME.undone`, where `undo` marks its progress, and the folder `NAME.kept`.
 */
import { randomBytes } from 'node:crypto';
import { renameSync } from 'node:fs';
import { uptime } from 'node:os';
import { DAY_MS } from '../domain/day.js';
import { Failure } from '../domain/failure.js';
import { type Change, KEPT_DAYS, type StoredFailure } from '../domain/history.js';
import type { ItemLabel } from '../domain/import.js';
import { isObject } from '../domain/json.js';
import type { MucuaFolders } from './folders.js';
import { checkVersion, folderOf, FORMATS, migrated, pathOf } from './formats.js';
import { CacheFile, ignoreDiskErrors, namesIn, removeTree } from './json-file.js';
import { LineLog } from './line-log.js';

const MAX_AGE_DAYS = 365;
/** Each group has its own limit, so that a sync every minute cannot push out failures or edits. */
const MAX_ENTRIES = { writes: 10_000, runs: 2000, 'failed-runs': 2000 };
const FILE_NAME = /^((\d{13})-([\da-f]{8}))\.(writes|runs|failed-runs|undone|kept)$/;

type Group = keyof typeof MAX_ENTRIES;

export interface ActionHeader {
  command: string;
  /** The id of the action that this one takes back. */
  undoes?: string;
}

export type HistoryLine =
  /** A later line with the same number corrects it with what the mucua stored. */
  | { is: 'write'; number: number; change: Change }
  | { is: 'result'; number: number; failure?: StoredFailure }
  /** A part of a run, or something that failed before any write. */
  | { is: 'outcome'; subject?: string; failure?: StoredFailure }
  | { is: 'ended' };

/** What `undo` did about one write. An item that came back has another smid: it `was` one, and is `now` another. */
export interface UndoMark {
  number: number;
  result: 'restored' | 'left';
  was?: string;
  now?: ItemLabel;
}

export interface StoredWrite {
  number: number;
  change: Change;
  isAnswered: boolean;
  failure?: StoredFailure;
  mark?: UndoMark;
}

export interface StoredAction extends ActionHeader {
  writes: StoredWrite[];
  outcomes: { subject?: string; failure?: StoredFailure }[];
  state: 'ended' | 'running' | 'cut';
}

let lastTime = 0;

/** The files of one action. */
export class HistoryEntry {
  #file: LineLog;
  #marks: LineLog | undefined;

  private constructor(
    private readonly folders: MucuaFolders,
    readonly at: number,
    readonly id: string,
    readonly group: Group,
  ) {
    this.#file = new LineLog(this.#path(group));
  }

  /** It reaches the disk with its first lines. A run counts as failed until it has ended well. */
  static fresh(folders: MucuaFolders, isRun: boolean): HistoryEntry {
    lastTime = Math.max(Date.now(), lastTime + 1);
    const id = randomBytes(4).toString('hex');
    return new HistoryEntry(folders, lastTime, id, isRun ? 'failed-runs' : 'writes');
  }

  /** The newest first. It also deletes those that are too old or too many. */
  static all(folders: MucuaFolders): HistoryEntry[] {
    const entries: HistoryEntry[] = [];
    const counts = { writes: 0, runs: 0, 'failed-runs': 0 };
    for (const name of namesIn(folderOf(FORMATS.history, folders)).sort().reverse()) {
      const [, , time, id = '', part] = FILE_NAME.exec(name) ?? [];
      if (!part) continue;
      const entry = new HistoryEntry(folders, Number(time), id, part as Group);
      const days = (Date.now() - entry.at) / DAY_MS;
      if (part === 'kept' && days > KEPT_DAYS) ignoreDiskErrors(() => removeTree(entry.keptFolder));
      if (days > MAX_AGE_DAYS || ++counts[entry.group] > MAX_ENTRIES[entry.group])
        ignoreDiskErrors(() => [part, 'undone', 'kept'].forEach((each) => removeTree(entry.#path(each))));
      else if (part in MAX_ENTRIES) entries.push(entry);
    }
    return entries;
  }

  get keptFolder(): string {
    return this.#path('kept');
  }

  get exists(): boolean {
    return this.#file.length > 0;
  }

  append(header: ActionHeader, lines: HistoryLine[], durable: boolean): void {
    const first = this.exists ? [] : [{ version: FORMATS.history.version, ...header, pid: process.pid }];
    this.#file.append([...first, ...lines], { durable });
  }

  fileAsGoodRun(): void {
    renameSync(this.#file.path, this.#path('runs'));
  }

  /** `undefined` when it has gone, or was cut before its first line. */
  read(): StoredAction | undefined {
    const { path } = this.#file;
    const [header, ...lines] = linesOf(this.#file);
    if (!header) return undefined;
    checkVersion(FORMATS.history, header, path);
    const { command, undoes, pid } = header as unknown as ActionHeader & { pid: number };
    const writes = new Map<number, StoredWrite>();
    const outcomes: StoredAction['outcomes'] = [];
    let hasEnded = false;
    for (const line of lines as HistoryLine[]) {
      if (line.is === 'outcome') outcomes.push(line);
      else if (line.is === 'ended') hasEnded = true;
      else if (line.is === 'write' && isObject(line.change))
        writes.set(line.number, { number: line.number, change: line.change, isAnswered: false });
      else if (line.is === 'result' && writes.has(line.number))
        Object.assign(writes.get(line.number) ?? {}, { isAnswered: true, failure: line.failure });
      else throw new Failure('store_damaged', { path });
    }
    for (const mark of this.marks()) Object.assign(writes.get(mark.number) ?? {}, { mark });
    const state = hasEnded ? 'ended' : isStillRunning(pid, this.at) ? 'running' : 'cut';
    return { command, undoes, writes: [...writes.values()], outcomes, state };
  }

  marks(): UndoMark[] {
    this.#marks = new LineLog(this.#path('undone'));
    return this.group === 'writes' ? (linesOf(this.#marks) as UndoMark[]) : [];
  }

  /** Only under the lock of `undo`, and after `read`. */
  mark(mark: UndoMark): void {
    this.#marks?.append([mark], { durable: mark.now !== undefined });
  }

  #path(part: string): string {
    return pathOf(FORMATS.history, this.folders, `${String(this.at).padStart(13, '0')}-${this.id}`, part);
  }
}

/** The journals of imports stay. The time is saved, so that the history lists only later imports. */
export function removeHistory(folders: MucuaFolders): void {
  removeTree(folderOf(FORMATS.history, folders));
  clearedFile(folders).write({ at: new Date().toISOString() });
}

/** ISO 8601, or empty. */
export function clearedAt(folders: MucuaFolders): string {
  return clearedFile(folders).read()?.at ?? '';
}

export function undoingFile(folders: MucuaFolders): CacheFile<{ id: string; at: number }> {
  return new CacheFile(pathOf(FORMATS.undoing, folders), FORMATS.undoing);
}

function clearedFile(folders: MucuaFolders): CacheFile<{ at: string }> {
  return new CacheFile(pathOf(FORMATS.historyCleared, folders), FORMATS.historyCleared);
}

function linesOf(log: LineLog): unknown[] {
  const lines = [...log.read()];
  if (!lines.every(isObject)) throw new Failure('store_damaged', { path: log.path });
  return lines.map((line) => migrated(FORMATS.history, line));
}

function isStillRunning(pid: number, since: number): boolean {
  try {
    return since > Date.now() - uptime() * 1000 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
