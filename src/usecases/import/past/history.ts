import { Failure } from '../../../domain/failure.js';
import type { ImportRequest, ItemLabel, SentFile } from '../../../domain/import.js';
import { type Journal, readJournals } from '../../../store/journal.js';
import { lockHolder } from '../../../store/lock.js';
import type { Connection } from '../../core/connection.js';
import type { Reason } from '../entry.js';

export const IMPORT_LOCK = 'import';

/** `partial` ended with some files failed; `unfinished` was stopped. The same request continues either. */
export type ImportState = 'running' | 'unfinished' | 'partial' | 'done' | 'undone';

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
}

/** The imports from this computer to this mucua, the latest first. It makes no request. */
export function listImports(connection: Connection): PastImport[] {
  const isBusy = lockHolder(connection.folders.state, IMPORT_LOCK) !== undefined;
  return readJournals(connection.folders).map((journal, index) => summaryOf(journal, isBusy && index === 0));
}

/** By the start of its ID, or the latest. */
export function showImport(connection: Connection, id?: string): ImportDetails {
  const journals = readJournals(connection.folders);
  const journal = journalIn(journals, id);
  const isBusy = journal === journals[0] && lockHolder(connection.folders.state, IMPORT_LOCK) !== undefined;
  const { items, ending } = journal.state;
  return {
    ...summaryOf(journal, isBusy),
    files: [...items.values()].flatMap(({ label, files }) => files.map((file) => ({ file, item: label }))),
    failures: (ending?.failures ?? []) as ImportDetails['failures'],
  };
}

export function journalIn(journals: Journal[], id: string | undefined): Journal {
  const [journal, rival] = journals.filter((each) => each.id.startsWith(id?.trim().toLowerCase() ?? ''));
  if (id === undefined && !journal) throw new Failure('no_imports', {});
  if (!journal || (id !== undefined && (rival || !id.trim())))
    throw new Failure('unknown_import', { id: id ?? '' });
  return journal;
}

export function stateOf({ state: { isUndone, ending } }: Journal): ImportState {
  if (isUndone) return 'undone';
  if (!ending || ending.wasStopped) return 'unfinished';
  return ending.failed > 0 ? 'partial' : 'done';
}

function summaryOf(journal: Journal, isBusy: boolean): PastImport {
  const { items, ending, request, updatedAt } = journal.state;
  const files = [...items.values()].flatMap((item) => item.files);
  return {
    id: journal.id,
    state: isBusy && !ending ? 'running' : stateOf(journal),
    started: new Date(journal.header.startedAt).toISOString(),
    updated: new Date(updatedAt || journal.header.startedAt).toISOString(),
    request,
    uploaded: files.length,
    bytes: files.reduce((sum, { size }) => sum + size, 0),
    skipped: ending?.skipped ?? 0,
    ignored: ending?.ignored ?? 0,
    failed: ending?.failed ?? 0,
  };
}
