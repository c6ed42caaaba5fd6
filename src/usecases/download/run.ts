import { access, constants, mkdir, realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { codeOf, Failure } from '../../domain/failure.js';
import { DEFAULT_LOCALE, type Locale } from '../../domain/locale.js';
import { type Saber, textFileOf } from '../../domain/saber.js';
import { type IndexRow, IndexSheet } from '../../files/index-sheet.js';
import { saberRow } from '../../files/sheet/write.js';
import { downloadRecord, indexRecord, shortDigest } from '../../store/downloads.js';
import { withLock } from '../../store/lock.js';
import { runBatch } from '../core/batch.js';
import { type Connection, forTransfer } from '../core/connection.js';
import { knownDirectory } from '../core/places.js';
import { Sums } from '../core/sums.js';
import { webPageOf } from '../core/web-page.js';
import { DownloadFolder, type Wanted, wantedFiles } from './folder.js';
import { type Saved, saveFile } from './save.js';

/** How one file ended. An item with no files is `ignored`; one with no local copy has `failed`. */
export type DownloadResult = { item: Saber } & (
  Saved | { result: 'failed'; name: string | null; failure: Failure } | { result: 'ignored' }
);

export interface DownloadOptions {
  folder: string;
  /** Chooses the index's separator and the language of its links. */
  locale?: Locale;
  onResult?(result: DownloadResult): unknown;
}

export interface DownloadOutcome {
  /** An absolute path. */
  folder: string;
  /** The sheet's name in the folder. Absent when there is nothing to list. */
  index?: string;
  results: DownloadResult[];
}

/**
 * Saves every file of `items` and lists them in the folder's index. One file fails alone. What would fail
 * them all is thrown, once the index is written, and the same call later goes on from there.
 */
export async function downloadItems(
  given: Connection,
  items: Saber[],
  { folder: named, locale = DEFAULT_LOCALE, onResult }: DownloadOptions,
): Promise<DownloadOutcome> {
  const connection = forTransfer(given);
  if (items.length === 0) return { folder: resolve(connection.host.cwd, named), results: [] };
  const path = await writableFolder(resolve(connection.host.cwd, named));
  return withLock(connection.store.folders.state, `download-${shortDigest(path)}`, async () => {
    const folder = await DownloadFolder.open(path, downloadRecord(connection.folders, path));
    const results = new Map<Wanted, DownloadResult>();
    const empty = items
      .filter((item) => item.content.length === 0)
      .map((item): DownloadResult => ({ item, result: 'ignored' }));
    for (const result of empty) await onResult?.(result);
    let index: string | undefined;
    try {
      await saveAll(connection, folder, items.flatMap(wantedFiles), results, onResult);
    } finally {
      folder.writeRecord();
      const saved = [...results].flatMap(([wanted, result]) =>
        'verified' in result ? [{ ...wanted, ...result }] : [],
      );
      index = await listInIndex(connection, path, saved, locale);
    }
    return { folder: path, index, results: [...results.values(), ...empty] };
  });
}

async function writableFolder(path: string): Promise<string> {
  try {
    await mkdir(path, { recursive: true });
    await access(path, constants.W_OK);
    return await realpath(path);
  } catch (error) {
    throw new Failure('bad_download_folder', { path, code: codeOf(error) ?? 'EIO' });
  }
}

async function saveAll(
  connection: Connection,
  folder: DownloadFolder,
  files: Wanted[],
  results: Map<Wanted, DownloadResult>,
  onResult: DownloadOptions['onResult'],
): Promise<void> {
  const sums = new Sums(connection);
  const save = (chosen: Wanted[]): Promise<unknown> =>
    runBatch<Wanted, [Wanted, DownloadResult]>(connection, chosen, {
      step: 'saving',
      nameOf: ({ item, file }) => file.name ?? item.title,
      sizeOf: ({ file }) => file.size ?? undefined,
      work: async (wanted, onBytes) => [
        wanted,
        { item: wanted.item, ...(await saveFile(sums, folder, wanted, onBytes)) },
      ],
      failed: (wanted, failure) => [
        wanted,
        { item: wanted.item, result: 'failed', name: wanted.file.name, failure },
      ],
      onResult([wanted, result]) {
        results.set(wanted, result);
        return onResult?.(result);
      },
    });

  await save(files);
  // A later file may have shown that this mucua's sums do match, which makes an earlier mismatch damage.
  const suspects: Wanted[] = [];
  for (const [wanted, result] of results) {
    if (result.result !== 'downloaded' || result.verified || !sums.isTelling(wanted.file)) continue;
    await folder.removePlaced(result.name);
    results.delete(wanted);
    suspects.push(wanted);
  }
  await save(suspects);
}

/** Lists saved files in the folder's index, and gives its name. It asks the mucua nothing, which may be gone. */
export async function listInIndex(
  connection: Connection,
  folder: string,
  saved: (Wanted & { name: string })[],
  locale: Locale,
): Promise<string | undefined> {
  if (saved.length === 0) return undefined;
  const listed = knownDirectory(connection);
  const rows = saved.map(({ item, file, name }) => ({
    ...saberRow(item, webPageOf(item, listed, connection.site, locale)),
    // An attachment sent again is a midia of its own type.
    ...(item.kind === 'artigo' && file !== textFileOf(item) && { type: '' }),
    file: name,
  }));
  // Read afresh: someone may have typed in it during a long download.
  const index = await IndexSheet.open(folder);
  const record = indexRecord<IndexRow>(connection.folders, folder);
  const before = record.read()?.rows ?? [];
  await index.list(rows, before, locale);
  record.write({ rows: [...new Map([...before, ...rows].map((row) => [row.file, row])).values()] });
  return index.name;
}
