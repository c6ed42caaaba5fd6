import { join } from 'node:path';
import type { StoredFailure } from '../domain/history.js';
import type { MucuaFolders } from './folders.js';
import { CacheFile } from './json-file.js';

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
