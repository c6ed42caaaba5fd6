/**
 * The history of one mucua: a file of JSON lines for each action, so that no two runs write in the same one.
 * Beside it lie `NAME.undone`, where `undo` marks its progress, and the folder `NAME.kept`.
 */
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { codeOf, Failure, isFailure } from '../domain/failure.js';
import { type Change, KEPT_DAYS, type StoredFailure } from '../domain/history.js';
import type { ItemLabel } from '../domain/import.js';
import { isObject, parseJson } from '../domain/json.js';
import type { MucuaFolders } from './folders.js';
import { atPath, CacheFile, checkVersion, ignoreDiskErrors } from './json-file.js';
import { LineLog } from './line-log.js';

const HISTORY_VERSION = 1;
const DAY_MS = 86_400_000;
const ENTRY_DAYS = 365;
/** Each group has its own bound, so that a run every minute pushes out neither a failure nor an edit. */
const MOST_ENTRIES = { writes: 10_000, runs: 2000, 'failed-runs': 2000 };
const FILE_NAME = /^((\d{13})-([\da-f]{8}))\.(writes|runs|failed-runs|undone|kept)$/;

type Group = keyof typeof MOST_ENTRIES;

export interface ActionHeader {
  command: string;
  /** The id of the action that this one takes back. */
  undoes?: string;
}

export type HistoryLine =
  /** Also to correct an earlier one of the same number, with what the mucua stored. */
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

export class HistoryEntry {
  #file: LineLog;
  #marks: LineLog | undefined;

  private constructor(
    private readonly folder: string,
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
    return new HistoryEntry(folderOf(folders), lastTime, id, isRun ? 'failed-runs' : 'writes');
  }

  /** The newest first. What has outlived its time is removed on the way. */
  static all(folders: MucuaFolders): HistoryEntry[] {
    const folder = folderOf(folders);
    const entries: HistoryEntry[] = [];
    const counts = { writes: 0, runs: 0, 'failed-runs': 0 };
    for (const name of existsSync(folder) ? readdirSync(folder).sort().reverse() : []) {
      const [, , time, id = '', part] = FILE_NAME.exec(name) ?? [];
      if (!part) continue;
      const entry = new HistoryEntry(folder, Number(time), id, part as Group);
      const days = (Date.now() - entry.at) / DAY_MS;
      if (part === 'kept' && days > KEPT_DAYS) ignoreDiskErrors(() => remove(entry.keptFolder));
      if (days > ENTRY_DAYS || ++counts[entry.group] > MOST_ENTRIES[entry.group])
        ignoreDiskErrors(() => [part, 'undone', 'kept'].forEach((each) => remove(entry.#path(each))));
      else if (part in MOST_ENTRIES) entries.push(entry);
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
    const first = this.exists ? [] : [{ version: HISTORY_VERSION, ...header, pid: process.pid }];
    try {
      this.#file.append([...first, ...lines], { durable });
    } catch (error) {
      throw atPath(error, this.#file.path);
    }
  }

  fileAsGoodRun(): void {
    renameSync(this.#file.path, this.#path('runs'));
  }

  /** `undefined` when it has gone, or was cut before its first line. */
  read(): StoredAction | undefined {
    const { path } = this.#file;
    const [header, ...lines] = jsonLines(this.#file);
    if (!header) return undefined;
    checkVersion(header, path, HISTORY_VERSION);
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
    const state = hasEnded ? 'ended' : isAlive(pid, this.at) ? 'running' : 'cut';
    return { command, undoes, writes: [...writes.values()], outcomes, state };
  }

  marks(): UndoMark[] {
    this.#marks = new LineLog(this.#path('undone'));
    return this.group === 'writes' ? (jsonLines(this.#marks) as UndoMark[]) : [];
  }

  /** Only under the lock of `undo`, and after `read`. */
  mark(mark: UndoMark): void {
    this.#marks?.append([mark], { durable: mark.now !== undefined });
  }

  #path(part: string): string {
    return join(this.folder, `${String(this.at).padStart(13, '0')}-${this.id}.${part}`);
  }
}

/** Imports keep their journals, which tell what was sent, so the history notes from when on to list them. */
export function removeHistory(folders: MucuaFolders): void {
  remove(folderOf(folders));
  clearingFile(folders).write({ at: new Date().toISOString() });
}

/** ISO 8601, or empty. */
export function clearedAt(folders: MucuaFolders): string {
  return clearingFile(folders).read()?.at ?? '';
}

function clearingFile(folders: MucuaFolders): CacheFile<{ at: string }> {
  return new CacheFile(join(folderOf(folders), 'cleared.json'), HISTORY_VERSION);
}

function folderOf({ state }: MucuaFolders): string {
  return join(state, 'history');
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

function jsonLines(file: LineLog): unknown[] {
  try {
    const lines = Array.from(file.read(), parseJson);
    if (!lines.every(isObject)) throw new Failure('store_damaged', { path: file.path });
    return lines;
  } catch (error) {
    if (!isFailure(error) && codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

function isAlive(pid: number, since: number): boolean {
  try {
    return since > Date.now() - uptime() * 1000 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
