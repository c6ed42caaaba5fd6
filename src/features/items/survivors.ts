/**
 * Some mucuas drop an item's bytes when it is deleted, even those that another item has too. So each such item is read
 * after the deletion, and gets its file back. The duty is on disk first: if bbx is stopped, the next run does it.
 */
import { randomBytes } from 'node:crypto';
import { basename } from 'node:path';
import { failsAlone, Failure, isFailure, onFailure } from '../../domain/failure.js';
import { type FormerFile, isKept } from '../../domain/history.js';
import { type ItemLabel, labelOf } from '../../domain/import.js';
import { fileLabel, type Saber } from '../../domain/saber.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, forTransfer } from '../../engine/connection.js';
import { judgeReturn } from '../../engine/gate/stored.js';
import { asMember, readFresh, readIfExists } from '../../engine/items.js';
import { keepFiles, locateKept, type Receipt } from '../../engine/keep.js';
import { withoutHistory } from '../../engine/record.js';
import { giveBack, type LostPlace } from '../../engine/send/give-back.js';
import { isPastWatching } from '../../engine/write.js';
import { fileSource } from '../../files/source.js';
import { Doubts } from '../../store/doubts.js';
import { folderOf, FORMATS, pathOf } from '../../store/formats.js';
import { CacheFile, ignoreDiskErrors, namesIn, removeTree } from '../../store/json-file.js';
import type { Holder, Holders } from './delete-holders.js';
import { isSameFile } from './files.js';

/** A file of another item, with the same bytes as one that is about to be deleted. */
interface Shared {
  item: ItemLabel;
  file: LostPlace;
  /** Where its bytes are on this computer. */
  path: string;
  /** It may be out of its item, on the way to being sent again. */
  isBegun?: true;
}

interface Duty {
  deleted: ItemLabel;
  shared: Shared[];
  /** Copies made only for this, since the deletion keeps none. */
  spareCopies: string[];
  /** When a file was last sent again. A try of that may still land, and list the file twice. */
  sentAt?: number;
}

/** Call it before deleting, and `checkSurvivors` afterwards. */
export async function noteSurvivors(
  connection: Connection,
  keptFolder: string,
  { item, files }: Receipt<'item'>,
  holders: Holders,
  alsoDeleted?: Set<string>,
): Promise<void> {
  const duty: Duty = { deleted: labelOf(item), shared: [], spareCopies: [] };
  for (const former of files) {
    const others = (await holders.of(connection, former, keptFolder)).filter(
      ({ item: { smid } }) => smid !== item.smid && !alsoDeleted?.has(smid),
    );
    const survivor = await firstThatServes(connection, others);
    if (!survivor) continue;
    const copy = isKept(former) ? former : await spareCopyOf(connection, keptFolder, item, former);
    const path = copy && (copy.original?.path ?? (await locateKept(connection, keptFolder, copy)));
    if (path) duty.shared.push({ ...survivor, path });
    if (path && copy !== former) duty.spareCopies.push(path);
  }
  if (duty.shared.length > 0) dutyFile(connection, randomBytes(4).toString('hex')).write(duty);
}

/** Reads the files that deleted items shared, and gives back those that the mucua dropped. Gives the items that needed it. */
export async function checkSurvivors(given: Connection): Promise<ItemLabel[]> {
  const connection = withoutHistory(forTransfer(given, { asMember: true }));
  const mended: ItemLabel[] = [];
  for (const name of namesIn(folderOf(FORMATS.survivors, connection.folders))) {
    const file = dutyFile(connection, basename(name, '.json'));
    const duty = file.read();
    if (!duty) continue;
    const isDeleted = !(await readIfExists(connection, duty.deleted));
    if (!isDeleted && new Doubts(connection.folders).about(duty.deleted).length > 0) continue;
    for (const shared of isDeleted ? duty.shared : []) {
      const state = shared.isBegun ? 'dropped' : await fateOf(connection, shared);
      if (state === 'fine') continue;
      shared.isBegun = true;
      file.write(duty);
      await giveBackShared(connection, shared).catch((cause: unknown) => {
        if (!failsAlone(cause)) throw cause;
        // Trying again would fail alike, and would stop every later deletion.
        file.remove();
        throw new Failure('shared_file_lost', { title: shared.item.title }, { cause });
      });
      shared.isBegun = undefined;
      duty.sentAt = Date.now();
      file.write(duty);
      if (state === 'twice') continue;
      connection.events.emit('aftermath', 'shared_file_dropped', shared.item);
      mended.push(shared.item);
    }
    if (duty.sentAt && !isPastWatching({ at: duty.sentAt })) continue;
    file.remove();
    for (const path of duty.spareCopies) ignoreDiskErrors(() => removeTree(path));
  }
  return mended;
}

function dutyFile({ folders }: Connection, name: string): CacheFile<Duty> {
  return new CacheFile(pathOf(FORMATS.survivors, folders, name), FORMATS.survivors);
}

/** The mucua stores equal bytes once, so what one of them gets back, all have. */
async function firstThatServes(
  connection: Connection,
  others: Holder[],
): Promise<Omit<Shared, 'path'> | undefined> {
  for (const { item: other, hash_sum } of others) {
    const item = await readIfExists(asMember(connection), other);
    const position = item?.content.findIndex((file) => file.hash_sum === hash_sum) ?? -1;
    const file = item?.content[position];
    if (!item || !file || !(await new Checksums(asMember(connection)).isServed(item, file))) continue;
    return { item: labelOf(item), file: { hash_sum, name: file.name, caption: file.caption, position } };
  }
  return undefined;
}

/** A file that the item no longer lists needs nothing. */
async function fateOf(
  connection: Connection,
  { item: id, file }: Shared,
): Promise<'fine' | 'dropped' | 'twice'> {
  const item = await readIfExists(connection, id);
  const [listed, second] = item?.content.filter((each) => isSameFile(each, file)) ?? [];
  if (listed && !(await new Checksums(connection).isServed(id, listed))) return 'dropped';
  return second ? 'twice' : 'fine';
}

async function spareCopyOf(
  connection: Connection,
  keptFolder: string,
  item: Saber,
  { hash_sum }: FormerFile,
): Promise<FormerFile | undefined> {
  const files = item.content.filter((file) => file.hash_sum === hash_sum).slice(0, 1);
  const receipt = await keepFiles(connection, keptFolder, item, files, { keep: 'files' }).catch(
    onFailure(['no_room_to_keep', 'nothing_to_keep'], undefined),
  );
  return receipt?.files[0];
}

async function giveBackShared(connection: Connection, { item: id, file, path }: Shared): Promise<void> {
  const item = await readFresh(connection, id);
  const name = fileLabel(file);
  const payload: Parameters<typeof giveBack>[3] = {
    path,
    name,
    source: { ...(await fileSource(path)), name },
    verdict: await judgeReturn(connection, item, [], { keepsVisibility: true }),
    algorithms: ['md5', 'sha256'],
    digestsFrom: (computed) => computed,
  };
  // After a lost reply, the entry that has no bytes looks like the file having arrived.
  await giveBack(connection, id, file, payload).catch((error: unknown) => {
    if (!isFailure(error, 'still_damaged')) throw error;
    return giveBack(connection, id, file, payload);
  });
}
