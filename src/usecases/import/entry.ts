import { type Failure, type FailureKind, isFailure, stopsBatch } from '../../domain/failure.js';
import type { Facts } from '../../domain/failures/kind.js';
import type { ItemLabel } from '../../domain/import.js';
import type { Fields, MediaType } from '../../domain/saber.js';
import type { SheetRow } from '../../files/sheet/read.js';
import type { Oddity } from '../../files/walk.js';

export type Result = 'planned' | 'uploaded' | 'skipped' | 'ignored' | 'failed';

/** Plain data, since journals keep it. */
export type Reason =
  | { is: 'odd'; oddity: Oddity }
  | { is: 'held'; isLocal: boolean; isExposed: boolean; hash_sum?: string }
  | { is: 'copy'; original: string; isExposed: boolean }
  | { is: 'failure'; kind: FailureKind; facts: Facts }
  | { is: 'row'; problems: SheetRow['problems'] }
  | { is: 'not_reached' };

/** The item that an entry would become, or join. */
export interface ItemPlan {
  type: MediaType | 'artigo';
  fields: Fields & { title: string };
  hasGps: boolean;
}

/** One file, web address or sheet row, from the plan to its result. */
export interface Entry {
  path: string;
  result: Result;
  reason?: Reason;
  /** Where it went, or where it already was. */
  item?: ItemLabel;
  /** Absent from an entry that can never be sent. */
  origin?: Origin;
  row?: SheetRow;
  /** Absent until needed, since it costs a look inside the file. */
  becomes?: ItemPlan;
}

/** What identifies an entry: the user's own file, or an address. The bytes sent for it are its `Payload`. */
export type Origin = Readonly<FileOrigin | { url: string; location?: undefined; size: 0 }>;

export interface FileOrigin {
  url?: undefined;
  location: string | Buffer;
  size: number;
  stamp: string;
  /** Named by the user or a sheet, rather than found in a folder. */
  isNamed: boolean;
}

export type Sendable = Entry & { origin: Origin };

export function isSendable(entry: Entry): entry is Sendable {
  return entry.origin !== undefined;
}

export function conclude(entry: Entry, result: Result, reason?: Reason, item?: ItemLabel): Entry {
  entry.result = result;
  entry.reason = reason;
  entry.item = item;
  return entry;
}

export function reasonOf({ kind, facts }: Failure): Reason {
  return { is: 'failure', kind, facts };
}

/** A fault of one file, which the others need not share. */
export function isOwnFault(error: unknown): error is Failure {
  return isFailure(error) && !stopsBatch(error) && !['local_fault', 'not_offered'].includes(error.kind);
}

export function countResults(entries: readonly Entry[]): Record<Result, number> {
  const counts = { planned: 0, uploaded: 0, skipped: 0, ignored: 0, failed: 0 };
  for (const { result } of entries) counts[result]++;
  return counts;
}
