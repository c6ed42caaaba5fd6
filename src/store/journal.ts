import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Failure, isFailure } from '../domain/failure.js';
import { parseJson } from '../domain/json.js';
import { shortDigest } from '../domain/sums.js';
import type { MucuaFolders } from './folders.js';
import { type SentLine, sentLinesOf } from './journal-sent.js';
import {
  applyEntry,
  emptyState,
  type ImportedItem,
  isFinished,
  type JournalEntry,
  unprovenIn,
} from './journal-state.js';
import { CacheFile, checkVersion } from './json-file.js';
import { LineLog } from './line-log.js';

/** Version 2 only adds to the entries of version 1, which is read as it is. */
const JOURNAL_VERSION = 2;
const SUMMARY_VERSION = 2;
const EXTENSION = '.jsonl';
/** The entries that announce a write to the mucua. Losing any other costs only a look. */
const DURABLE: JournalEntry['is'][] = ['create', 'send', 'discard'];

interface Header {
  /** The same for every run of the same command. */
  key: string;
  startedAt: number;
}

/** The write-ahead record of one import. Write to it only under the import lock. */
export class Journal {
  readonly state = emptyState();
  /** Entries that wait for the first durable one, so that a run with nothing to do leaves no file. */
  #held: unknown[] = [];

  constructor(
    private readonly file: LineLog,
    readonly header: Header,
  ) {
    if (file.length === 0) this.#held.push({ version: JOURNAL_VERSION, ...header });
  }

  get id(): string {
    return basename(this.file.path, EXTENSION);
  }

  get updatedAt(): number {
    return this.state.updatedAt;
  }

  /** Its last line was cut, so it may have lost the record of a write. */
  get wasTorn(): boolean {
    return this.file.wasTorn;
  }

  get exists(): boolean {
    return this.file.length > 0;
  }

  write(...entries: JournalEntry[]): void {
    this.#append(
      entries,
      entries.some(({ is }) => DURABLE.includes(is)),
    );
  }

  remove(): void {
    rmSync(this.file.path, { force: true });
  }

  flush(): void {
    this.#append([], true);
  }

  #append(entries: JournalEntry[], durable: boolean): void {
    if (this.exists || durable) this.file.append([...this.#held, ...entries], { durable });
    this.#held = this.exists ? [] : [...this.#held, ...entries];
    for (const entry of entries) applyEntry(this.state, entry);
  }
}

export function newJournal(folders: MucuaFolders, key: string): Journal {
  const path = join(folderOf(folders), randomBytes(4).toString('hex') + EXTENSION);
  return new Journal(new LineLog(path), { key, startedAt: Date.now() });
}

/** The journal of the files on their way into one existing item. It lasts only while one of them is in doubt. */
export function attachmentJournal({ state }: MucuaFolders, smid: string): Journal {
  return journalAt(join(state, 'attaching', shortDigest(smid) + EXTENSION), smid);
}

/** The journal of the items that one kind of caller made again from their records. It is kept for good. */
export function recreationJournal({ state }: MucuaFolders, name: string): Journal {
  return journalAt(join(state, 'recreated', name + EXTENSION), name);
}

function journalAt(path: string, key: string): Journal {
  const kept = existsSync(path) ? readJournal(path) : undefined;
  if (kept && 'failure' in kept) throw kept.failure;
  return kept ?? new Journal(new LineLog(path), { key, startedAt: Date.now() });
}

/** It concerns its own import only: to the others it is as good as lost. */
export interface DamagedJournal {
  id: string;
  key: string | undefined;
  updatedAt: number;
  failure: Failure;
}

/** Every import to one mucua, the latest first. */
export function readJournals(folders: MucuaFolders): (Journal | DamagedJournal)[] {
  return latestFirst(pathsOf(folders).flatMap((path) => readJournal(path) ?? []));
}

export interface OpenJournals {
  /** Those with something left to do, the latest first. */
  journals: Journal[];
  damaged: DamagedJournal[];
  /** What later runs need of the finished ones: the files that the mucua's sums do not identify. */
  unproven: ImportedItem[];
  /** Of them all. */
  sent: SentLine[];
}

/** A finished journal is replayed once, to leave a summary beside it. Any later write makes that summary void. */
export function readOpenJournals(folders: MucuaFolders): OpenJournals {
  const open: OpenJournals = { journals: [], damaged: [], unproven: [], sent: [] };
  for (const path of pathsOf(folders)) {
    const { size } = statSync(path);
    const file = new CacheFile<{ size: number; unproven: ImportedItem[]; sent: SentLine[] }>(
      path.replace(/jsonl$/, 'summary.json'),
      SUMMARY_VERSION,
    );
    let summary = file.read();
    if (summary?.size !== size || !summary.sent) {
      const journal = readJournal(path);
      summary = undefined;
      if (journal && 'failure' in journal) open.damaged.push(journal);
      else if (journal && !isFinished(journal.state)) open.journals.push(journal);
      else if (journal)
        file.write(
          (summary = { size, unproven: unprovenIn(journal.state), sent: sentLinesOf(journal.state) }),
        );
    }
    for (const item of summary?.unproven ?? []) open.unproven.push(item);
    for (const line of summary?.sent ?? []) open.sent.push(line);
  }
  for (const { state } of open.journals) for (const line of sentLinesOf(state)) open.sent.push(line);
  return { ...open, journals: latestFirst(open.journals) };
}

function latestFirst<T extends { updatedAt: number }>(journals: T[]): T[] {
  return journals.sort((first, second) => second.updatedAt - first.updatedAt);
}

/** Changes with every write to any journal. */
export function journalsStamp(folders: MucuaFolders): string {
  return pathsOf(folders)
    .map((path) => `${basename(path)}:${statSync(path).size}`)
    .join();
}

function readJournal(path: string): Journal | DamagedJournal | undefined {
  const file = new LineLog(path);
  let journal: Journal | undefined;
  for (const line of file.read()) {
    const json = parseJson(line);
    try {
      if (journal) applyEntry(journal.state, json as JournalEntry);
      else {
        checkVersion(json, path, JOURNAL_VERSION);
        journal = new Journal(file, json as unknown as Header);
      }
    } catch (cause) {
      const failure = isFailure(cause) ? cause : new Failure('store_damaged', { path }, { cause });
      return {
        id: basename(path, EXTENSION),
        key: journal?.header.key,
        updatedAt: statSync(path).mtimeMs,
        failure,
      };
    }
  }
  return journal;
}

function pathsOf(folders: MucuaFolders): string[] {
  const folder = folderOf(folders);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(EXTENSION)) : [];
  return names.sort().map((name) => join(folder, name));
}

function folderOf({ state }: MucuaFolders): string {
  return join(state, 'imports');
}
