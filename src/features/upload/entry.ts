import { failsAlone, type Failure, type FailureKind } from '../../domain/failure.js';
import type { Facts } from '../../domain/failures/kind.js';
import type { ItemLabel } from '../../domain/import.js';
import { groupBy } from '../../domain/lists.js';
import type { Fields, MediaType } from '../../domain/saber.js';
import type { Mark, Verdict } from '../../engine/gate/verdict.js';
import type { SheetRow } from '../../files/sheet/read.js';
import type { Sidecar } from '../../files/sidecars.js';
import type { Oddity } from '../../files/walk.js';
import type { LostFile } from './lost.js';

export type Result = 'planned' | 'uploaded' | 'skipped' | 'ignored' | 'failed';

/** Plain data, since journals keep it. */
export type Reason =
  | { is: 'odd'; oddity: Oddity }
  | { is: 'sidecar'; of: string }
  | { is: 'stored'; isLocal: boolean; isExposed: boolean; isPublic?: boolean; hash_sum?: string }
  | { is: 'same_as_earlier'; original: string; isExposed: boolean; isPublic?: boolean }
  | { is: 'deleted'; at: string }
  | { is: 'erased' }
  | { is: 'failure'; kind: FailureKind; facts: Facts }
  | { is: 'row'; problems: SheetRow['problems'] }
  | { is: 'not_reached' };

/** What somebody must know about a file that did not fail. */
export type Notice = { path: string } & (
  | { is: 'sent_twice'; smid: string; other: string }
  | { is: 'stored_with_position' | 'web_copy_exposed'; smid: string }
  | { is: 'no_web_copy'; detail: string }
  | { is: 'no_caption' | 'not_first' }
);

/** The item that an entry would become, or join. The parts of one item have the same type and fields. */
export interface ItemPlan {
  type: MediaType | 'artigo';
  fields: Fields & { title: string };
  /** This entry's own bytes carry a position. */
  hasGps: boolean;
  /** What the gate says of this entry. If it is held, so are all the parts of its item. */
  verdict: Verdict;
  /** Its position stays in the file, on purpose. */
  keepsLocation?: boolean;
  /** This entry is a picture, video or recording that browsers will not show. */
  isUnshown?: boolean;
  /** This entry, or its sidecar, is too damaged or too large to be read properly. */
  isUnread?: boolean;
  /** It has a mark, but its row says that it is public. */
  isOverruled?: boolean;
  /** The names of this entry's sidecars that hold a position. */
  sidecarsWithPosition?: string[];
}

/** An entry's place in an item of several files. The parts of an item follow one another, its lead first. */
export interface Part {
  /** The same for all the parts of one item. */
  key: string;
  /** The entry that gives the item its type and fields. Absent from the lead itself. */
  lead?: Sendable;
  /** On the lead: the other parts. */
  others?: Sendable[];
  /** Why they are one item. */
  by: 'name' | 'note' | 'sheet';
  /** The name to send it under, which an artigo's text links to. */
  name?: string;
  caption?: string;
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
  part?: Part;

  /** This computer once sent it, and somebody has since deleted it. */
  wasDeleted?: boolean;
  /** Only what was hidden before keeps it from going public as a cleaned copy. */
  wasToBeCleaned?: boolean;
  /** It goes back into the item that lost it. */
  lost?: LostFile;
  /** For a note whose links must change: each link's target, and the name that its picture is sent under. */
  newLinks?: Map<string, string>;
  /** The files beside it that describe it, or itself if it is a sidecar without its file. They are never sent. */
  sidecars?: Sidecar[];
  /** For a sidecar, which is never sent and so `becomes` nothing. */
  hasGps?: boolean;
  /** From the folders between it and the one given. */
  folderTags?: string[];
  /** Why it is private, as far as that can be told without opening it. */
  marks?: readonly Mark[];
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
  /** Where it leads, if it is a link. */
  target?: string;
}

export type Sendable = Entry & { origin: Origin };

export function isSendable(entry: Entry): entry is Sendable {
  return entry.origin !== undefined;
}

export function isFailed({ result }: Entry): boolean {
  return result === 'failed';
}

/** In the file or in a sidecar. `undefined` for a file that is damaged or was not opened, such as one that the mucua already holds. */
export function hasLocation({ becomes, hasGps }: Entry): boolean | undefined {
  if (!becomes) return hasGps;
  return (
    becomes.hasGps || becomes.sidecarsWithPosition !== undefined || (becomes.isUnread ? undefined : false)
  );
}

/** Whether visitors see the entry's item. `undefined` when it has none. */
export function isPublic({ result, reason, becomes }: Entry): boolean | undefined {
  if (reason && 'isPublic' in reason) return reason.isPublic;
  return becomes && (result === 'planned' || result === 'uploaded')
    ? becomes.fields.is_public !== false
    : undefined;
}

/** What the gate said of an entry that is, or will be, sent. */
export function verdictOf({ result, becomes }: Entry): Verdict | undefined {
  return result === 'planned' || result === 'uploaded' ? becomes?.verdict : undefined;
}

export function addMarks(entry: Entry, marks: readonly Mark[]): void {
  if (marks.length > 0) entry.marks = [...(entry.marks ?? []), ...marks];
}

/** It is not sent, because it was deleted after this computer sent it. */
export function awaitsResending({ wasDeleted, result }: Entry): boolean {
  return wasDeleted === true && result === 'failed';
}

export function setResult(entry: Entry, result: Result, reason?: Reason, item?: ItemLabel): Entry {
  entry.result = result;
  entry.reason = reason;
  entry.item = item;
  return entry;
}

/** Takes an entry out of what can be sent. */
export function ignore(entry: Entry, reason: Reason): void {
  setResult(entry, 'ignored', reason).origin = undefined;
}

export function reasonOf({ kind, facts }: Failure): Reason {
  return { is: 'failure', kind, facts };
}

/** For reading a file before its turn. A fault in the file is met again, and reported, in its turn. */
export function ignoreFileFault(error: unknown): undefined {
  if (failsAlone(error)) return undefined;
  throw error;
}

export function countResults(entries: readonly Entry[]): Record<Result, number> {
  const counts = { planned: 0, uploaded: 0, skipped: 0, ignored: 0, failed: 0 };
  for (const { result } of entries) counts[result]++;
  return counts;
}

/** Finds the entries of one item. Unlike `part.lead`, they carry the results of the run that they belong to. */
export class Parts {
  readonly #byKey: Map<string, Sendable[]>;

  constructor(readonly entries: Sendable[]) {
    this.#byKey = groupBy(entries, ({ part }) => part?.key);
  }

  /** The entry itself is among them, and the lead is first. */
  of(entry: Sendable): Sendable[] {
    return this.#byKey.get(entry.part?.key ?? '') ?? [entry];
  }

  leadOf(entry: Sendable): Sendable | undefined {
    const lead = entry.part?.lead;
    return lead && (this.of(entry).find(({ origin }) => origin === lead.origin) ?? lead);
  }
}
