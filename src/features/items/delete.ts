/** Deleting items and files, after keeping them for `undo`. */
import { EXIT } from '../../domain/exit.js';
import { Failure, toFailure } from '../../domain/failure.js';
import { isKept, isRefusal } from '../../domain/history.js';
import { type ItemLabel, labelOf } from '../../domain/import.js';
import { parseReference } from '../../domain/reference.js';
import type { ContentItem, Saber, SaberKind } from '../../domain/saber.js';
import { type OnBytes, runBatch } from '../../engine/batch.js';
import { type Connection, forTransfer } from '../../engine/connection.js';
import { settleDoubts } from '../../engine/doubts.js';
import { asMember, readFresh, readIfExists } from '../../engine/items.js';
import { keepFiles, keepItem, type KeepOptions, type Receipt } from '../../engine/keep.js';
import { recordAction, recordWrite } from '../../engine/record.js';
import { deleteItem, detachFiles } from '../../engine/remove.js';
import { Doubts } from '../../store/doubts.js';
import { HistoryEntry } from '../../store/history.js';
import { detailsOf, mayHaveLanded } from '../history/list.js';
import { lookUpMany, type Missing } from '../search/look-up.js';
import { holdersOfFiles } from './delete-holders.js';
import { removedWith, storedFileOf } from './files.js';
import { checkSurvivors, noteSurvivors } from './survivors.js';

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

/**
 * Deletes each item on every mucua, unless it is no longer as `items` has it. Ask first. It stops where the mucua drops
 * a file that another item has too.
 */
export function deleteMany(
  given: Connection,
  items: Saber[],
  options: DeleteOptions = {},
): Promise<{ results: Deletion[]; actionId?: string }> {
  const command = `${items[0]?.kind ?? 'midia'} delete`;
  // An item that is still to be kept needs its bytes until then.
  const alsoDeleted = options.keep === 'nothing' ? new Set(items.map(({ smid }) => smid)) : undefined;
  return recordAction(forTransfer(given), command, async (connection) => ({
    results: await runBatch<Saber, Deletion>(connection, items, {
      step: 'removing',
      nameOf: ({ title }) => title,
      work: (item, onBytes) => deleteKeeping(connection, item, { ...options, alsoDeleted }, onBytes),
      failed(item, failure) {
        connection.action?.note({ subject: item.title, failure });
        return { item, result: 'failed', kept: 'nothing', failure };
      },
      async onResult(deletion) {
        await options.onResult?.(deletion);
        const wasDropped = (await checkSurvivors(connection)).length > 0;
        if (wasDropped && deletion.item !== items.at(-1)) throw new Failure('drops_shared_files', {});
      },
    }),
    actionId: connection.action?.id,
  }));
}

/** The same for one item. It throws its failure. */
function deleteKeeping(
  given: Connection,
  item: Saber,
  options: KeepOptions & { alsoDeleted?: Set<string> },
  onBytes?: OnBytes,
): Promise<Deletion> {
  return recordWrite(given, `${item.kind} delete`, async (connection, { announce, keptFolder }) => {
    const wasInDoubt = new Doubts(connection.folders).about(item).some(({ does }) => does === 'delete');
    await settleDoubts(connection, item);
    await checkSurvivors(connection);
    // The earlier deletion has landed, and its own entry keeps the files.
    if (wasInDoubt && !(await readIfExists(asMember(connection), item)))
      return { item, result: 'deleted', kept: 'all' };
    // Before the item's last reading, since a listing may take long.
    const holders = await holdersOfFiles(connection, item);
    const receipt = await keepItem(connection, keptFolder, item, options, onBytes);
    if (!receipt) return { item, result: 'skipped', kept: 'nothing' };
    const { item: now, files, record } = receipt;
    await removing(
      receipt,
      keptFolder,
      async () => {
        if (keptFolder) await noteSurvivors(connection, keptFolder, receipt, holders, options.alsoDeleted);
        announce({ is: 'deleted', item: labelOf(now), wasPublic: now.is_public, files, kept: record });
      },
      () => deleteItem(connection, receipt),
    );
    return { item, result: 'deleted', kept: !record ? 'nothing' : files.every(isKept) ? 'all' : 'record' };
  });
}

/** Repeating a `delete` that was stopped finishes it: what it has deleted `already` is not missing. */
export async function selectToDelete(
  connection: Connection,
  refs: string[],
  kind: SaberKind,
): Promise<{ items: Saber[]; missing: Missing[]; already: ItemLabel[] }> {
  const { items, missing } = await lookUpMany(connection, refs, { kind }).catch((error: unknown) => {
    const failure = toFailure(error);
    const [ref = ''] = refs;
    if (failure.exitCode !== EXIT.notFound || !stoppedDeletions(connection).has(parseReference(ref).id))
      throw failure;
    return { items: [], missing: [{ ref, failure }] };
  });
  const stopped = missing.length > 0 ? stoppedDeletions(connection) : undefined;
  const deletedAs = ({ ref, failure }: Missing): ItemLabel | undefined =>
    failure.exitCode === EXIT.notFound ? stopped?.get(parseReference(ref).id) : undefined;
  const already = missing.flatMap((each) => deletedAs(each) ?? []);
  return { items, missing: missing.filter((each) => !deletedAs(each)), already };
}

/** What the actions that did not end well may have deleted, by smid. */
function stoppedDeletions({ folders }: Connection): Map<string, ItemLabel> {
  const writes = HistoryEntry.all(folders)
    .flatMap((entry) => (entry.group === 'writes' && detailsOf(entry)) || [])
    .flatMap((action) => (action.result === 'done' ? [] : action.writes))
    .filter((write) => write.undo !== 'restored' && mayHaveLanded(write));
  return new Map(
    writes.flatMap(({ change }) =>
      change.is === 'deleted' ? [[change.item.smid, change.item] as const] : [],
    ),
  );
}

/** Fails as `declined` when the answer was to skip it. */
export async function deleteOrFail(connection: Connection, item: Saber, options: KeepOptions): Promise<void> {
  const { result } = await deleteKeeping(connection, item, options);
  if (result === 'skipped') throw new Failure('declined', {});
  await checkSurvivors(connection);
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
    await checkSurvivors(connection);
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
  announce: () => unknown,
  send: () => Promise<T>,
): Promise<T> {
  let isSent = false;
  try {
    await announce();
    isSent = true;
    return await send();
  } catch (error) {
    if (!isSent || isRefusal(toFailure(error))) receipt.discard(keptFolder);
    throw error;
  }
}
