/** Taking back what bbx created, for `imports undo`, `undo` and `backup restore`. Other people's work stays. */
import { resolve } from 'node:path';
import type { SentFile } from '../../domain/import.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import type { ImportedItem } from '../../store/journal-state.js';
import { Checksums } from '../checksums.js';
import type { Connection } from '../connection.js';
import { fieldsFingerprint, itemFingerprint } from '../fingerprint.js';
import type { KeepOptions } from '../keep.js';
import { placeFiles, provenCopies } from './placement.js';

/**
 * `detached`: the item stays, with the files that others sent. `emptied`: it stays with no file, since it is not ours
 * to delete. `edited`: somebody has changed it, so nothing was touched. `gone`: it was no longer there.
 */
export type TakenBack = 'deleted' | 'detached' | 'emptied' | 'edited' | 'gone';

/** The item as bbx left it. Without `files`, all of its files count as ours. */
export type Creation = Pick<ImportedItem, 'label' | 'fingerprint' | 'publishes'> & {
  files?: SentFile[];
  /** Its `itemFingerprint`, which the history keeps in place of `fingerprint` and `files`. */
  whole?: string;
  /** It was created as a draft, perhaps private, and may since have been given its status and visibility. */
  isUnfinished?: boolean;
  /** With no fingerprint: an item that went on changing for longer than this was edited. */
  longestChangeMs?: number;
};

type Originals = NonNullable<KeepOptions['originals']>;

export interface TakeBackOptions {
  /** Deletes the item, through the keeper. Absent when bbx only added files to it. */
  remove?(item: Saber, originals: Originals): Promise<unknown>;
  /** Takes one file out, through the keeper. Absent when an item that holds a file of somebody else is left whole. */
  detach?(item: Saber, file: ContentItem, originals: Originals): Promise<unknown>;
  /** Where the paths of its files start. */
  cwd?: string;
  /** Also takes back what somebody has described since. */
  force?: boolean;
  /** Called once, before the first write. */
  onStart?(): void;
}

/** `item` is the item as it is now. */
export async function takeBack(
  connection: Connection,
  item: Saber | undefined,
  creation: Creation,
  { remove, detach, cwd = '', force, onStart }: TakeBackOptions,
): Promise<TakenBack> {
  if (!item) return 'gone';
  const sent = creation.files && (await ownFilesIn(connection, item, creation.files));
  const ours = item.content.filter((file) => sent?.has(file) ?? true);
  const others = item.content.filter((file) => !ours.includes(file));
  const isEdited =
    wasDescribedSince(item, creation) || (others.length === 0 ? changedLater(item, creation) : !detach);
  if (isEdited && !force) return 'edited';
  const originals: Originals = new Map();
  for (const [{ hash_sum }, { path, size, digests }] of sent ?? [])
    if (hash_sum) originals.set(hash_sum, { path: resolve(cwd, path), size, digests });
  onStart?.();
  if (others.length === 0 && remove) {
    await remove(item, originals);
    return 'deleted';
  }
  for (const file of ours) {
    // The mucua removes by checksum, which would take somebody else's copy too.
    if (!others.some(({ hash_sum }) => hash_sum === file.hash_sum)) await detach?.(item, file, originals);
  }
  return others.length === 0 ? 'emptied' : 'detached';
}

/** Whether somebody has changed a field or a caption since bbx made the item. */
export function wasDescribedSince(
  saber: Saber,
  { label, files = [], fingerprint, publishes, isUnfinished, whole }: Creation,
): boolean {
  if (whole) return itemFingerprint(saber) !== whole;
  const isCaptioned = [...placeFiles(saber.content, files)].some(
    ([file, { caption }]) => caption && caption !== file.caption,
  );
  const asCreated = publishes || isUnfinished ? { ...saber, status: 'draft' } : saber;
  const forms = isUnfinished ? [asCreated, { ...asCreated, is_public: false }] : [asCreated];
  return (
    isCaptioned ||
    (fingerprint ? !forms.map(fieldsFingerprint).includes(fingerprint) : saber.title !== label.title)
  );
}

function changedLater({ created, last_update }: Saber, { longestChangeMs = Infinity }: Creation): boolean {
  return Date.parse(last_update ?? '') - Date.parse(created ?? '') > longestChangeMs;
}

/** A name does not make a file ours: somebody may have replaced it, or sent another with the same name. */
async function ownFilesIn(
  connection: Connection,
  saber: Saber,
  files: SentFile[],
): Promise<Map<ContentItem, SentFile>> {
  const checksums = new Checksums(connection);
  const placed = placeFiles(saber.content, files);
  const ours = new Map<ContentItem, SentFile>();
  for (const file of files) {
    const onMucua = placed.get(file);
    const isKnown = onMucua && file.hash_sum === onMucua.hash_sum && !file.isPresumed;
    const proven = isKnown ? onMucua : (await provenCopies(checksums, saber, file, files))[0];
    if (proven) ours.set(proven, file);
  }
  return ours;
}
