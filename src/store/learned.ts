import { join } from 'node:path';
import type { Directory } from '../domain/network.js';
import type { MucuaFolders } from './folders.js';
import { CacheFile } from './json-file.js';
import type { Endpoint } from '../domain/endpoint.js';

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
