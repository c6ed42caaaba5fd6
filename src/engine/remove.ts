/** The only calls that delete an item or detach a file. Each takes the keeper's receipt. */
import { Failure, isFailure, onFailure } from '../domain/failure.js';
import type { Saber, SaberId } from '../domain/saber.js';
import { thumbnailsOf } from '../sdk/decode.js';
import { Doubts } from '../store/doubts.js';
import type { Connection } from './connection.js';
import { overtakeDoubts, writeInDoubt } from './doubts.js';
import { asMember, readFresh, readIfExists } from './items.js';
import type { Receipt } from './keep.js';

/** Removes the item on every mucua. Ask first. */
export async function deleteItem(connection: Connection, { item: id }: Receipt<'item'>): Promise<void> {
  const look = async (looking: Connection): Promise<boolean> => !(await readIfExists(asMember(looking), id));
  await writeInDoubt<unknown>(connection, {
    send(announce) {
      announce(id, 'delete');
      return connection.client.saberes.delete(id).catch(async (error: unknown) => {
        if (!isFailure(error, 'not_found') || !(await look(connection))) throw error;
      });
    },
    look,
    mayResend: true,
  });
  const doubts = new Doubts(connection.folders);
  for (const doubt of doubts.about(id)) doubts.close(doubt);
}

/** Removes files by their checksums, so a duplicate in the item may go with them. Gives the item as it is now. */
export async function detachFiles(connection: Connection, { item, files }: Receipt): Promise<Saber> {
  let now = item;
  for (const hash_sum of new Set(files.map((file) => file.hash_sum)))
    now = await detachWithThumbnail(connection, item, hash_sum);
  overtakeDoubts(connection, now);
  return now;
}

async function detachWithThumbnail(connection: Connection, id: SaberId, hash_sum: string): Promise<Saber> {
  const before = await readFresh(connection, id);
  if (countFilesWith(before, hash_sum) === 0) return before;
  // The mucua's thumbnail shows the first file, and would look like an ordinary file if it came first.
  const thumbnailChecksums = (before.content[0]?.hash_sum === hash_sum ? thumbnailsOf(before) : [])
    .map((file) => file.hash_sum)
    .filter((checksum) => checksum && !before.content.some((file) => file.hash_sum === checksum));
  let item = before;
  for (const checksum of [...thumbnailChecksums, hash_sum])
    item = await removeByChecksum(connection, item, checksum);
  return item;
}

function removeByChecksum(connection: Connection, before: Saber, hash_sum: string): Promise<Saber> {
  const ifNotShown = (): Failure => new Failure('change_not_stored', { ref: before.ref });
  if (!hash_sum) throw ifNotShown();
  return writeInDoubt(connection, {
    // "Not found" may mean that an earlier try worked. `look` decides.
    send(announce) {
      announce(before, 'detach', { files: true });
      return connection.client.saberes
        .detach(before, hash_sum)
        .then(() => before, onFailure(['not_found'], before));
    },
    look: (looking) =>
      readFresh(looking, before).then(
        (now) => countFilesWith(now, hash_sum) < countFilesWith(before, hash_sum) && now,
      ),
    mayResend: true,
    ifNotShown,
  });
}

function countFilesWith(item: Saber, hash_sum: string): number {
  return [...item.content, ...thumbnailsOf(item)].filter((file) => file.hash_sum === hash_sum).length;
}
