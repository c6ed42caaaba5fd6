/** Taking back one write. Each step looks at the mucua first, so it can be repeated, and leaves later changes alone. */
import type { Mocambola, Named } from '../../domain/directory.js';
import { isFailure } from '../../domain/failure.js';
import { changedFields, type FieldName, unstoredFields } from '../../domain/fields.js';
import {
  type Change,
  fieldsFromValues,
  type FormerFile,
  namesIn,
  type ProfileLabel,
  type Values,
} from '../../domain/history.js';
import type { JsonObject } from '../../domain/json.js';
import { type ContentItem, fileLabel, refOf, type Saber, type StoredFile } from '../../domain/saber.js';
import { Checksums } from '../../engine/checksums.js';
import type { Connection } from '../../engine/connection.js';
import { announceHeld, judgeEdit } from '../../engine/gate/stored.js';
import { type KeepOptions, keptPath, locateKept } from '../../engine/keep.js';
import { takeBackUnfinished } from '../../engine/send/after-recreate.js';
import { takeBack } from '../../engine/send/take-back.js';
import { applyEdit, type Editable, readProfilePicture } from '../directory/edit.js';
import { withNamed } from '../directory/galaxias-mucuas.js';
import { editableMocambola, findAccount } from '../directory/mocambolas.js';
import { attachKept } from '../items/attach.js';
import { deleteOrFail, removeFile } from '../items/delete.js';
import { writeValues } from '../items/edit.js';
import { isSameFile, rearrange } from '../items/files.js';

export interface Reversal {
  /**
   * `deleted`: what it had made is gone. `already`: it was as before. `unknown`: so far it is as before, but the write
   * may still land. `left`: it stays, wholly or in the parts named.
   */
  result: 'restored' | 'deleted' | 'already' | 'unknown' | 'left';
  /** The fields or files that were left alone. */
  left?: string[];
  /** The files, captions or fields that could not come back. */
  lost?: string[];
  /** A deleted item that came back, with a new link. */
  recreated?: Saber;
}

export interface ReverseContext {
  connection: Connection;
  keptFolder: string;
  keepOptions: KeepOptions;
  /** The refs of the items in which a later write of this action could not be taken back. */
  notReverted: Set<string>;
}

type ChangeOf<Kind> = Extract<Change, { is: Kind }>;

/** `isConfirmed` says that `after` is what the mucua stored, rather than what it was sent. */
export async function reverseFields(
  { connection, notReverted }: Pick<ReverseContext, 'connection' | 'notReverted'>,
  item: Saber,
  { item: label, before, after }: ChangeOf<'fields'>,
  isConfirmed: boolean,
): Promise<Reversal> {
  let left: FieldName[] = [];
  const verdict = await judgeEdit(connection, item, before);
  const isHeld = before.is_public === true && !item.is_public && verdict.is === 'held';
  if (isHeld) announceHeld(connection, item, verdict);
  const { changed, unstored } = await writeValues(connection, item, verdict, (now) => {
    const differing = namesIn(changedFields(now, fieldsFromValues(before))).filter((name) => name in after);
    const others = isConfirmed
      ? namesIn(changedFields(now, fieldsFromValues(after)))
      : unstoredFields(fieldsFromValues(after), now);
    left = differing.filter((name) => others.includes(name));
    // What stays may have been written for members only.
    const mustStayPrivate = !now.is_public && (isHeld || left.length > 0 || notReverted.has(refOf(label)));
    if (mustStayPrivate) left = differing.filter((name) => name === 'is_public' || left.includes(name));
    const ours = differing.filter((name) => !left.includes(name));
    return Object.fromEntries(ours.map((name) => [name, before[name]])) as Values;
  });
  // A record that had no status gets the mucua's usual one.
  const lost = unstored.filter((name) => name !== 'status' || before.status !== null);
  return lost.length > 0
    ? { result: 'left', left, lost }
    : reversalOf(changed.length + unstored.length > 0, left);
}

export async function reverseCaption(
  { connection }: ReverseContext,
  item: Saber,
  { file, before, after }: ChangeOf<'caption'>,
): Promise<Reversal> {
  let reversal: Reversal = { result: 'already' };
  await rearrange(connection, item, 'caption', (content) => {
    const now = findFile(content, file);
    if (now?.caption === before) return content;
    const isOurs = now?.caption === after;
    reversal = reversalOf(isOurs, isOurs ? [] : [fileLabel(file)]);
    return content.map((each) => (isOurs && each === now ? { ...each, caption: before } : each));
  });
  return reversal;
}

export async function reverseOrder(
  { connection }: ReverseContext,
  item: Saber,
  { before, after }: ChangeOf<'order'>,
): Promise<Reversal> {
  let reversal: Reversal = { result: 'already' };
  await rearrange(connection, item, 'cover', (content) => {
    const isAs = (order: StoredFile[]): boolean =>
      ordered(content, order).every((file, at) => file === content[at]);
    if (isAs(before)) return content;
    reversal = isAs(after) ? { result: 'restored' } : { result: 'left', left: ['files'] };
    return isAs(after) ? ordered(content, before) : content;
  });
  return reversal;
}

export async function reverseAttachment(
  { connection, keptFolder, keepOptions }: ReverseContext,
  item: Saber,
  { name, hash_sum = '', bytes, replaced }: ChangeOf<'attached'>,
): Promise<Reversal> {
  const file =
    findFile(item.content, { name, hash_sum }) ?? item.content.find((each) => fileLabel(each) === name);
  if (!file) return reversalOf(false, replaced ? [name] : []);
  const checksums = new Checksums(connection);
  const isOurs =
    (hash_sum !== '' && file.hash_sum === hash_sum) ||
    (bytes
      ? checksums.proves(file, bytes.digests) || (await checksums.hasSameBytes(item, file, bytes))
      : hash_sum === '');
  if (replaced?.kept) {
    const former = { path: keptPath(keptFolder, replaced.kept), name };
    const { result } = await attachKept(connection, item, former, isOurs ? file : undefined);
    return reversalOf(result === 'attached', result === 'taken' ? [name] : []);
  }
  // The mucua removes by checksum, which would also remove a duplicate.
  if (!isOurs || item.content.some((other) => other !== file && other.hash_sum === file.hash_sum))
    return reversalOf(false, [name]);
  await removeFile(connection, item, file, keepOptions);
  return { result: 'restored' };
}

export async function reverseDetachment(
  { connection, keptFolder }: ReverseContext,
  item: Saber,
  { files, order }: ChangeOf<'detached'>,
): Promise<Reversal> {
  const lost: string[] = [];
  const left: string[] = [];
  const back: { former: FormerFile; name: string }[] = [];
  let isRestored = false;
  for (const former of files) {
    const path = await locateKept(connection, keptFolder, former);
    if (!path) {
      lost.push(fileLabel(former));
      continue;
    }
    const { result, name } = await attachKept(connection, item, { path, name: fileLabel(former) });
    if (result === 'taken') left.push(name);
    else back.push({ former, name });
    isRestored ||= result === 'attached';
  }
  await rearrange(connection, item, 'caption', (content) => {
    const captioned = content.map((file) => {
      const caption = file.caption ?? back.find(({ name }) => name === file.name)?.former.caption ?? null;
      return { ...file, caption };
    });
    // Each goes back to its old place, and the others keep the order that they have now.
    const arranged = captioned.filter((file) => !back.some(({ name }) => name === file.name));
    for (const { former, name } of back) {
      const place = order.findIndex((file) => isSameFile(file, former));
      arranged.splice(
        place,
        0,
        ...captioned.filter((file) => file.name === name && !arranged.includes(file)),
      );
    }
    return arranged;
  }).catch((error: unknown) => {
    if (!isFailure(error, 'change_not_stored')) throw error;
    lost.push(back.some(({ former }) => former.caption) ? 'caption' : 'order');
  });
  return { ...reversalOf(isRestored, left), lost };
}

export async function reverseCreation(
  { connection, keepOptions }: ReverseContext,
  item: Saber,
  { item: label, fingerprint }: ChangeOf<'created'>,
): Promise<Reversal> {
  const remove = (): Promise<void> => deleteOrFail(connection, item, keepOptions);
  const result = await takeBack(connection, item, { label, whole: fingerprint }, { remove });
  return { result: result === 'edited' ? 'left' : 'deleted' };
}

export async function reverseUnfinished(
  { connection, keepOptions }: ReverseContext,
  { journal, key }: ChangeOf<'creating'>,
): Promise<Reversal> {
  const remove = (item: Saber): Promise<void> => deleteOrFail(connection, item, keepOptions);
  const result = await takeBackUnfinished(connection, journal, key, remove);
  if (result === 'deleted' || result === 'unknown') return { result };
  return { result: result === 'gone' ? 'already' : 'left' };
}

export function reverseProfile(
  { connection, keptFolder, keepOptions: { keep } }: ReverseContext,
  change: ChangeOf<'profile' | 'picture_added' | 'picture_removed'>,
): Promise<Reversal> {
  return withProfile(connection, change.profile, async (target) => {
    const { raw, content } = await target.read();
    if (change.is === 'picture_added') {
      const { hash_sum, name } = change;
      const picture = content.find((file) => (hash_sum ? file.hash_sum === hash_sum : file.name === name));
      if (picture) await applyEdit(connection, target, { removePictures: [picture.hash_sum], keep });
      return reversalOf(picture !== undefined, []);
    }
    if (change.is === 'picture_removed') {
      // The picture may have been taken out just so that the profile could be shown.
      if (change.wasPublic === false && raw.is_public !== false) return reversalOf(false, [change.name]);
      const path = await locateKept(connection, keptFolder, change);
      if (!path) return { result: 'left', lost: [change.name] };
      const picture = await readProfilePicture(connection, path);
      const isThere = content.some((file) => file.hash_sum === change.hash_sum || picture.isStoredAs(file));
      if (!isThere) await applyEdit(connection, target, { addPictures: [picture] });
      return reversalOf(!isThere, []);
    }
    const { before, after } = change;
    const differing = Object.keys(after).filter((name) => (raw[name] ?? '') !== (before[name] ?? ''));
    const ours = differing.filter((name) => (raw[name] ?? '') === (after[name] ?? ''));
    const fields = Object.fromEntries(ours.map((name) => [name, before[name]]));
    if (ours.length > 0) await applyEdit(connection, target, { fields });
    return reversalOf(
      ours.length > 0,
      differing.filter((name) => !ours.includes(name)),
    );
  });
}

function reversalOf(isRestored: boolean, left: string[]): Reversal {
  return left.length > 0 ? { result: 'left', left } : { result: isRestored ? 'restored' : 'already' };
}

/** A file that came back from a deletion may have another checksum. */
function findFile(content: ContentItem[], file: StoredFile): ContentItem | undefined {
  return (
    content.find((each) => isSameFile(each, file)) ??
    content.find(({ name }) => name !== null && name === file.name)
  );
}

/** Files that `order` does not know come last. */
function ordered(content: ContentItem[], order: StoredFile[]): ContentItem[] {
  return [...new Set([...order.flatMap((file) => findFile(content, file) ?? []), ...content])];
}

/** Gives `work` the calls that change the galaxia, mucua or mocambola that the history names. */
async function withProfile<T>(
  connection: Connection,
  label: ProfileLabel,
  work: (target: Editable<Named | Mocambola, JsonObject>) => Promise<T>,
): Promise<T> {
  if (label.kind !== 'mocambola') return withNamed(connection, label, work);
  return work(editableMocambola(connection, await findAccount(connection, label.id)));
}
