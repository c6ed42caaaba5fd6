/** What a file's bytes hold, and what of that may reach visitors. */

import { type Holdings, readHoldings } from '../../files/holdings.js';
import type { Findings, Secret } from './verdict.js';

export interface Contents extends Omit<Holdings, 'secrets'> {
  secrets: Secret[];
}

export interface GateOptions {
  /** The position stays, on purpose. */
  keepsLocation?: boolean;
  /** The bytes cannot change, so that what a copy would leave out holds them back. */
  isExact?: boolean;
}

/** It reads every byte. `name` is the file's own, which a download may have lost. */
export function readContents(location: string | Buffer, name: string): Promise<Contents> {
  return readHoldings(location, name, true);
}

export function findingsIn(
  { secrets, isUnread, isCleanable }: Contents,
  { keepsLocation, isExact }: GateOptions = {},
): Required<Pick<Findings, 'marks' | 'removable'>> {
  const unwanted = secrets.filter((secret) => !keepsLocation || secret !== 'position');
  if (isCleanable && !isExact && unwanted.length > 0) return { marks: [], removable: unwanted };
  return { marks: isUnread && !keepsLocation ? [...unwanted, 'unreadable'] : unwanted, removable: [] };
}
