import { rename, stat } from 'node:fs/promises';
import { Failure, onFailure } from '../../domain/failure.js';
import { readSum, sumMatches } from '../../domain/sums.js';
import { digestFile } from '../../files/digest.js';
import type { OnBytes } from '../core/batch.js';
import { type Connection, signalOf } from '../core/connection.js';
import { isProvable, provesSum } from '../items/index.js';
import { type DownloadFolder, nameFor, type Wanted } from './folder.js';
import { receive } from './receive.js';

export interface Saved {
  result: 'downloaded' | 'skipped';
  /** Inside the folder. */
  name: string;
  /** Its bytes match the mucua's sum. False only says that the sum proves nothing. */
  verified: boolean;
}

/** Leaves one file whole in the folder, fetching only what is not there yet. */
export async function saveFile(
  connection: Connection,
  folder: DownloadFolder,
  wanted: Wanted,
  onBytes: OnBytes,
): Promise<Saved> {
  const saved =
    (await alreadyThere(connection, folder, wanted)) ?? (await fetched(connection, folder, wanted, onBytes));
  await folder.remember(wanted, saved.name, saved.verified);
  return saved;
}

async function alreadyThere(
  connection: Connection,
  folder: DownloadFolder,
  wanted: Wanted,
): Promise<Saved | undefined> {
  const known = await folder.recall(wanted);
  if (known && (known.verified || !isProvable(connection, wanted.file)))
    return { result: 'skipped', name: known.name, verified: known.verified };
  const isSame = (path: string): Promise<boolean> =>
    holdsSum(connection, wanted, path).catch(unlessUnreadable);
  const name = await folder.find(wanted, known?.name ?? (await nameFor(wanted)), isSame);
  return name === undefined ? undefined : { result: 'skipped', name, verified: true };
}

async function fetched(
  connection: Connection,
  folder: DownloadFolder,
  wanted: Wanted,
  onBytes: OnBytes,
): Promise<Saved> {
  const { item } = wanted;
  if (!item.is_local) throw new Failure('no_local_copy', { title: item.title, ref: item.ref });
  const { mimeType, verified } = await receiveChecked(connection, folder, wanted, onBytes);
  const partial = folder.partialOf(wanted);
  const name = await nameFor(wanted, mimeType);
  const twin = await folder.find(wanted, name, (path) =>
    areEqual(connection, path, partial.path).catch(unlessUnreadable),
  );
  if (twin === undefined) return { result: 'downloaded', name: await folder.place(wanted, name), verified };
  await partial.remove();
  return { result: 'skipped', name: twin, verified };
}

/** Damage may lie in an old part or on the way, so the file gets one more try from its start. */
async function receiveChecked(
  connection: Connection,
  folder: DownloadFolder,
  wanted: Wanted,
  onBytes: OnBytes,
): Promise<{ mimeType: string | undefined; verified: boolean }> {
  const partial = folder.partialOf(wanted);
  const damaged = folder.partialOf(wanted, 'damaged');
  for (let tries = 0; tries < 2; tries++) {
    const { mimeType } = await receive(connection, wanted, partial, onBytes);
    const verified = await holdsSum(connection, wanted, partial.path);
    if (verified || !isProvable(connection, wanted.file)) {
      if (tries > 0) await damaged.remove();
      return { mimeType, verified };
    }
    // It may be all that is left of the file, so it is set aside rather than dropped.
    await rename(partial.path, damaged.path);
  }
  throw new Failure('download_damaged', { path: damaged.path, ref: wanted.item.ref });
}

async function holdsSum(connection: Connection, { file }: Wanted, path: string): Promise<boolean> {
  const sum = readSum(file.hash_sum);
  if (!sum) return false;
  return provesSum(connection, file, await digestFile(path, [sum.algorithm], signalOf(connection)));
}

async function areEqual({ client }: Connection, first: string, second: string): Promise<boolean> {
  if ((await stat(first)).size !== (await stat(second)).size) return false;
  const { sha256 = '' } = await digestFile(first, ['sha256'], client.api.scope.signal);
  return sumMatches(sha256, await digestFile(second, ['sha256'], client.api.scope.signal));
}

/** A file of the user's that cannot be read is simply not ours. */
function unlessUnreadable(error: unknown): boolean {
  return onFailure(['file_unreadable', 'file_missing', 'file_changed'], false)(error);
}
