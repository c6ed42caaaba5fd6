import type { ImportRequest } from '../domain/import-request.js';
import type { ItemLabel, SentFile } from '../domain/import.js';
import type { Fields, Place, SaberKind } from '../domain/saber.js';
import { sumMatches } from '../domain/sums.js';

/** A write that was about to be made, at `at`. The mucua may go on working on it for `graceSeconds`. */
export type Intent = (CreateIntent | SendIntent) & { at: number; graceSeconds: number };

export interface CreateIntent {
  is: 'create';
  kind: SaberKind;
  place: Place;
  creator: string;
  fields: Fields & { title: string };
  /** Version 1 kept only the title, the description and the type. */
  hasAllFields?: true;
  /** Stands for the place and all the fields: an empty item serves any file with the same one. */
  signature: string;
  /** Empty items of this title that were there before, and so are not ours. */
  lookalikes: string[];
}

export interface SendIntent {
  is: 'send';
  smid: string;
  file: SentFile;
}

/** How one run ended. */
export interface Ending {
  skipped: number;
  ignored: number;
  failed: number;
  /** The first of them, with reasons in the importer's own terms. */
  failures: { path: string; reason: unknown; row?: number }[];
  /** Files that it skipped because some other upload had put them on the mucua. */
  borrowed?: { item: ItemLabel; file: SentFile }[];
  wasStopped: boolean;
}

export type JournalEntry =
  | Intent
  | { is: 'run'; at: number; request: ImportRequest }
  /** The pending write's reply was lost. */
  | { is: 'lost'; at: number; graceSeconds: number }
  /** The pending write was not done. If `mayLand`, it was given up after its grace and is still watched for. */
  | { is: 'missed'; mayLand: boolean }
  /** The watch for the intent made at `at` is over. */
  | { is: 'cleared'; at: number }
  /** The item takes this import's files. */
  | ({ is: 'item'; item: ItemLabel } & Claim)
  /** The item has its files, their order and its status. */
  | { is: 'complete'; smid: string; fingerprint: string }
  /** The item was created as a draft, and is to be published after its last file. */
  | { is: 'publishes'; smid: string }
  | { is: 'sent' }
  | { is: 'bound'; smid: string; name: string; hash_sum: string; isPresumed?: true }
  | { is: 'dropped'; smid: string; name: string }
  /** A delete is about to be sent, was refused, or the item is no longer this import's. */
  | { is: 'discard' | 'spared' | 'gone'; smid: string }
  /** An undo is about to take this import's files out of the item. */
  | { is: 'undoing'; smid: string }
  /** An undo left the item standing for the sake of other files. Undoing the last of them deletes it. */
  | { is: 'bequeathed'; smid: string }
  | { is: 'ended'; at: number; ending: Ending }
  | { is: 'undone'; at: number };

/** How an item that was empty came to be this import's. */
interface Claim {
  /** Absent from an item that already held files. */
  signature?: string;
  /** It was found, not given in a reply. Another computer may have created it, so it is never deleted. */
  isAdopted?: true;
  /** Of its fields as this import left them. */
  fingerprint?: string;
}

export interface ImportedItem extends Claim {
  label: ItemLabel;
  publishes?: boolean;
  isComplete?: boolean;
  /** No two have the same name. */
  files: SentFile[];
  /** A delete may be under way, so nothing more may go into it. */
  isDiscarded?: boolean;
}

export interface JournalState {
  request?: ImportRequest;
  updatedAt: number;
  items: Map<string, ImportedItem>;
  /** Writes are serial, so at most one has no result. */
  pending?: Intent;
  abandoned: Intent[];
  /** Items that an undo left standing, because they hold files of other imports. */
  leftByUndo: Set<string>;
  /** Items as they were before an undo, so that a later import knows that their files were once sent. */
  undoneItems: ImportedItem[];
  ending?: Ending;
  isUndone: boolean;
}

export function emptyState(): JournalState {
  return {
    updatedAt: 0,
    items: new Map(),
    abandoned: [],
    leftByUndo: new Set(),
    undoneItems: [],
    isUndone: false,
  };
}

/** Nothing is left to send, watch for, check or clean up. */
export function isFinished({ ending, isUndone, pending, abandoned, items }: JournalState): boolean {
  const isChecked = ({ files, signature, publishes, isComplete }: ImportedItem): boolean =>
    files.length > 0
      ? files.every(({ hash_sum }) => hash_sum !== undefined) && (!publishes || Boolean(isComplete))
      : !signature;
  const hasEnded = isUndone || (ending?.failed === 0 && !ending.wasStopped);
  return hasEnded && !pending && abandoned.length === 0 && [...items.values()].every(isChecked);
}

export function unprovenIn({ items }: JournalState): ImportedItem[] {
  return [...items.values()]
    .map(({ label, files }) => ({
      label,
      files: files.filter(({ hash_sum = '', digests }) => !sumMatches(hash_sum, digests)),
    }))
    .filter(({ files }) => files.length > 0);
}

/** Throws on an entry that no journal could hold. */
export function applyEntry(state: JournalState, entry: JournalEntry): void {
  const { pending } = state;
  switch (entry.is) {
    case 'create':
    case 'send':
      state.pending = entry;
      break;
    case 'run':
      Object.assign(state, { request: entry.request, updatedAt: entry.at, ending: undefined });
      break;
    case 'lost':
      state.pending = pending && { ...pending, at: entry.at, graceSeconds: entry.graceSeconds };
      break;
    case 'missed':
      if (pending && entry.mayLand) state.abandoned.push(pending);
      state.pending = undefined;
      break;
    case 'cleared':
      state.abandoned = state.abandoned.filter(({ at }) => at !== entry.at);
      break;
    case 'item': {
      const { item: label, signature, isAdopted, fingerprint } = entry;
      state.items.set(label.smid, { label, signature, isAdopted, fingerprint, files: [] });
      state.pending = undefined;
      break;
    }
    case 'sent':
      if (pending?.is !== 'send') throw new TypeError('a result without its intent');
      state.items.get(pending.smid)?.files.push(pending.file);
      state.pending = undefined;
      break;
    case 'ended':
      Object.assign(state, { ending: entry.ending, updatedAt: entry.at });
      break;
    case 'undone':
      state.isUndone = true;
      break;
    case 'undoing':
      state.undoneItems.push(...[state.items.get(entry.smid)].filter((item) => item !== undefined));
      break;
    case 'bequeathed':
    case 'gone':
      if (entry.is === 'bequeathed') state.leftByUndo.add(entry.smid);
      state.items.delete(entry.smid);
      break;
    default:
      changeItem(state.items.get(entry.smid), entry);
  }
}

function changeItem(item: ImportedItem | undefined, entry: Extract<JournalEntry, { smid: string }>): void {
  if (!item) throw new TypeError('an entry about no item');
  if (entry.is === 'bound') {
    const file = item.files.find(({ name }) => name === entry.name);
    if (file) Object.assign(file, { hash_sum: entry.hash_sum, isPresumed: entry.isPresumed });
  } else if (entry.is === 'dropped') {
    item.files = item.files.filter(({ name }) => name !== entry.name);
    item.isComplete = false;
  } else if (entry.is === 'complete')
    Object.assign(item, { isComplete: true, fingerprint: entry.fingerprint });
  else if (entry.is === 'discard' || entry.is === 'spared') item.isDiscarded = entry.is === 'discard';
  else if (entry.is === 'publishes') item.publishes = true;
  else throw new TypeError('an unknown entry');
}
