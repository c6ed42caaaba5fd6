import { Failure } from '../../domain/failure.js';
import type { ItemLabel, SentFile } from '../../domain/import.js';
import type { ImportRequest } from '../../domain/import-request.js';
import type { Connection } from '../../engine/connection.js';
import {
  type DamagedJournal,
  type Journal,
  readJournals,
  readOpenJournals,
  removeImport,
} from '../../store/journal.js';
import { emptyState } from '../../store/journal-state.js';
import { lockHolder, withLock } from '../../store/lock.js';
import { TakenOutLog, type TakenOutRecord } from '../../store/taken-out.js';
import type { Reason } from './entry.js';

export const IMPORT_LOCK = 'import';
/** A new artigo is an import too, under a lock of its own, so that it need not wait for a whole upload. */
export const ARTIGO_LOCK = 'artigo';

/** Which lock guards a journal. */
export function lockOf(request: ImportRequest | undefined): string {
  return request?.asArtigos ? ARTIGO_LOCK : IMPORT_LOCK;
}

/** `partial` ended with some files failed; `unfinished` was stopped. The same request continues either. */
export type ImportState = 'running' | 'unfinished' | 'partial' | 'done' | 'undone' | 'damaged';

export function canContinue(state: ImportState): boolean {
  return state === 'unfinished' || state === 'partial';
}

export interface PastImport {
  id: string;
  state: ImportState;
  /** ISO 8601. */
  started: string;
  updated: string;
  /** Hand it to `planImport` to continue or retry. */
  request: ImportRequest | undefined;
  /** Over all its runs. */
  uploaded: number;
  bytes: number;
  /** In its last run. */
  skipped: number;
  ignored: number;
  failed: number;
}

export interface ImportDetails extends PastImport {
  files: { file: SentFile; item: ItemLabel }[];
  failures: { path: string; reason: Reason; row?: number }[];
  /** What its public copies lack, and the sidecars that it kept. */
  takenOut: TakenOutRecord[];
}

/** The imports from this computer to this mucua, the latest first. It makes no request. */
export function listImports(connection: Connection): PastImport[] {
  return summariesOf(connection, readJournals(connection.folders));
}

/** The ids of those that were stopped, or ended with files that failed. It replays no finished journal. */
export function unfinishedImports(connection: Connection): string[] {
  const { journals } = readOpenJournals(connection.folders);
  return summariesOf(connection, journals).flatMap(({ id, state }) => (canContinue(state) ? id : []));
}

export function intactJournals({ folders }: Connection): Journal[] {
  return readJournals(folders).filter((journal) => 'state' in journal);
}

/** By the start of its ID, or the latest. */
export function showImport(connection: Connection, id?: string): ImportDetails {
  const journals = readJournals(connection.folders);
  const journal = journalIn(journals, id);
  const { items, ending } = journal.state;
  return {
    ...summaryOf(journal, journal === runningIn(connection, journals)),
    files: [...items.values()].flatMap(({ label, files }) => files.map((file) => ({ file, item: label }))),
    failures: (ending?.failures ?? []) as ImportDetails['failures'],
    takenOut: [...new TakenOutLog(connection.folders, journal.id).records.values()],
  };
}

export function journalIn(journals: (Journal | DamagedJournal)[], id: string | undefined): Journal {
  const journal = named(journals, id);
  if ('failure' in journal) throw journal.failure;
  return journal;
}

function named<T extends { id: string }>(imports: T[], id: string | undefined): T {
  const [found, rival] = imports.filter((each) => each.id.startsWith(id?.trim().toLowerCase() ?? ''));
  if (id === undefined && !found) throw new Failure('no_imports', {});
  if (!found || (id !== undefined && (rival || !id.trim())))
    throw new Failure('unknown_import', { id: id ?? '' });
  return found;
}

/** By the start of its ID, even if its journal is damaged. */
export function findImport(connection: Connection, id: string): PastImport {
  return named(listImports(connection), id);
}

/** Erases its record, and what it took out of its files, from this computer. The mucua is not touched. */
export function forgetImport({ folders }: Connection, { id, request }: PastImport): Promise<void> {
  return withLock(folders.state, lockOf(request), async () => removeImport(folders, id));
}

export function stateOf({ state: { isUndone, ending } }: Journal): ImportState {
  if (isUndone) return 'undone';
  if (!ending || ending.wasStopped) return 'unfinished';
  return ending.failed > 0 ? 'partial' : 'done';
}

function runningIn({ folders }: Connection, journals: (Journal | DamagedJournal)[]): Journal | undefined {
  return (
    lockHolder(folders.state, IMPORT_LOCK) &&
    journals.find(
      (journal): journal is Journal => 'state' in journal && lockOf(journal.state.request) === IMPORT_LOCK,
    )
  );
}

function summariesOf(connection: Connection, journals: (Journal | DamagedJournal)[]): PastImport[] {
  const running = runningIn(connection, journals);
  return journals.map((journal) => summaryOf(journal, journal === running));
}

function summaryOf(journal: Journal | DamagedJournal, isBusy: boolean): PastImport {
  const isDamaged = 'failure' in journal;
  const { items, ending, request } = isDamaged ? emptyState() : journal.state;
  const startedAt = isDamaged ? journal.updatedAt : journal.header.startedAt;
  const files = [...items.values()].flatMap((item) => item.files);
  return {
    id: journal.id,
    state: isDamaged ? 'damaged' : isBusy && !ending ? 'running' : stateOf(journal),
    started: new Date(startedAt).toISOString(),
    updated: new Date(journal.updatedAt || startedAt).toISOString(),
    request,
    uploaded: files.length,
    bytes: files.reduce((sum, { size }) => sum + size, 0),
    skipped: ending?.skipped ?? 0,
    ignored: ending?.ignored ?? 0,
    failed: ending?.failed ?? 0,
  };
}
