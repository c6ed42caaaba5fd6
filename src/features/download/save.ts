import { stat } from 'node:fs/promises';
import { onFailure } from '../../domain/failure.js';
import type { OnBytes } from '../../engine/batch.js';
import type { Checksums } from '../../engine/checksums.js';
import { signalOf } from '../../engine/connection.js';
import { fetchVerified, requireLocalCopy, verifyFile } from '../../engine/fetch.js';
import { digestFile } from '../../files/digest.js';
import { type DownloadFile, type DownloadFolder, nameFor } from './folder.js';

export interface Saved {
  result: 'downloaded' | 'skipped';
  /** Inside the folder. */
  name: string;
  /** Its bytes match the mucua's checksum. False only says that the checksum proves nothing. */
  verified: boolean;
  /** The older version of it in the folder. It has other bytes, and was left alone. */
  replaces?: string;
}

/** In a dry run: it would be fetched, and saved under this name. */
export interface Planned {
  result: 'planned';
  name: string;
}

/** Leaves one file whole in the folder, fetching only what is not there yet. */
export function saveFile(
  checksums: Checksums,
  folder: DownloadFolder,
  wanted: DownloadFile,
  onBytes: OnBytes,
): Promise<Saved> {
  return folder.inOrder(wanted, async (ahead) => {
    const known = await findSavedEarlier(checksums, folder, wanted);
    if (known) return known;
    const saved =
      (await findByChecksum(checksums, folder, wanted)) ??
      (await fetchIntoFolder(checksums, folder, wanted, onBytes, ahead));
    const replaces = folder.isListed(saved.name)
      ? undefined
      : folder.formerName(wanted, await nameFor(wanted));
    await folder.remember(wanted, saved.name, saved.verified);
    return replaces ? { ...saved, replaces } : saved;
  });
}

/** What `saveFile` would do, with no request and no change. */
export async function planFile(
  checksums: Checksums,
  folder: DownloadFolder,
  wanted: DownloadFile,
): Promise<Saved | Planned> {
  const there =
    (await findSavedEarlier(checksums, folder, wanted)) ?? (await findByChecksum(checksums, folder, wanted));
  if (there) return there;
  requireLocalCopy(wanted.item);
  return { result: 'planned', name: await folder.place(wanted, await nameFor(wanted), { isPlan: true }) };
}

async function findSavedEarlier(
  checksums: Checksums,
  folder: DownloadFolder,
  wanted: DownloadFile,
): Promise<Saved | undefined> {
  const known = await folder.savedEarlier(wanted);
  if (!known || (!known.verified && checksums.isReliable(wanted.file))) return undefined;
  folder.claim(known.name);
  return { result: 'skipped', name: known.name, verified: known.verified };
}

async function findByChecksum(
  checksums: Checksums,
  folder: DownloadFolder,
  wanted: DownloadFile,
): Promise<Saved | undefined> {
  const isSame = (path: string): Promise<boolean> =>
    verifyFile(checksums, wanted.file, path).then(({ verified }) => verified, falseIfUnreadable);
  const name = await folder.find(
    wanted,
    (await folder.savedEarlier(wanted))?.name ?? (await nameFor(wanted)),
    isSame,
  );
  return name === undefined ? undefined : { result: 'skipped', name, verified: true };
}

async function fetchIntoFolder(
  checksums: Checksums,
  folder: DownloadFolder,
  wanted: DownloadFile,
  onBytes: OnBytes,
  ahead: Promise<unknown>,
): Promise<Saved> {
  const partial = folder.partialOf(wanted);
  const { mimeType, verified } = await fetchVerified(checksums, wanted, {
    path: partial.path,
    damagedPath: folder.partialOf(wanted, 'damaged').path,
    onBytes,
  });
  const name = await nameFor(wanted, mimeType);
  await ahead;
  const duplicate = await folder.find(wanted, name, (path) =>
    haveSameBytes(checksums, path, partial.path).catch(falseIfUnreadable),
  );
  if (duplicate === undefined)
    return { result: 'downloaded', name: await folder.place(wanted, name), verified };
  await partial.remove();
  return { result: 'skipped', name: duplicate, verified };
}

async function haveSameBytes({ connection }: Checksums, first: string, second: string): Promise<boolean> {
  if ((await stat(first)).size !== (await stat(second)).size) return false;
  const [one, other] = await Promise.all(
    [first, second].map((path) => digestFile(path, ['sha256'], signalOf(connection))),
  );
  return one?.sha256 === other?.sha256;
}

/** A file of the user's that cannot be read is simply not ours. */
function falseIfUnreadable(error: unknown): boolean {
  return onFailure(['file_unreadable', 'file_missing', 'file_changed'], false)(error);
}
