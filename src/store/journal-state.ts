import type { ItemLabel, SentFile } from '../domain/import.js';
import type { ImportRequest } from '../domain/import-request.js';
import type { Fields, Place, SaberKind } from '../domain/saber.js';
import { sumMatches } from '../domain/sums.js';

/** The stored word for an item that an undo left on the mucua. */
export const LEFT_BY_UNDO = 'bequeathed';

/** A write that was about to be made, at `at`. The mucua may go on working on it for `graceSeconds`. */
export type Intent = (CreateIntent | SendIntent) & { at: number; graceSeconds: number };

export interface CreateIntent {
  is: 'create';
  kind: SaberKind;
  place: Place;
  creator: string;
  fields: Fields & { title: string };
  /** Absent in version 1, whose `fields` are only the title, the description and the type. */
  hasAllFields?: true;
  /** A digest of the place and the fields. An empty item can take any file with the same signature. */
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
  /** The first few. The upload feature defines `reason`. */
  failures: { path: string; reason: unknown; row?: number }[];
  /** Files that it skipped because some other upload had put them on the mucua. */
  borrowed?: { item: ItemLabel; file: SentFile }[];
  wasStopped: boolean;
}

/** The words after `is` are stored, so they cannot be renamed. */
export type JournalLine =
  | Intent
  | { is: 'run'; at: number; request: ImportRequest }
  /** The pending write's reply was lost. */
  | { is: 'lost'; at: number; graceSeconds: number }
  /** The pending write was not done. `mayLand`: bbx stopped waiting, but the mucua may still do it. */
  | { is: 'missed'; mayLand: boolean }
  /** bbx no longer watches for the write announced at `at`. */
  | { is: 'cleared'; at: number }
  /** The item takes this import's files. */
  | ({ is: 'item'; item: ItemLabel } & Claim)
  /** The item has its files, their order and its status. */
  | { is: 'complete'; smid: string; fingerprint: string }
  /** The item was created as a draft, and is to be published after its last file. */
  | { is: 'publishes'; smid: string }
  /** The pending file arrived. */
  | { is: 'sent' }
  /** The mucua lists the file under this sum. See `SentFile` for `isPresumed`. */
  | { is: 'bound'; smid: string; name: string; hash_sum: string; isPresumed?: true }
  /** The file no longer counts as sent. */
  | { is: 'dropped'; smid: string; name: string }
  /** `discard`: a delete is about to be sent. `spared`: it was refused. `gone`: the item is no longer this import's. */
  | { is: 'discard' | 'spared' | 'gone'; smid: string }
  /** An undo is about to take this import's files out of the item. */
  | { is: 'undoing'; smid: string }
  /** An undo left the item, because it holds other files. Undoing the last of them deletes it. */
  | { is: typeof LEFT_BY_UNDO; smid: string }
  | { is: 'ended'; at: number; ending: Ending }
  | { is: 'undone'; at: number };

/** How an item that was empty came to be this import's. */
interface Claim {
  /** Absent from an item that already held files. */
  signature?: string;
  /** It was found, not given in a reply. Another computer may have created it, so it is never deleted. */
  isAdopted?: true;
  /** A digest of its fields as this import left them. Absent in version 1. */
  fingerprint?: string;
}

export interface ImportedItem extends Claim {
  label: ItemLabel;
  /** It was created private. */
  wasPrivate?: boolean;
  /** Where the paths of its files start. */
  cwd?: string;
  publishes?: boolean;
  isComplete?: boolean;
  /** It was complete once, though a file may since have been taken out to be sent again. */
  wasComplete?: boolean;
  /** No two have the same name. */
  files: SentFile[];
  /** A delete may be under way, so nothing more may go into it. */
  isDiscarded?: boolean;
}

export interface JournalState {
  request?: ImportRequest;
  /** The last one that asked for everything to be private. */
  privateRequest?: ImportRequest;
  updatedAt: number;
  items: Map<string, ImportedItem>;
  /** Writes are serial, so at most one has no result. */
  pending?: Intent;
  /** Writes that bbx stopped waiting for, and that the mucua may still do. */
  abandoned: Intent[];
  /** Items that an undo left, because they hold files of other imports. */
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

/** Each file that an import sent or found on the mucua, also if it was undone since. Its path starts at `cwd`. */
export function filesOfImport({
  items,
  undoneItems,
  ending,
  request,
}: JournalState): { item: ItemLabel; file: SentFile; cwd?: string }[] {
  return [
    ...[...items.values(), ...undoneItems].flatMap(({ label, files, cwd }) =>
      files.map((file) => ({ item: label, file, cwd })),
    ),
    ...(ending?.borrowed ?? []).map((each) => ({ ...each, cwd: request?.cwd })),
  ];
}

/** The files whose sums on the mucua do not match our digests, and so do not identify them. */
export function unprovenIn({ items }: JournalState): ImportedItem[] {
  return [...items.values()]
    .map(({ label, files }) => ({
      label,
      files: files.filter(({ hash_sum = '', digests }) => !sumMatches(hash_sum, digests)),
    }))
    .filter(({ files }) => files.length > 0);
}

/** Throws on a line that no journal could hold. */
export function applyLine(state: JournalState, line: JournalLine): void {
  const { pending } = state;
  switch (line.is) {
    case 'create':
    case 'send':
      state.pending = line;
      break;
    case 'run':
      Object.assign(state, { request: line.request, updatedAt: line.at, ending: undefined });
      if (line.request.fields?.is_public === false) state.privateRequest = line.request;
      break;
    case 'lost':
      state.pending = pending && { ...pending, at: line.at, graceSeconds: line.graceSeconds };
      break;
    case 'missed':
      if (pending && line.mayLand) state.abandoned.push(pending);
      state.pending = undefined;
      break;
    case 'cleared':
      state.abandoned = state.abandoned.filter(({ at }) => at !== line.at);
      break;
    case 'item': {
      const { item: label, signature, isAdopted, fingerprint } = line;
      const wasPrivate = pending?.is === 'create' && pending.fields.is_public === false;
      state.items.set(label.smid, {
        label,
        signature,
        isAdopted,
        fingerprint,
        wasPrivate,
        cwd: state.request?.cwd,
        files: [],
      });
      state.pending = undefined;
      break;
    }
    case 'sent':
      if (pending?.is !== 'send') throw new TypeError('a result without its intent');
      addFile(state.items.get(pending.smid), pending.file);
      state.pending = undefined;
      break;
    case 'ended':
      Object.assign(state, { ending: line.ending, updatedAt: line.at });
      break;
    case 'undone':
      state.isUndone = true;
      break;
    case 'undoing':
      state.undoneItems.push(...[state.items.get(line.smid)].filter((item) => item !== undefined));
      break;
    case LEFT_BY_UNDO:
    case 'gone':
      if (line.is === LEFT_BY_UNDO) state.leftByUndo.add(line.smid);
      state.items.delete(line.smid);
      break;
    default:
      changeItem(state.items.get(line.smid), line);
  }
}

/** A file that has grown takes the name of its half. */
function addFile(item: ImportedItem | undefined, file: SentFile): void {
  if (item) item.files = [...item.files.filter(({ name }) => name !== file.name), file];
}

function changeItem(item: ImportedItem | undefined, line: Extract<JournalLine, { smid: string }>): void {
  if (!item) throw new TypeError('a line about no item');
  if (line.is === 'bound') {
    const file = item.files.find(({ name }) => name === line.name);
    if (file) Object.assign(file, { hash_sum: line.hash_sum, isPresumed: line.isPresumed });
  } else if (line.is === 'dropped') {
    item.files = item.files.filter(({ name }) => name !== line.name);
    item.isComplete = false;
  } else if (line.is === 'complete')
    Object.assign(item, { isComplete: true, wasComplete: true, fingerprint: line.fingerprint });
  else if (line.is === 'discard' || line.is === 'spared') item.isDiscarded = line.is === 'discard';
  else if (line.is === 'publishes') item.publishes = true;
  else throw new TypeError('an unknown line');
}
