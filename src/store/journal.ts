import { randomBytes } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Failure, isFailure } from '../domain/failure.js';
import { isObject } from '../domain/json.js';
import { shortDigest } from '../domain/sums.js';
import type { MucuaFolders } from './folders.js';
import {
  checkVersion,
  folderOf,
  type Format,
  FORMATS,
  migrated,
  pathOf,
  type PlacedFormat,
} from './formats.js';
import { type PackedFile, packSentFiles } from './journal-sent.js';
import {
  applyLine,
  emptyState,
  filesOfImport,
  type ImportedItem,
  isFinished,
  type JournalLine,
  unprovenIn,
} from './journal-state.js';
import { CacheFile, namesIn, removeTree } from './json-file.js';
import { LineLog } from './line-log.js';

const EXTENSION = '.jsonl';
/** The lines that announce a write to the mucua. If any other is lost, bbx asks the mucua again. */
const DURABLE: JournalLine['is'][] = ['create', 'send', 'discard'];

interface JournalHeader {
  /** The same for every run of the same command. */
  key: string;
  startedAt: number;
}

/** The record of one import. Each write to the mucua is saved here first. Write to it only under the import lock. */
export class Journal {
  readonly state = emptyState();
  /** Lines that wait for the first durable one, so that a run with nothing to do leaves no file. */
  #held: unknown[] = [];

  constructor(
    private readonly file: LineLog,
    format: Format,
    readonly header: JournalHeader,
  ) {
    if (file.length === 0) this.#held.push({ version: format.version, ...header });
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

  write(...lines: JournalLine[]): void {
    const isDurable = lines.some(({ is }) => DURABLE.includes(is));
    this.#append(lines, isDurable);
  }

  remove(): void {
    rmSync(this.file.path, { force: true });
  }

  flush(): void {
    this.#append([], true);
  }

  #append(lines: JournalLine[], durable: boolean): void {
    if (this.exists || durable) this.file.append([...this.#held, ...lines], { durable });
    this.#held = this.exists ? [] : [...this.#held, ...lines];
    for (const line of lines) applyLine(this.state, line);
  }
}

export function newJournal(folders: MucuaFolders, key: string): Journal {
  return openJournal(FORMATS.importJournal, folders, randomBytes(4).toString('hex'), key);
}

/** The journal goes last, so that a removal that is cut can be repeated. */
export function removeImport(folders: MucuaFolders, id: string): void {
  removeTree(dirname(pathOf(FORMATS.importTakenOut, folders, id)));
  for (const format of [FORMATS.importSummary, FORMATS.importJournal])
    removeTree(pathOf(format, folders, id));
}

/** The journal of the files on their way into one existing item. It is deleted once each result is known. */
export function attachmentJournal(folders: MucuaFolders, smid: string): Journal {
  return openJournal(FORMATS.attachmentJournal, folders, shortDigest(smid), smid);
}

/** The journal of the items that one kind of caller made again from their records. It is never deleted. */
export function recreationJournal(folders: MucuaFolders, name: string): Journal {
  return openJournal(FORMATS.recreationJournal, folders, name, name);
}

function openJournal(
  format: PlacedFormat<'state'>,
  folders: MucuaFolders,
  name: string,
  key: string,
): Journal {
  const path = pathOf(format, folders, name);
  const kept = readJournal(path, format);
  if (kept && 'failure' in kept) throw kept.failure;
  return kept ?? new Journal(new LineLog(path), format, { key, startedAt: Date.now() });
}

/** It stops only its own import. Other imports ignore it. */
export interface DamagedJournal {
  id: string;
  key: string | undefined;
  updatedAt: number;
  failure: Failure;
}

/** Every import to one mucua, the latest first. */
export function readJournals(folders: MucuaFolders): (Journal | DamagedJournal)[] {
  return latestFirst(importPaths(folders).flatMap((path) => readJournal(path) ?? []));
}

/** The same for their files. */
export function filesOfImports(folders: MucuaFolders): ReturnType<typeof filesOfImport> {
  return readJournals(folders).flatMap((journal) => ('state' in journal ? filesOfImport(journal.state) : []));
}

export interface OpenJournals {
  /** Those with something left to do, the latest first. */
  journals: Journal[];
  damaged: DamagedJournal[];
  /** What later runs need of the finished ones: the files that the mucua's sums do not identify. */
  unproven: ImportedItem[];
  /** The files that all imports sent, finished or not. */
  sent: PackedFile[];
}

/** `size` is the journal's, in bytes. */
type ImportSummary = Pick<OpenJournals, 'unproven' | 'sent'> & { size: number };

/** A finished journal is read once, and a summary is saved beside it. The summary is valid until the journal grows. */
export function readOpenJournals(folders: MucuaFolders): OpenJournals {
  const open: OpenJournals = { journals: [], damaged: [], unproven: [], sent: [] };
  for (const path of importPaths(folders)) {
    const { size } = statSync(path);
    const summaryPath = pathOf(FORMATS.importSummary, folders, basename(path, EXTENSION));
    const file = new CacheFile<ImportSummary>(summaryPath, FORMATS.importSummary);
    let summary = file.read();
    if (summary?.size !== size) {
      const journal = readJournal(path);
      if (!journal) continue;
      if ('failure' in journal) {
        open.damaged.push(journal);
        continue;
      }
      const isDone = isFinished(journal.state);
      summary = {
        size,
        unproven: isDone ? unprovenIn(journal.state) : [],
        sent: packSentFiles(journal.state),
      };
      if (isDone) file.write(summary);
      else open.journals.push(journal);
    }
    for (const item of summary.unproven) open.unproven.push(item);
    for (const packed of summary.sent) open.sent.push(packed);
  }
  return { ...open, journals: latestFirst(open.journals) };
}

function latestFirst<T extends { updatedAt: number }>(journals: T[]): T[] {
  return journals.sort((first, second) => second.updatedAt - first.updatedAt);
}

/** Changes with every write to any journal. */
export function journalsStamp(folders: MucuaFolders): string {
  return importPaths(folders)
    .map((path) => `${basename(path)}:${statSync(path).size}`)
    .join();
}

function readJournal(
  path: string,
  format: Format = FORMATS.importJournal,
): Journal | DamagedJournal | undefined {
  const file = new LineLog(path);
  let journal: Journal | undefined;
  for (const line of file.read()) {
    try {
      if (!isObject(line)) throw new TypeError('a line that is not an object');
      const json: unknown = migrated(format, line);
      if (journal) applyLine(journal.state, json as JournalLine);
      else {
        checkVersion(format, line, path);
        journal = new Journal(file, format, json as JournalHeader);
      }
    } catch (cause) {
      const failure = isFailure(cause) ? cause : new Failure('store_damaged', { path }, { cause });
      const updatedAt = statSync(path).mtimeMs;
      return { id: basename(path, EXTENSION), key: journal?.header.key, updatedAt, failure };
    }
  }
  return journal;
}

function importPaths(folders: MucuaFolders): string[] {
  const names = namesIn(folderOf(FORMATS.importJournal, folders)).filter((name) => name.endsWith(EXTENSION));
  return names.sort().map((name) => pathOf(FORMATS.importJournal, folders, basename(name, EXTENSION)));
}
