/** Deleting items and files, after keeping them for `undo`. */
import { Failure, toFailure } from '../../domain/failure.js';
import { isKept, isRefusal } from '../../domain/history.js';
import { labelOf } from '../../domain/import.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import { type OnBytes, runBatch } from '../../engine/batch.js';
import { type Connection, forTransfer } from '../../engine/connection.js';
import { settleDoubts } from '../../engine/doubts.js';
import { asMember, readFresh, readIfExists } from '../../engine/items.js';
import { keepFiles, keepItem, type KeepOptions, type Receipt } from '../../engine/keep.js';
import { recordAction, recordWrite } from '../../engine/record.js';
import { deleteItem, detachFiles } from '../../engine/remove.js';
import { Doubts } from '../../store/doubts.js';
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
function deleteKeeping(
  given: Connection,
  item: Saber,
  options: KeepOptions,
  onBytes?: OnBytes,
): Promise<Deletion> {
  return recordWrite(given, `${item.kind} delete`, async (connection, { announce, keptFolder }) => {
    const wasInDoubt = new Doubts(connection.folders).about(item).some(({ does }) => does === 'delete');
    await settleDoubts(connection, item);
    // The earlier deletion has landed, and its own entry keeps the files.
    if (wasInDoubt && !(await readIfExists(asMember(connection), item)))
      return { item, result: 'deleted', kept: 'nothing' };
    const receipt = await keepItem(connection, keptFolder, item, options, onBytes);
    if (!receipt) return { item, result: 'skipped', kept: 'nothing' };
    const { item: now, files, record } = receipt;
    await removing(
      receipt,
      keptFolder,
      () => announce({ is: 'deleted', item: labelOf(now), wasPublic: now.is_public, files, kept: record }),
      () => deleteItem(connection, receipt),
    );
    return { item, result: 'deleted', kept: !record ? 'nothing' : files.every(isKept) ? 'all' : 'record' };
  });
}

/** Fails as `declined` when the answer was to skip it. */
export async function deleteOrFail(connection: Connection, item: Saber, options: KeepOptions): Promise<void> {
  const { result } = await deleteKeeping(connection, item, options);
  if (result === 'skipped') throw new Failure('declined', {});
}

/** Removes a file by its checksum, so any other with the same bytes goes with it. Gives the item as it now stands. */
export function removeFile(
  given: Connection,
  item: Saber,
  file: ContentItem,
  options: KeepOptions = {},
): Promise<Saber> {
  return recordWrite(given, `${item.kind} detach`, async (connection, { announce, keptFolder }) => {
    await settleDoubts(connection, item);
    const now = await readFresh(connection, item);
    const files = removedWith(now, file);
    if (files.length === 0) return now;
    const receipt = await keepFiles(connection, keptFolder, now, files, options);
    if (!receipt) throw new Failure('declined', {});
    const facts = { item: labelOf(now), wasPublic: now.is_public, order: now.content.map(storedFileOf) };
    return removing(
      receipt,
      keptFolder,
      () => announce({ is: 'detached', ...facts, files: receipt.files }),
      () => detachFiles(connection, receipt),
    );
  });
}

/** Records a removal, then sends it. What was kept is dropped only if the removal surely did not happen. */
async function removing<T>(
  receipt: Receipt<'item' | 'files'>,
  keptFolder: string | undefined,
  announce: () => void,
  send: () => Promise<T>,
): Promise<T> {
  let isSent = false;
  try {
    announce();
    isSent = true;
    return await send();
  } catch (error) {
    if (!isSent || isRefusal(toFailure(error))) receipt.discard(keptFolder);
    throw error;
  }
}
