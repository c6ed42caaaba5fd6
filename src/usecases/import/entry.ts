import { type Failure, type FailureKind, isFailure, stopsBatch } from '../../domain/failure.js';
import type { Facts } from '../../domain/failures/kind.js';
import type { ItemLabel } from '../../domain/import.js';
import type { TransferProgress } from '../../domain/rate.js';
import type { Fields, MediaType } from '../../domain/saber.js';
import type { Digests } from '../../domain/sums.js';
import type { SheetRow } from '../../files/sheet/read.js';
import type { Oddity } from '../../files/walk.js';

const GENERAL_FAULTS: FailureKind[] = ['local_fault', 'internal', 'no_api', 'not_offered'];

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

export type Origin = FileOrigin | { url: string; location?: undefined; size: 0; digests?: undefined };

export interface FileOrigin {
  url?: undefined;
  location: string | Buffer;
  size: number;
  stamp: string;
  /** Named by the user or a sheet, rather than found in a folder. */
  isNamed: boolean;
  digests?: Digests;
}

export type Sendable = Entry & { origin: Origin };

export type ImportEvent =
  | { is: 'step'; step: 'reading' | 'listing' | 'comparing' | 'checking'; done: number; total?: number }
  | { is: 'progress'; progress: TransferProgress }
  /** A reply was lost, and bbx watches the mucua for this long before it sends again. */
  | { is: 'doubt'; seconds: number }
  /** The final check may give an entry a second result. */
  | { is: 'result'; entry: Entry };

export interface ImportOptions {
  signal?: AbortSignal;
  onEvent?: (event: ImportEvent) => void;
}

export function isSendable(entry: Entry): entry is Sendable {
  return entry.origin !== undefined;
}

export function conclude(entry: Entry, result: Result, reason?: Reason, item?: ItemLabel): void {
  entry.result = result;
  entry.reason = reason;
  entry.item = item;
}

export function reasonOf({ kind, facts }: Failure): Reason {
  return { is: 'failure', kind, facts };
}

/** A fault of one file, which the others need not share. */
export function isOwnFault(error: unknown): error is Failure {
  return isFailure(error) && !stopsBatch(error) && !GENERAL_FAULTS.includes(error.kind);
}

export function countResults(entries: Entry[]): Record<Result, number> {
  const counts = { planned: 0, uploaded: 0, skipped: 0, ignored: 0, failed: 0 };
  for (const { result } of entries) counts[result]++;
  return counts;
}
