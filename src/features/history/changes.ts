/** What others added, edited or deleted, as the readings of the catalogue found it. */
import { Failure, recoverable } from '../../domain/failure.js';
import type { Values } from '../../domain/history.js';
import { labelOf } from '../../domain/import.js';
import { addIfNew } from '../../domain/lists.js';
import { refOf } from '../../domain/saber.js';
import { catalogStatus, memberOf, SABER_KINDS } from '../../engine/catalog/catalog.js';
import { hiddenInCatalog } from '../../engine/catalog/forget.js';
import { updateCatalog } from '../../engine/catalog/update.js';
import { type Connection, forTransfer, requireLogin } from '../../engine/connection.js';
import { readFresh } from '../../engine/items.js';
import { changesIn, readings, type SeenChange } from '../../store/seen-changes.js';
import { changesReadFile, lastBackupFile } from '../../store/small-files.js';
import { reverseFields } from './reverse.js';
import type { UndoResult } from './undo-writes.js';

export interface FoundChange extends SeenChange {
  /** When bbx found it. The mucua does not say who did it, or when. */
  at: string;
}

export interface Changes {
  /** `null` is as far back as the records go. */
  since: string | null;
  /** Newest first. */
  items: FoundChange[];
  /** Changes that did not fit in the records. */
  omitted: number;
  /** There was no catalogue to compare with, so the records begin now. */
  isFirst: boolean;
  /** False when the listing kept shifting, so that a deletion may show only next time. */
  isComplete: boolean;
}

/** Reads the catalogue whole, unless offline. `since` is the last time that this was asked, if not given. */
export async function readChanges(connection: Connection, since?: string | null): Promise<Changes> {
  const { folders, choices } = connection;
  const status = catalogStatus(connection);
  const isFirst = SABER_KINDS.every((kind) => !status[kind]);
  if (choices.offline && isFirst) throw new Failure('no_catalog', {});
  const isComplete =
    Boolean(choices.offline) || (await updateCatalog(connection, { full: true, mustSave: true })).isComplete;
  const lastRead = changesReadFile(folders).read()?.at;
  // A time in the future means that the clock was reset.
  const start =
    since === undefined ? (lastRead && lastRead <= new Date().toISOString() ? lastRead : null) : since;
  const omitted = readings(folders).reduce(
    (sum, each) => sum + (each.at > (start ?? '') ? each.omitted : 0),
    0,
  );
  return { since: start, items: listChanges(connection, start), omitted, isFirst, isComplete };
}

/** Call it once the changes have been shown. */
export function markChangesRead({ folders }: Connection, { items, since }: Changes): void {
  const file = changesReadFile(folders);
  file.write({ at: items[0]?.at ?? file.read()?.at ?? since ?? undefined });
}

/** With no request. Only the login that found them sees the changes of private items. */
export function listChanges(connection: Connection, since: string | null): FoundChange[] {
  const member = memberOf(connection);
  const wanted = readings(connection.folders).filter(({ at }) => at > (since ?? ''));
  const isForeign = wanted.some((reading) => reading.member !== null && reading.member !== member);
  const hidden = isForeign ? hiddenInCatalog(connection.folders) : undefined;
  const ids = new Set<string>();
  const found: FoundChange[] = [];
  for (const reading of wanted)
    for (const change of changesIn(reading))
      if ((reading.member === member || !hidden?.has(change.item.smid)) && addIfNew(ids, change.id))
        found.push({ ...change, at: reading.at });
  return found;
}

/** By its id, or the start of it. */
export function findChange(connection: Connection, id: string): FoundChange | undefined {
  const start = id.trim().toLowerCase();
  const [found, second] = listChanges(connection, null).filter(
    (each) => start !== '' && each.id.startsWith(start),
  );
  return second ? undefined : found;
}

/** Only an edit's fields have a way back here: this computer never had the files. */
export function requireUndoable({ kind, fields, item }: FoundChange): void {
  const hasFields = fields.some(({ name }) => name !== 'files' && name !== 'captions');
  if (kind === 'added') throw new Failure('change_is_addition', { noun: item.kind, ref: refOf(item) });
  if (kind === 'deleted' || !hasFields) throw new Failure('change_needs_backup', { ref: refOf(item) });
}

export function wouldPublish({ kind, fields }: FoundChange): boolean {
  return kind === 'edited' && fields.some(({ name, before }) => name === 'is_public' && before === true);
}

/** Whether `undo` takes all of it back, and publishes nothing by that. */
export function isSafeToUndo(change: FoundChange): boolean {
  const hasFiles = change.fields.some(({ name }) => name === 'files' || name === 'captions');
  return change.kind === 'edited' && !hasFiles && !wouldPublish(change);
}

/** The backup that holds the mucua as it was before a change was found. Each backup looks for changes first. */
export async function backupBefore(
  connection: Connection,
  { at }: FoundChange,
): Promise<{ folder: string; asOf: string } | undefined> {
  const folder = connection.target.profile.backupFolder ?? lastBackupFile(connection.folders).read()?.folder;
  if (!folder) return undefined;
  const request = { folder, asOf: new Date(Date.parse(at) - 1).toISOString() };
  const { openSource } = await import('../backup/restore-choose.js');
  return openSource(connection, { ...request, refs: [] }).then(
    () => request,
    (error: unknown) => void recoverable(error),
  );
}

/** Takes somebody's edit back, and leaves later edits alone. It is an edit of ours, which `undo` takes back in turn. */
export async function undoChange(given: Connection, change: FoundChange): Promise<UndoResult> {
  requireUndoable(change);
  const connection = forTransfer(given, { asMember: true });
  await requireLogin(connection);
  const item = await readFresh(connection, change.item);
  const [before, after]: [Values, Values] = [{}, {}];
  const lost: string[] = [];
  for (const { name, ...values } of change.fields) {
    if (name === 'files' || name === 'captions') lost.push(name === 'files' ? name : 'caption');
    else [before[name], after[name]] = [values.before, values.after];
  }
  // A file that stays may have been added for members only.
  const notReverted = new Set(lost.length > 0 ? [item.ref] : []);
  const edit = { is: 'fields', item: labelOf(item), before, after } as const;
  const reversal = await reverseFields({ connection, notReverted }, item, edit, true);
  return { ...reversal, lost: [...lost, ...(reversal.lost ?? [])], subject: item.title, ref: item.ref };
}
