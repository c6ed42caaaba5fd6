import { join } from 'node:path';
import type { CensusSummary } from '../domain/census.js';
import type { MucuaFolders } from './folders.js';
import { CacheFile } from './json-file.js';

const LAST_CENSUS_VERSION = 1;

/** The last count of the whole mucua. `at` is ISO 8601, on this computer's clock. */
export type LastCensus = CensusSummary & { at: string };

/** Its loss only makes `status` say that nothing was counted. */
export function lastCensusFile({ state }: MucuaFolders): CacheFile<LastCensus> {
  return new CacheFile(join(state, 'last-census.json'), LAST_CENSUS_VERSION);
}
