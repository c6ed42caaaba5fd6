import { stat } from 'node:fs/promises';
import { onFailure } from '../../domain/failure.js';
import type { OnBytes } from '../../engine/batch.js';
import type { Checksums } from '../../engine/checksums.js';
import { signalOf } from '../../engine/connection.js';
import { checkLocal, digestsFor, fetchFile } from '../../engine/fetch.js';
import { digestFile } from '../../files/digest.js';
import { type DownloadFolder, nameFor, type Wanted } from './folder.js';

export interface Saved {
  result: 'downloaded' | 'skipped';
  /** Inside the folder. */
  name: string;
  /** Its bytes match the mucua's sum. False only says that the sum proves nothing. */
  verified: boolean;
  /** The file that stood for it before. It has other bytes, and was left alone. */
  replaces?: string;
}

/** In a dry run: it would be fetched, and saved under this name. */
export interface Planned {
  result: 'planned';
  name: string;
}

/** Leaves one file whole in the folder, fetching only what is not there yet. */
export function saveFile(
  sums: Checksums,
  folder: DownloadFolder,
  wanted: Wanted,
  onBytes: OnBytes,
): Promise<Saved> {
  return folder.inLine(wanted, async (ahead) => {
    const known = await recalled(sums, folder, wanted);
    if (known) return known;
    const saved =
      (await provenThere(sums, folder, wanted)) ?? (await fetched(sums, folder, wanted, onBytes, ahead));
    const replaces = folder.isListed(saved.name)
      ? undefined
      : folder.formerName(wanted, await nameFor(wanted));
    await folder.remember(wanted, saved.name, saved.verified);
    return replaces ? { ...saved, replaces } : saved;
  });
}

/** What `saveFile` would do, with no request and no change. */
export async function planFile(
  sums: Checksums,
  folder: DownloadFolder,
  wanted: Wanted,
): Promise<Saved | Planned> {
  const there = (await recalled(sums, folder, wanted)) ?? (await provenThere(sums, folder, wanted));
  if (there) return there;
  checkLocal(wanted.item);
  return { result: 'planned', name: await folder.place(wanted, await nameFor(wanted), { isPlan: true }) };
}

async function recalled(sums: Checksums, folder: DownloadFolder, wanted: Wanted): Promise<Saved | undefined> {
  const known = await folder.recall(wanted);
  if (!known || (!known.verified && sums.isReliable(wanted.file))) return undefined;
  folder.claim(known.name);
  return { result: 'skipped', name: known.name, verified: known.verified };
}

async function provenThere(
  sums: Checksums,
  folder: DownloadFolder,
  wanted: Wanted,
): Promise<Saved | undefined> {
  const isSame = (path: string): Promise<boolean> =>
    digestsFor(sums, wanted, path).then((digests) => sums.proves(wanted.file, digests), unlessUnreadable);
  const name = await folder.find(
    wanted,
    (await folder.recall(wanted))?.name ?? (await nameFor(wanted)),
    isSame,
  );
  return name === undefined ? undefined : { result: 'skipped', name, verified: true };
}

async function fetched(
  sums: Checksums,
  folder: DownloadFolder,
  wanted: Wanted,
  onBytes: OnBytes,
  ahead: Promise<unknown>,
): Promise<Saved> {
  const partial = folder.partialOf(wanted);
  const { mimeType, verified } = await fetchFile(
    sums,
    wanted,
    partial,
    folder.partialOf(wanted, 'damaged'),
    onBytes,
  );
  const name = await nameFor(wanted, mimeType);
  await ahead;
  const twin = await folder.find(wanted, name, (path) =>
    areEqual(sums, path, partial.path).catch(unlessUnreadable),
  );
  if (twin === undefined) return { result: 'downloaded', name: await folder.place(wanted, name), verified };
  await partial.remove();
  return { result: 'skipped', name: twin, verified };
}

async function areEqual({ connection }: Checksums, first: string, second: string): Promise<boolean> {
  if ((await stat(first)).size !== (await stat(second)).size) return false;
  const [one, other] = await Promise.all(
    [first, second].map((path) => digestFile(path, ['sha256'], signalOf(connection))),
  );
  return one?.sha256 === other?.sha256;
}

/** A file of the user's that cannot be read is simply not ours. */
function unlessUnreadable(error: unknown): boolean {
  return onFailure(['file_unreadable', 'file_missing', 'file_changed'], false)(error);
}
