import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { MucuaFolders } from './folders.js';
import { CacheFile, JsonFile } from './json-file.js';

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
