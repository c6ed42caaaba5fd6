/** Puts a version back on an item that the mucua still has, so that its link survives. `undo` takes each write back. */
import { Failure, isFailure } from '../../domain/failure.js';
import { changedFields, type FieldName, fieldText } from '../../domain/fields.js';
import { fieldsFromValues, namesIn, valuesOf } from '../../domain/history.js';
import { type ContentItem, fileLabel, type Saber } from '../../domain/saber.js';
import { compareVersions, type FieldChange } from '../../domain/versions.js';
import { Checksums } from '../../engine/checksums.js';
import type { Connection } from '../../engine/connection.js';
import { STAYS_PRIVATE } from '../../engine/gate/verdict.js';
import { readFresh } from '../../engine/items.js';
import type { KeepOptions } from '../../engine/keep.js';
import { attachKept } from '../items/attach.js';
import { removeFile } from '../items/delete.js';
import { editFields, writeValues } from '../items/edit.js';
import { isSameFile, rearrange } from '../items/files.js';
import { findSameFile } from './bag-format.js';
import { isReplaceable } from './create-plan.js';
import { type BagPlace, filesToSend, readBack, type SendableFile } from './restore-files.js';
import type { VersionFile } from './versions.js';

export interface PutBack {
  /** As the mucua had it when the differences were shown. */
  item: Saber;
  /** As it will be. */
  target: Saber;
  changes: FieldChange[];
  toSend: SendableFile[];
  toRemove: ContentItem[];
  /** The names of the version's files that the bag never had. */
  missingFiles: string[];
  /** The version is newer than the mucua's record: whoever made it had already removed what it lacks. */
  isNewer: boolean;
}

export interface Wanted {
  /** With the visibility that the item may have. */
  record: Saber;
  files: VersionFile[];
  isNewer: boolean;
}

/** `undefined` when the item is as wanted. */
export async function planPutBack(
  connection: Connection,
  place: BagPlace,
  item: Saber,
  { record, files, isNewer }: Wanted,
): Promise<PutBack | undefined> {
  const unmatched = new Set(item.content);
  const content: ContentItem[] = [];
  const absent: VersionFile[] = [];
  const missingFiles: string[] = [];
  for (const wanted of record.content) {
    const inBag = findSameFile(files, wanted);
    const present = await findPresent(connection, item, unmatched, { record, wanted, inBag });
    if (present) unmatched.delete(present);
    else if (inBag) absent.push(inBag);
    else missingFiles.push(fileLabel(wanted));
    if (present ?? inBag) content.push({ ...(present ?? wanted), caption: wanted.caption });
  }
  // While a wanted file cannot be had, the one that replaced it may be the best there is.
  const [staying, toRemove] = missingFiles.length > 0 ? [[...unmatched], []] : [[], [...unmatched]];
  const target = { ...record, status: record.status ?? item.status, content: [...content, ...staying] };
  const changes = compareVersions(item, target);
  if (absent.length > 0 && !changes.some(({ name }) => name === 'files'))
    changes.push({ name: 'files', before: null, after: absent.map(fileLabel) });
  if (changes.length === 0) return undefined;
  return {
    item,
    target,
    changes,
    toSend: await filesToSend(connection, place, absent),
    toRemove,
    missingFiles,
    isNewer,
  };
}

/** Where checksums are not made from the bytes, a file that was put back has another one, and only its bytes can tell. */
async function findPresent(
  connection: Connection,
  item: Saber,
  candidates: Set<ContentItem>,
  { record, wanted, inBag }: { record: Saber; wanted: ContentItem; inBag?: VersionFile },
): Promise<ContentItem | undefined> {
  for (const file of candidates) {
    if (wanted.name !== null && file.name?.normalize() !== wanted.name.normalize()) continue;
    const hasSameSum = file.hash_sum === wanted.hash_sum;
    const isSumEnough = inBag?.verified
      ? file.hash_sum.length === wanted.hash_sum.length
      : hasSameSum && (!isReplaceable(item, file) || item.last_update === record.last_update);
    const hasSameBytes =
      inBag && !isSumEnough
        ? await new Checksums(connection).hasSameBytes(item, file, {
            size: inBag.size,
            digests: { sha256: inBag.sha256 },
          })
        : undefined;
    if (hasSameBytes ?? hasSameSum) return file;
  }
  return undefined;
}

/** The first step, before any text or file goes back to the item. */
export async function hideIfWanted(connection: Connection, { item, target }: PutBack): Promise<void> {
  if (target.is_public || !item.is_public) return;
  if ((await editFields(connection, item, { is_public: false })).item.is_public)
    throw new Failure('backup_was_private', { kind: item.kind, ref: item.ref });
}

/** Gives the item as it ends, and the parts that the mucua did not store. */
export async function putBack(
  connection: Connection,
  plan: PutBack,
): Promise<{ item: Saber; notStored: string[] }> {
  const { target, changes, toSend } = plan;
  const names = changes.flatMap(({ name }) =>
    name === 'files' || name === 'captions' || name === 'is_public' ? [] : name,
  );
  const unstored: string[] = await putFields(
    connection,
    plan,
    names.filter((name) => name !== 'status'),
  );
  if (changes.some(({ name }) => name === 'files' || name === 'captions')) {
    await putFiles(connection, plan);
    unstored.push(...(await putOrder(connection, plan)));
  }
  // A published midia may take no files.
  unstored.push(
    ...(await putFields(
      connection,
      plan,
      names.filter((name) => name === 'status'),
    )),
  );
  let item = await readFresh(connection, plan.item);
  await readBack(connection, item, toSend);
  if (target.is_public && !plan.item.is_public) {
    try {
      ({ item } = await editFields(connection, item, { is_public: true }));
    } catch (error) {
      if (!isFailure(error, 'stays_private', 'stays_private_unread')) throw error;
      unstored.push('is_public');
    }
  }
  return { item, notStored: unstored };
}

/** It never overwrites a value that was not among the differences shown. */
async function putFields(
  connection: Connection,
  { item, target }: PutBack,
  names: FieldName[],
): Promise<FieldName[]> {
  if (names.length === 0) return [];
  const values = valuesOf(target, names);
  const { unstored } = await writeValues(connection, item, STAYS_PRIVATE, (now) => {
    const differing = namesIn(changedFields(now, fieldsFromValues(values)));
    const edited = differing.filter((name) => fieldText(now, name) !== fieldText(item, name));
    if (edited.length > 0)
      throw new Failure('changed_meanwhile', { title: item.title, fields: edited.join(', ') });
    return valuesOf(target, differing);
  });
  return unstored;
}

async function putFiles(connection: Connection, { item, toSend, toRemove, isNewer }: PutBack): Promise<void> {
  const keep: KeepOptions = {
    ifNotKept(_, why) {
      if (why.kind === 'too_big_to_keep') return Promise.resolve('keep');
      return isNewer && why.kind === 'nothing_to_keep' ? Promise.resolve('delete') : Promise.reject(why);
    },
  };
  const leaving = new Set(toRemove);
  async function remove(file: ContentItem): Promise<void> {
    leaving.delete(file);
    const { content } = await readFresh(connection, item);
    // The mucua removes by checksum, which would take a file that must stay.
    const sharing = content.filter(({ hash_sum }) => hash_sum === file.hash_sum);
    if (sharing.every((each) => findSameFile(toRemove, each))) await removeFile(connection, item, file, keep);
  }
  async function send(file: SendableFile, replaces?: ContentItem): Promise<void> {
    const { result, name } = await attachKept(connection, await readFresh(connection, item), file, replaces);
    if (result === 'taken') throw new Failure('file_name_taken', { name });
  }

  // An item is left without a file only when the new one needs the old one's name, or has its checksum.
  for (const file of toSend) {
    for (const renamed of toRemove)
      if (file.hash_sum && renamed.hash_sum === file.hash_sum && renamed.name !== file.name)
        await remove(renamed);
    const old = [...leaving].find(({ name }) => name?.normalize() === file.name.normalize());
    if (old && item.kind === 'artigo') {
      leaving.delete(old);
      await send(file, old).catch(async (error: unknown) => {
        if (!isFailure(error, 'replaced_not_kept')) throw error;
        await remove(old);
        await send(file);
      });
      continue;
    }
    if (old) await remove(old);
    await send(file);
  }
  for (const file of leaving) await remove(file);
}

/** Gives what the mucua did not store: how it keeps captions and order is a guess. */
async function putOrder(connection: Connection, { item, target, changes }: PutBack): Promise<string[]> {
  try {
    await rearrange(connection, item, 'caption', (content) => {
      const others = new Set(content);
      const arranged = target.content.flatMap((wanted) => {
        const file =
          [...others].find((each) => isSameFile(each, wanted)) ??
          [...others].find(({ name }) => name === wanted.name);
        return file && others.delete(file) ? [{ ...file, caption: wanted.caption }] : [];
      });
      return [...arranged, ...others];
    });
    return [];
  } catch (error) {
    if (!isFailure(error, 'change_not_stored')) throw error;
    return [changes.some(({ name }) => name === 'captions') ? 'caption' : 'order'];
  }
}
