import { join } from 'node:path';
import type { Endpoint } from '../domain/endpoint.js';
import type { MucuaFolders } from './folders.js';
import { CacheFile } from './json-file.js';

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
