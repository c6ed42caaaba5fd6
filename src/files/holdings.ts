/** What a file holds that must not reach the public. No program is run. */
import { readEmbedded } from './embedded.js';
import { type Facts, namesOfPeople } from './metadata/facts.js';
import { asUnreadable } from './small-file.js';

export type Secret = 'position' | 'people';

export interface Holdings {
  secrets: Secret[];
  /** Too damaged or too large to be read properly, so it may hold more. */
  isUnread: boolean;
  /** False for RAW, PDF, tracks, archives and other formats that cleaning would harm or cannot change. */
  isCleanable: boolean;
}

/** Part of the key of any cached answer. Raise it when the readers learn to find more. */
export const HOLDINGS_VERSION = 4;

/** For a caller that already has what `readEmbedded` gave. */
export function holdingsIn(facts: Facts): Holdings {
  const secrets: Secret[] = [];
  if (facts.hasPosition) secrets.push('position');
  if (namesOfPeople(facts).length > 0) secrets.push('people');
  return { secrets, isUnread: facts.isUnread === true, isCleanable: facts.isCleanable === true };
}

/** `name` is the file's own, which a link or a download may have lost. With `isThorough`, every byte is read. */
export async function readHoldings(
  location: string | Buffer,
  name: string,
  isThorough = false,
): Promise<Holdings> {
  return holdingsIn(await readEmbedded(location, name, isThorough).catch(asUnreadable(name)));
}
