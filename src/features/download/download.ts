import { access, constants, mkdir, realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { codeOf, Failure, onFailure } from '../../domain/failure.js';
import { DEFAULT_LOCALE, type Locale } from '../../domain/locale.js';
import type { Saber } from '../../domain/saber.js';
import { type Many, type OnBytes, readsAtOnce, runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, forTransfer, signalOf } from '../../engine/connection.js';
import { fetchVerified, type ItemFile, requireLocalCopy, verifyFile } from '../../engine/fetch.js';
import { knownDirectory } from '../../engine/places.js';
import { withoutThumbnails } from '../../engine/thumbnails.js';
import { webPageOf } from '../../engine/web-page.js';
import { digestFile } from '../../files/digest.js';
import { type IndexRow, IndexSheet, printOf, type RowChange } from '../../files/index-sheet.js';
import { saberRow } from '../../files/sheet/write.js';
import { withFolderLock } from '../../store/lock.js';
import { downloadRecord, indexRecord } from '../../store/small-files.js';
import { type DownloadFile, downloadFilesOf, DownloadFolder, nameFor } from './folder.js';
import type { SiteGate } from './site-files.js';

/** How one file ended. An item with no files is `ignored`; one with no local copy has `failed`. */
export type DownloadResult = { item: Pick<Saber, 'ref' | 'smid' | 'title' | 'is_public'> } & (
  Saved | Planned | { result: 'failed'; name: string | null; failure: Failure } | { result: 'ignored' }
);

export interface DownloadOptions {
  folder: string;
  /** Chooses the index's separator and the language of its links. */
  locale?: Locale;
  /** The folder is to be handed on, so a file that holds a secret is saved as a cleaned copy, or not at all. */
  forSite?: { keepsLocation?: boolean };
  /** Only says what would be done. */
  isDryRun?: boolean;
  /** Files at once. Unless given, half of the connections stay free for other work. */
  parallel?: number;
  onResult?(result: DownloadResult): unknown;
}

export interface DownloadOutcome {
  /** An absolute path. */
  folder: string;
  /** The sheet's name in the folder. Absent when there is nothing to list. */
  index?: string;
  results: DownloadResult[];
  /** The files of private items that are now in the folder, or would be. */
  privateCount: number;
  /** Every file that is now in the folder, with its whole record. */
  saved: Iterable<SavedItemFile>;
}

/** By each file's key. */
type Results = Map<string, DownloadResult>;

/**
 * Saves every file of `items` and lists them in the folder's index. A file may fail alone. What would fail
 * them all is thrown, once the index is written, and the same call later goes on from there.
 */
export async function downloadItems(
  given: Connection,
  listed: Many<Saber>,
  options: DownloadOptions,
): Promise<DownloadOutcome> {
  const { locale = DEFAULT_LOCALE, isDryRun = false, onResult } = options;
  const connection = forTransfer(given);
  const named = resolve(connection.host.cwd, options.folder);
  if (listed.length === 0) return { folder: named, results: [], privateCount: 0, saved: [] };
  const path = await usableFolder(named, isDryRun);
  const items = await withoutThumbnails(connection, listed);

  async function fill(gate?: SiteGate): Promise<DownloadOutcome> {
    const folder = await DownloadFolder.open(path, downloadRecord(connection.folders, path));
    const results: Results = new Map();
    const empty: DownloadResult[] = [];
    let length = 0;
    for (const item of items) {
      length += downloadFilesOf(item).length;
      if (item.content.length === 0) empty.push({ item: resultItemOf(item), result: 'ignored' });
    }
    const files = { length, [Symbol.iterator]: () => filesOf(items) };
    const saved = { [Symbol.iterator]: () => savedAmong(files, results) };
    for (const result of empty) await onResult?.(result);
    let index: string | undefined;
    try {
      await saveAll(connection, folder, files, results, { ...options, gate });
    } finally {
      folder.writeRecord();
      for (const result of results.values()) {
        // Another of the item's files may have turned out to be that one.
        if ('replaces' in result && folder.isClaimed(result.replaces ?? '')) delete result.replaces;
      }
      if (!isDryRun) index = await listInIndex(connection, folder, saved, locale);
    }
    const all = [...results.values()];
    const privateCount = all.filter(({ item, result }) => !item.is_public && result !== 'failed').length;
    if (index && privateCount > 0) folder.restrict(index);
    return { folder: path, index, results: [...all, ...empty], privateCount, saved };
  }
  if (isDryRun) return fill();
  const { forSite } = options;
  if (!forSite) return withFolderLock(path, () => fill());
  const [{ withCopies }, { SiteGate }] = await Promise.all([
    import('../../engine/gate/single.js'),
    import('./site-files.js'),
  ]);
  return withFolderLock(path, () =>
    withCopies(connection, (copies) => fill(new SiteGate(copies, forSite.keepsLocation)), 'site'),
  );
}

async function usableFolder(path: string, isDryRun: boolean): Promise<string> {
  try {
    if (!isDryRun) await mkdir(path, { recursive: true });
    await access(`${path}/`, constants.W_OK);
    return await realpath(path);
  } catch (error) {
    if (isDryRun && codeOf(error) === 'ENOENT') return path;
    throw new Failure('bad_download_folder', { path, code: codeOf(error) ?? 'EIO' });
  }
}

async function saveAll(
  connection: Connection,
  folder: DownloadFolder,
  files: Many<DownloadFile>,
  results: Results,
  {
    isDryRun,
    parallel = Math.ceil(readsAtOnce(connection) / 2),
    onResult,
    gate,
  }: DownloadOptions & { gate?: SiteGate },
): Promise<void> {
  const checksums = new Checksums(connection);
  const handle = (wanted: DownloadFile, onBytes: OnBytes): Promise<Saved | Planned> =>
    isDryRun ? planFile(checksums, folder, wanted) : saveFile(checksums, folder, wanted, onBytes, gate);
  const save = (chosen: Many<DownloadFile>): Promise<unknown> =>
    runBatch<DownloadFile, [string, DownloadResult]>(connection, chosen, {
      step: isDryRun ? 'comparing' : 'saving',
      parallel: isDryRun ? 1 : parallel,
      nameOf: ({ item, file }) => file.name ?? item.title,
      sizeOf: isDryRun ? undefined : ({ file }) => file.size ?? undefined,
      work: async (wanted, onBytes) => [
        wanted.key,
        { item: resultItemOf(wanted.item), ...(await handle(wanted, onBytes)) },
      ],
      failed: ({ key, item, file }, failure) => [
        key,
        { item: resultItemOf(item), result: 'failed', name: file.name, failure },
      ],
      onResult([key, result]) {
        results.set(key, result);
        return onResult?.(result);
      },
    });

  await save(files);
  // A later file may have shown that this mucua's checksums do match, which makes an earlier mismatch damage.
  const toFetchAgain: DownloadFile[] = [];
  const isUnverified = (each?: DownloadResult): each is DownloadResult & Saved =>
    each?.result === 'downloaded' && !each.verified;
  for (const wanted of [...results.values()].some(isUnverified) ? files : []) {
    const result = results.get(wanted.key);
    if (!isUnverified(result) || !checksums.isReliable(wanted.file)) continue;
    await folder.removePlaced(result.name);
    results.delete(wanted.key);
    toFetchAgain.push(wanted);
  }
  await save(toFetchAgain);
}

function* filesOf(items: Iterable<Saber>): Generator<DownloadFile> {
  for (const item of items) yield* downloadFilesOf(item);
}

function* savedAmong(files: Iterable<DownloadFile>, results: Results): Generator<SavedItemFile> {
  for (const { key, item, file } of files) {
    const result = results.get(key);
    if (result && 'verified' in result) yield { item, file, name: result.name, replaces: result.replaces };
  }
}

/** Only these fields stay in memory: the whole record is far larger. */
function resultItemOf({ ref, smid, title, is_public }: Saber): DownloadResult['item'] {
  return { ref, smid, title, is_public };
}

export interface SavedItemFile extends ItemFile {
  /** Inside the folder. */
  name: string;
  replaces?: string;
}

/** Lists saved files in the folder's index, and gives its name. It asks the mucua nothing, which may be gone. */
async function listInIndex(
  connection: Connection,
  folder: DownloadFolder,
  saved: Iterable<SavedItemFile>,
  locale: Locale,
): Promise<string | undefined> {
  const listed = knownDirectory(connection);
  const record = indexRecord(connection.folders, folder.folder);
  const prints = new Map(record.read()?.prints?.map((row) => [row[0], row]));

  function* changes(): Generator<RowChange> {
    for (const { item, file, name, replaces } of saved) {
      const row: IndexRow = Object.assign(saberRow(item, webPageOf(item, listed, connection.site, locale)), {
        file: name,
        file_caption: file.caption ?? '',
        // An artigo's text refers to its attachments by their names on the mucua.
        stored_name: file.name === name ? '' : (file.name ?? ''),
      });
      const [before, print] = [prints.get(replaces ?? name)?.[1], printOf(row)];
      if (before === print && folder.isListed(name)) continue;
      yield { row, before, replaces };
      prints.delete(replaces ?? name);
      prints.set(name, [name, print, item.is_public]);
    }
  }
  if (saved[Symbol.iterator]().next().done) return undefined;
  if (changes().next().done) return folder.indexName;
  // Read again: someone may have typed in it during a long download.
  const index = await IndexSheet.open(folder.folder);
  await index.list(changes(), locale);
  record.write({ prints: [...prints.values()] });
  return index.name;
}

export interface Saved {
  result: 'downloaded' | 'skipped';
  /** Inside the folder. */
  name: string;
  /** Its bytes match the mucua's checksum. False only says that the checksum proves nothing. */
  verified: boolean;
  isCleaned?: boolean;
  /** The older version of it in the folder. It has other bytes, and was left alone. */
  replaces?: string;
}

/** In a dry run: it would be fetched, and saved under this name. */
export interface Planned {
  result: 'planned';
  name: string;
}

/** Leaves one file whole in the folder, fetching only what is not there yet. */
function saveFile(
  checksums: Checksums,
  folder: DownloadFolder,
  wanted: DownloadFile,
  onBytes: OnBytes,
  gate: SiteGate | undefined,
): Promise<Saved> {
  return folder.inOrder(wanted, async (ahead) => {
    const known = await findSavedEarlier(checksums, folder, wanted, gate !== undefined);
    const there = known ?? (await findByChecksum(checksums, folder, wanted));
    if (there && !there.isCleaned)
      await gate?.requireClean(wanted, join(folder.folder, there.name), there.name);
    if (known && !wanted.item.is_public) await folder.keepPrivate(wanted);
    if (known) return known;
    const saved = there ?? (await fetchIntoFolder(checksums, folder, wanted, { onBytes, ahead, gate }));
    const replaces = folder.isListed(saved.name)
      ? undefined
      : folder.formerName(wanted, await nameFor(wanted));
    const isForSite = (gate && wanted.item.is_public && saved.result === 'downloaded') || undefined;
    await folder.remember(wanted, { ...saved, isForSite });
    return replaces ? { ...saved, replaces } : saved;
  });
}

/** What `saveFile` would do, with no request and no change. */
async function planFile(
  checksums: Checksums,
  folder: DownloadFolder,
  wanted: DownloadFile,
): Promise<Saved | Planned> {
  const there =
    (await findSavedEarlier(checksums, folder, wanted, true)) ??
    (await findByChecksum(checksums, folder, wanted));
  if (there) return there;
  requireLocalCopy(wanted.item);
  return { result: 'planned', name: await folder.place(wanted, await nameFor(wanted), { isPlan: true }) };
}

async function findSavedEarlier(
  checksums: Checksums,
  folder: DownloadFolder,
  wanted: DownloadFile,
  acceptsCopy: boolean,
): Promise<Saved | undefined> {
  const known = await folder.savedEarlier(wanted);
  if (known?.isCleaned && !acceptsCopy) return undefined;
  if (!known || (!known.verified && checksums.isReliable(wanted.file))) return undefined;
  folder.claim(known.name);
  return { result: 'skipped', name: known.name, verified: known.verified, isCleaned: known.isCleaned };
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
  { onBytes, ahead, gate }: { onBytes: OnBytes; ahead: Promise<unknown>; gate?: SiteGate },
): Promise<Saved> {
  const partial = folder.partialOf(wanted);
  const { mimeType, verified } = await fetchVerified(checksums, wanted, {
    path: partial.path,
    damagedPath: folder.partialOf(wanted, 'damaged').path,
    onBytes,
  });
  const name = await nameFor(wanted, mimeType);
  const isCleaned = await gate?.clean(wanted, partial, name);
  await ahead;
  const duplicate = await folder.find(wanted, name, (path) =>
    haveSameBytes(checksums, path, partial.path).catch(falseIfUnreadable),
  );
  if (duplicate === undefined)
    return { result: 'downloaded', name: await folder.place(wanted, name), verified, isCleaned };
  await partial.remove();
  return { result: 'skipped', name: duplicate, verified, isCleaned };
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
