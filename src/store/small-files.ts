import { createHash } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { CensusSummary } from '../domain/census.js';
import type { Endpoint } from '../domain/endpoint.js';
import type { StoredFailure } from '../domain/history.js';
import type { Directory } from '../domain/directory.js';
import { shortDigest } from '../domain/sums.js';
import { catalogFolder } from './catalog-file.js';
import type { MucuaFolders } from './folders.js';
import { CacheFile, JsonFile } from './json-file.js';

const LEARNED_VERSION = 1;

/** What bbx found out about a mucua and need not ask again. */
export interface Learned {
  mediaBase?: 'api' | 'root';
  /** Its `hash_sum` has matched a local digest. False once it has failed to match intact bytes. */
  sumsMatch?: boolean;
  /** For showing names. Writes never rest on it. */
  directory?: Directory;
}

export function learnedFile(folders: MucuaFolders): CacheFile<Learned> {
  return new CacheFile(join(folders.cache, 'learned.json'), LEARNED_VERSION);
}

const DESCRIPTION_VERSION = 1;

/** What a mucua's openapi.json said. Without `endpoints`, it served none. */
export interface KeptDescription {
  endpoints?: Endpoint[];
  /** ISO 8601. */
  readAt: string;
}

export function descriptionFile(folders: MucuaFolders): CacheFile<KeptDescription> {
  return new CacheFile(join(folders.cache, 'api.json'), DESCRIPTION_VERSION);
}

const LAST_BACKUP_VERSION = 1;

/** The last `backup create` that ran to its end. Times are ISO 8601, on this computer's clock. */
export interface LastBackup {
  at: string;
  /** An absolute path. */
  folder: string;
  /** It listed everything, with a login and no filter, and got every file that the mucua holds. */
  isWhole: boolean;
  items: number;
  /** Of the last run that was whole, which may be an earlier one. */
  wholeAt?: string;
}

/** Its loss only makes `status` say that there is no backup. */
export function lastBackupFile({ state }: MucuaFolders): CacheFile<LastBackup> {
  return new CacheFile(join(state, 'last-backup.json'), LAST_BACKUP_VERSION);
}

const LAST_CENSUS_VERSION = 1;

/** The last count of the whole mucua. `at` is ISO 8601, on this computer's clock. */
export type LastCensus = CensusSummary & { at: string };

/** Its loss only makes `status` say that nothing was counted. */
export function lastCensusFile({ state }: MucuaFolders): CacheFile<LastCensus> {
  return new CacheFile(join(state, 'last-census.json'), LAST_CENSUS_VERSION);
}

const PEDIDOS_SEEN_VERSION = 1;

/** When each pending pedido was first seen, by smid, in milliseconds on this computer's clock. */
export function pedidosSeenFile({ cache }: MucuaFolders): CacheFile<{ since?: Record<string, number> }> {
  return new CacheFile(join(cache, 'pedidos-seen.json'), PEDIDOS_SEEN_VERSION);
}

const SYNC_LOG_VERSION = 1;

/** Times are ISO 8601, on this computer's clock. */
export interface SyncRecord {
  name: string;
  lastGood?: string;
  lastAttempt: string;
  /** The kind of failure that ended the last attempt. */
  failure?: string;
  facts?: StoredFailure['facts'];
}

interface SyncLog {
  /** By smid. */
  galaxias?: Record<string, SyncRecord>;
  /** The one that a bare `sync` meant last time. */
  usual?: string;
}

/** Its loss must not stop a sync, and only makes `status` report one as overdue. */
export function syncLogFile(folders: MucuaFolders): CacheFile<SyncLog> {
  return new CacheFile(join(folders.state, 'syncs.json'), SYNC_LOG_VERSION);
}

const DRAFT_VERSION = 1;
const TRAIL_VERSION = 1;
const HISTORY_VERSION = 1;
const DOWNLOADS_KEPT = 30;

/** What was typed into a form and not yet accepted by the mucua. Never a password. */
export interface Draft {
  form: string;
  values: Record<string, string>;
}

/** The screens that were open when a session was cut short, from the first to the one on top. */
export interface Trail {
  visits: { path: string; kept: Record<string, unknown> }[];
  /** The other sections, as they were left. */
  sections?: Trail['visits'];
}

export function draftFile({ state }: MucuaFolders, form: string): JsonFile<Draft> {
  const name = `${form.replace(/\W.*/s, '')}-${createHash('sha256').update(form).digest('hex').slice(0, 12)}.json`;
  return new JsonFile(join(state, 'drafts', name), DRAFT_VERSION);
}

export function trailFile({ state }: MucuaFolders): CacheFile<Trail> {
  return new CacheFile(join(state, 'trail.json'), TRAIL_VERSION);
}

export interface PastDownload {
  title: string;
  folder: string;
  refs: string[];
  at: string;
  saved: number;
  failed: number;
  isFinished: boolean;
}

function historyFile({ state }: MucuaFolders): CacheFile<{ downloads: PastDownload[] }> {
  return new CacheFile(join(state, 'download-history.json'), HISTORY_VERSION);
}

/** The downloads started from the screens, newest first. */
export function pastDownloads(folders: MucuaFolders): PastDownload[] {
  return historyFile(folders).read()?.downloads ?? [];
}

/** Replaces the record of the same items into the same folder. */
export function recordDownload(folders: MucuaFolders, download: PastDownload): PastDownload {
  const others = pastDownloads(folders).filter(
    ({ folder, refs }) => folder !== download.folder || refs.join() !== download.refs.join(),
  );
  historyFile(folders).write({ downloads: [download, ...others].slice(0, DOWNLOADS_KEPT) });
  return download;
}

const DOWNLOADS_VERSION = 1;
const INDEX_VERSION = 2;

export interface SavedFile {
  name: string;
  /** Its size and time when it was saved: any other stamp means that someone has changed it. */
  stamp: string;
  verified: boolean;
  isPrivate?: true;
}

/** What was saved in one folder, so that a rerun need not read or fetch it again. */
export type DownloadRecord = CacheFile<{ files: Record<string, SavedFile> }>;

export function downloadRecord({ cache }: MucuaFolders, folder: string): DownloadRecord {
  return new CacheFile(join(cache, 'downloads', `${shortDigest(folder)}.json`), DOWNLOADS_VERSION);
}

/** A checksum of each cell of a file's row. */
export type RowPrint = [file: string, print: string, isPublic: boolean];

export interface IndexRecord {
  prints?: RowPrint[];
  /** Version 1 kept the cells themselves. */
  rows?: { file: string; is_public?: string }[];
}

/** What was last written to one folder's index, which tells bbx's own cells from those that someone typed. */
export function indexRecord({ cache }: MucuaFolders, folder: string): CacheFile<IndexRecord> {
  return new CacheFile(join(cache, 'downloads', `${shortDigest(folder)}.index.json`), INDEX_VERSION);
}

/** A file that is forgotten is compared again, and its row stops following later edits in its index. */
export function forgetPrivateDownloads({ cache }: MucuaFolders): void {
  const folder = join(cache, 'downloads');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  for (const name of names.filter((each) => /^\w+\.json$/.test(each))) {
    const record: DownloadRecord = new CacheFile(join(folder, name), DOWNLOADS_VERSION);
    const files = Object.entries(record.read()?.files ?? {});
    record.write({ files: Object.fromEntries(files.filter(([, { isPrivate }]) => !isPrivate)) });
  }
  for (const name of names.filter((each) => each.endsWith('.index.json'))) {
    const record = new CacheFile<IndexRecord>(join(folder, name), INDEX_VERSION);
    const { prints, rows } = record.read() ?? {};
    record.write({
      prints: prints?.filter(([, , isPublic]) => isPublic),
      rows: rows?.filter(({ is_public }) => is_public === 'true'),
    });
  }
}

const ANSWER_VERSION = 1;

export interface Answer<T> {
  copiedAt: string;
  value: T;
}

/** The last answer called `name` that `member`, or a visitor, was given. */
export function answerFile<T>(
  folders: MucuaFolders,
  member: string | null,
  name: string,
): CacheFile<Answer<T>> {
  const folder =
    member === null
      ? join(catalogFolder(folders), 'visitor')
      : join(membersFolder(folders), fileName(member));
  return new CacheFile(join(folder, `${fileName(name)}.json`), ANSWER_VERSION);
}

export function removeMembersAnswers(folders: MucuaFolders): void {
  rmSync(membersFolder(folders), { recursive: true, force: true });
}

function membersFolder(folders: MucuaFolders): string {
  return join(catalogFolder(folders), 'members');
}

function fileName(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}
