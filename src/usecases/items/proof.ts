import type { HeldFile } from '../../domain/saber.js';
import { type Digests, readSum, sumMatches } from '../../domain/sums.js';
import type { Connection } from '../core/connection.js';

/** Whether a file's sum is one of `digests`. A match also teaches that this mucua's sums can be relied on. */
export function provesSum({ learned }: Connection, file: HeldFile, digests: Digests): boolean {
  const matches = sumMatches(file.hash_sum, digests);
  if (matches && !learned.read()?.sumsMatch) learned.merge({ sumsMatch: true });
  return matches;
}

/** Whether a mismatch with this file's sum means other bytes, rather than a sum of an unknown kind. */
export function isProvable({ learned }: Connection, file: HeldFile): boolean {
  return readSum(file.hash_sum) !== undefined && learned.read()?.sumsMatch === true;
}
