import { access, constants, mkdir, realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { codeOf, Failure } from '../../domain/failure.js';
import { DEFAULT_LOCALE, type Locale } from '../../domain/locale.js';
import type { Saber } from '../../domain/saber.js';
import { type Many, type OnBytes, readsAtOnce, runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, forTransfer } from '../../engine/connection.js';
import type { ItemFile } from '../../engine/fetch.js';
import { knownDirectory } from '../../engine/places.js';
import { webPageOf } from '../../engine/web-page.js';
import { type IndexRow, IndexSheet, printOf, type RowChange } from '../../files/index-sheet.js';
import { saberRow } from '../../files/sheet/write.js';
import { withFolderLock } from '../../store/lock.js';
import { downloadRecord, indexRecord } from '../../store/small-files.js';
import { type DownloadFile, downloadFilesOf, DownloadFolder } from './folder.js';
import { planFile, type Planned, type Saved, saveFile } from './save.js';

/** How one file ended. An item with no files is `ignored`; one with no local copy has `failed`. */
export type DownloadResult = { item: Pick<Saber, 'ref' | 'smid' | 'title' | 'is_public'> } & (
  Saved | Planned | { result: 'failed'; name: string | null; failure: Failure } | { result: 'ignored' }
);

export interface DownloadOptions {
  folder: string;
  /** Chooses the index's separator and the language of its links. */
  locale?: Locale;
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
  items: Many<Saber>,
  options: DownloadOptions,
): Promise<DownloadOutcome> {
  const { locale = DEFAULT_LOCALE, isDryRun = false, onResult } = options;
  const connection = forTransfer(given);
  const named = resolve(connection.host.cwd, options.folder);
  if (items.length === 0) return { folder: named, results: [], privateCount: 0, saved: [] };
  const path = await usableFolder(named, isDryRun);

  async function fill(): Promise<DownloadOutcome> {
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
      await saveAll(connection, folder, files, results, options);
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
    return { folder: path, index, results: [...all, ...empty], privateCount, saved };
  }
  return isDryRun ? fill() : withFolderLock(path, fill);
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
  { isDryRun, parallel = Math.ceil(readsAtOnce(connection) / 2), onResult }: DownloadOptions,
): Promise<void> {
  const checksums = new Checksums(connection);
  const handle = (wanted: DownloadFile, onBytes: OnBytes): Promise<Saved | Planned> =>
    isDryRun ? planFile(checksums, folder, wanted) : saveFile(checksums, folder, wanted, onBytes);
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
export async function listInIndex(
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
