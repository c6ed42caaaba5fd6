/**
 * Every format that bbx stores: its place, its version, and how an older version is read.
 * To add a format, add a row here and one in docs/compatibility.md. To change one, raise its version and give it
 * a `migrate`. A cache that is cheap to make again needs none: its older files are ignored.
 */
import { join } from 'node:path';
import { Failure } from '../domain/failure.js';
import { isObject, type JsonObject } from '../domain/json.js';

/** One of bbx's own folders. For the files about one mucua, it is that mucua's part of the folder. */
type Root = 'config' | 'state' | 'cache';

export interface Format {
  version: number;
  /** Gives today's shape. It gets every object that is read, old or new, since one log can hold both. */
  migrate?(json: JsonObject): JsonObject;
}

export interface PlacedFormat<R extends Root = Root> extends Format {
  root: R;
  /** Inside the root. Each `*` is a name that the caller gives. */
  path: string;
  /** Files that earlier versions of this cache left in the root. They are deleted. */
  oldPaths?: string[];
}

export const FORMATS = {
  settings: { root: 'config', path: 'settings.json', version: 1 },
  credentials: { root: 'config', path: 'credentials.json', version: 1 },

  importJournal: { root: 'state', path: 'imports/*.jsonl', version: 2, migrate: migrateJournalLine },
  attachmentJournal: { root: 'state', path: 'attaching/*.jsonl', version: 2, migrate: migrateJournalLine },
  recreationJournal: { root: 'state', path: 'recreated/*.jsonl', version: 2, migrate: migrateJournalLine },
  importSummary: { root: 'state', path: 'imports/*.summary.json', version: 4 },
  /** What an import took out of its public copies. The sidecars that it did not send are in the same folder. */
  importTakenOut: { root: 'state', path: 'imports/*.kept/taken-out.jsonl', version: 1 },
  importClues: { root: 'state', path: 'imports/clues/all.jsonl', version: 1 },
  withdrawal: { root: 'state', path: 'history/withdrawal-*.json', version: 1 },
  history: { root: 'state', path: 'history/*.*', version: 1 },
  historyCleared: { root: 'state', path: 'history/cleared.json', version: 1 },
  /** An item's record, in the folder of what one action of the history keeps. */
  keptRecord: { version: 1 },
  survivors: { root: 'state', path: 'survivors/*.json', version: 1 },
  doubt: { root: 'state', path: 'doubts/*.json', version: 1 },
  /** The action whose undo has begun and not yet been reported. */
  undoing: { root: 'state', path: 'history/undoing.json', version: 1 },
  draft: { root: 'state', path: 'drafts/*.json', version: 1 },
  trail: { root: 'state', path: 'trail.json', version: 1 },
  pastDownloads: { root: 'state', path: 'download-history.json', version: 1 },
  syncs: { root: 'state', path: 'syncs.json', version: 1 },
  lastBackup: { root: 'state', path: 'last-backup.json', version: 1 },
  recovery: { root: 'state', path: 'recovery.json', version: 1 },
  lastCensus: { root: 'state', path: 'last-census.json', version: 1 },
  lostFiles: { root: 'state', path: 'lost-files.jsonl', version: 1 },
  privateItems: { root: 'state', path: 'private-items.jsonl', version: 1 },
  withdrawn: { root: 'state', path: 'withdrawn.jsonl', version: 1 },
  withdrawnWords: { root: 'state', path: 'withdrawn-words.jsonl', version: 1 },
  likenesses: { root: 'state', path: 'likenesses.jsonl', version: 1 },
  lock: { root: 'state', path: 'locks/*/*.json', version: 1 },

  /** Costly to fetch again, and needed offline. `Catalog` makes a version 1 row anew from its record. */
  catalog: { root: 'cache', path: 'catalog/*.catalog', version: 2 },
  catalogChanges: { root: 'cache', path: 'catalog/*.changes', version: 1 },
  seenChanges: { root: 'cache', path: 'catalog/seen/*.jsonl', version: 1 },
  changesRead: { root: 'cache', path: 'catalog/changes-read.json', version: 1 },
  visitorAnswer: { root: 'cache', path: 'catalog/visitor/*.json', version: 1 },
  memberAnswer: { root: 'cache', path: 'catalog/members/*/*.json', version: 1 },
  learned: { root: 'cache', path: 'learned.json', version: 1 },
  apiDescription: { root: 'cache', path: 'api.json', version: 1 },
  thumbnails: { root: 'cache', path: 'thumbnails.jsonl', version: 1 },
  pedidosSeen: { root: 'cache', path: 'pedidos-seen.json', version: 1 },
  report: { root: 'cache', path: 'reports/*.json', version: 1 },
  downloadFolder: { root: 'cache', path: 'downloads/*.json', version: 1 },
  downloadIndex: { root: 'cache', path: 'downloads/*.index.json', version: 2 },

  // Caches by file stamp. The `*` is the version.
  digests: { root: 'cache', path: 'digests-*.jsonl', version: 1 },
  notes: {
    root: 'cache',
    path: 'notes-*.jsonl',
    version: 4,
    oldPaths: ['notes.json', 'notes-2.jsonl', 'notes-3.jsonl'],
  },
  notices: { root: 'cache', path: 'notices-*.jsonl', version: 1 },
  sidecars: { root: 'cache', path: 'sidecars-*.jsonl', version: 1 },
  /** Raise the version when more cells hide a file, so that every sheet is read again. */
  sheets: {
    root: 'cache',
    path: 'sheets-*.jsonl',
    version: 4,
    oldPaths: ['sheets.json', 'sheets-2.jsonl', 'sheets-3.jsonl'],
  },

  // In a folder that the user chooses.
  /** `features/backup` reads both versions. */
  backup: { version: 2 },
  backupPaths: { version: 1 },
  doctorReport: { version: 1 },
  sitePage: { version: 1 },
} as const satisfies Record<string, Format | PlacedFormat>;

/**
 * A version 1 journal has one fixed rate, where version 2 has a timetable.
 * It also lacks `hasAllFields` and `fingerprint`. No migration can supply those, so they are optional.
 */
function migrateJournalLine(line: JsonObject): JsonObject {
  if (!isObject(line.request) || !line.request.bytesPerSecond) return line;
  const { bytesPerSecond: up, ...request } = line.request;
  return { ...line, request: { timetable: [{ minute: 0, up, down: null }], ...request } };
}

export function migrated(format: Format, json: JsonObject): JsonObject {
  return format.migrate?.(json) ?? json;
}

/** Refuses what a later bbx wrote, rather than misread or overwrite it. */
export function checkVersion(format: Format, json: unknown, path: string): asserts json is JsonObject {
  if (!isObject(json) || typeof json.version !== 'number') throw new Failure('store_damaged', { path });
  if (json.version > format.version) throw new Failure('store_too_new', { path, version: json.version });
}

export function pathOf<R extends Root>(
  format: PlacedFormat<R>,
  folders: Record<R, string>,
  ...names: string[]
): string {
  return join(
    folders[format.root],
    format.path.replaceAll('*', () => names.shift() ?? ''),
  );
}

/** The folder that holds all the files of a format whose path has a `*`. */
export function folderOf<R extends Root>(format: PlacedFormat<R>, folders: Record<R, string>): string {
  return join(folders[format.root], format.path.replace(/\/[^/]*\*.*/, ''));
}
