/** Deleting items and files, after keeping them for `undo`. */
import { Failure, toFailure } from '../../domain/failure.js';
import { isRefusal } from '../../domain/history.js';
import { labelOf } from '../../domain/import.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import { type OnBytes, runBatch } from '../../engine/batch.js';
import { type Connection, forTransfer } from '../../engine/connection.js';
import { comparableValues } from '../../engine/fingerprint.js';
import { deleteItem, detachFile, readFresh } from '../../engine/items.js';
import { discardKept, keepFiles, type KeepOptions, keepRecord } from '../../engine/keep.js';
import { recordAction, recordWrite } from '../../engine/record.js';
import { removedWith, storedFileOf } from './files.js';

export interface Deletion {
  item: Saber;
  result: 'deleted' | 'skipped' | 'failed';
  /** `record`: without some or all of its files. */
  kept: 'all' | 'record' | 'nothing';
  failure?: Failure;
}

export interface DeleteOptions extends KeepOptions {
  onResult?(deletion: Deletion): unknown;
}

/** Deletes each item on every mucua, unless it is no longer as `items` has it. Ask first. */
export function deleteMany(
  given: Connection,
  items: Saber[],
  options: DeleteOptions = {},
): Promise<{ results: Deletion[]; actionId?: string }> {
  const command = `${items[0]?.kind ?? 'midia'} delete`;
  return recordAction(forTransfer(given), command, async (connection) => ({
    results: await runBatch<Saber, Deletion>(connection, items, {
      step: 'removing',
      nameOf: ({ title }) => title,
      work: (item, onBytes) => deleteKeeping(connection, item, options, onBytes),
      failed(item, failure) {
        connection.action?.note({ subject: item.title, failure });
        return { item, result: 'failed', kept: 'nothing', failure };
      },
      onResult: options.onResult,
    }),
    actionId: connection.action?.id,
  }));
}

/** The same for one item. It throws its failure. */
export function deleteKeeping(
  given: Connection,
  item: Saber,
  options: KeepOptions,
  onBytes?: OnBytes,
): Promise<Deletion> {
  return recordWrite(given, `${item.kind} delete`, async (connection, { announce, keptFolder }) => {
    const kept = await keepFiles(connection, keptFolder, item, item.content, options, onBytes);
    if (!kept) return { item, result: 'skipped', kept: 'nothing' };
    let record: string | undefined;
    let isSent = false;
    try {
      // Read last, since a question and a download may each take long.
      const now = await readFresh(connection, item);
      const fields = differingParts(item, now).join(', ');
      if (fields) throw new Failure('changed_meanwhile', { title: item.title, fields });
      if (keptFolder && options.keep !== 'nothing') {
        try {
          record = keepRecord(keptFolder, now);
        } catch (cause) {
          const why = new Failure('no_room_to_keep', { title: item.title, path: keptFolder }, { cause });
          if (options.keep === 'files') throw why;
          if (!kept.obstacle && (await options.ifNotKept?.(item, why)) !== 'delete') throw why;
        }
      }
      announce({
        is: 'deleted',
        item: labelOf(now),
        wasPublic: now.is_public,
        files: kept.files,
        kept: record,
      });
      isSent = true;
      await deleteItem(connection, now);
    } catch (error) {
      if (!isSent || isRefusal(toFailure(error))) discardKept(keptFolder, [...kept.files, { kept: record }]);
      throw error;
    }
    return { item, result: 'deleted', kept: !record ? 'nothing' : kept.obstacle ? 'record' : 'all' };
  });
}

/** Removes a file by its checksum, so any other with the same bytes goes with it. Gives the item as it now stands. */
export function removeFile(
  given: Connection,
  item: Saber,
  file: ContentItem,
  options: KeepOptions = {},
): Promise<Saber> {
  return recordWrite(given, `${item.kind} detach`, async (connection, { announce, keptFolder }) => {
    const now = await readFresh(connection, item);
    const files = removedWith(now, file);
    if (files.length === 0) return now;
    const kept = await keepFiles(connection, keptFolder, now, files, options);
    if (!kept) throw new Failure('declined', {});
    announce({
      is: 'detached',
      item: labelOf(now),
      wasPublic: now.is_public,
      files: kept.files,
      order: now.content.map(storedFileOf),
    });
    return detachFile(connection, now, file).catch((error: unknown) => {
      if (isRefusal(toFailure(error))) discardKept(keptFolder, kept.files);
      throw error;
    });
  });
}

function differingParts(before: Saber, after: Saber): string[] {
  const now = comparableValues(after);
  return Object.entries(comparableValues(before)).flatMap(([name, text]) => (now[name] === text ? [] : name));
}
