import { access, constants, mkdir, realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { codeOf, Failure, isFailure, stopsBatch, toFailure } from '../../domain/failure.js';
import { DEFAULT_LOCALE, type Locale } from '../../domain/locale.js';
import type { TransferProgress } from '../../domain/rate.js';
import type { Saber } from '../../domain/saber.js';
import { downloadRecord, shortDigest } from '../../store/downloads.js';
import { withLock } from '../../store/lock.js';
import { type Connection, forTransfer } from '../core/connection.js';
import { isProvable } from '../items/index.js';
import { DownloadFolder, type Wanted, wantedFiles } from './folder.js';
import { listInIndex } from './index-rows.js';
import { type Saved, saveFile } from './save.js';

/** How one file ended. An item with no files is `ignored`; one with no local copy has `failed`. */
export type DownloadResult = { item: Saber } & (
  Saved | { result: 'failed'; name: string | null; failure: Failure } | { result: 'ignored' }
);

export type DownloadEvent =
  { type: 'progress'; progress: TransferProgress } | { type: 'result'; result: DownloadResult };

export interface DownloadOptions {
  folder: string;
  /** Chooses the index's separator and the language of its links. */
  locale?: Locale;
  signal?: AbortSignal;
  onEvent?(event: DownloadEvent): void;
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
  { folder: named, locale = DEFAULT_LOCALE, signal, onEvent }: DownloadOptions,
): Promise<DownloadOutcome> {
  const connection = forTransfer(given, signal && { signal });
  if (items.length === 0) return { folder: resolve(connection.host.cwd, named), results: [] };
  const path = await writableFolder(resolve(connection.host.cwd, named));
  return withLock(connection.store.folders.state, `download-${shortDigest(path)}`, async () => {
    const folder = await DownloadFolder.open(path, downloadRecord(connection.folders, path));
    const unique = [...new Map(items.map((item) => [item.smid, item])).values()];
    const results = new Map<Wanted, DownloadResult>();
    const empty = unique
      .filter((item) => item.content.length === 0)
      .map((item): DownloadResult => ({ item, result: 'ignored' }));
    empty.forEach((result) => onEvent?.({ type: 'result', result }));
    let index: string | undefined;
    try {
      await saveAll(connection, folder, unique.flatMap(wantedFiles), results, onEvent);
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
  onEvent: DownloadOptions['onEvent'],
): Promise<void> {
  let bytes = 0;
  const report = (file: Partial<TransferProgress> = {}): void =>
    onEvent?.({
      type: 'progress',
      progress: { files: results.size, totalFiles: files.length, bytes, ...file },
    });

  async function save(wanted: Wanted): Promise<void> {
    if (connection.client.api.scope.signal?.aborted) throw new Failure('interrupted', {});
    const { item, file } = wanted;
    const name = file.name ?? item.title;
    const before = bytes;
    report({ name });
    const saved = await saveFile(connection, folder, wanted, (fileBytes, fileSize) => {
      bytes = before + fileBytes;
      const isLast = results.size === files.length - 1;
      report({ name, fileBytes, fileSize, totalBytes: isLast && fileSize ? before + fileSize : undefined });
    }).catch((error: unknown) => ({
      result: 'failed' as const,
      name: file.name,
      failure: ownFailure(error),
    }));
    results.set(wanted, { item, ...saved });
    onEvent?.({ type: 'result', result: { item, ...saved } });
  }

  for (const wanted of files) await save(wanted);
  // A later file may have shown that this mucua's sums do match, which makes an earlier mismatch damage.
  for (const [wanted, result] of [...results]) {
    if (result.result !== 'downloaded' || result.verified || !isProvable(connection, wanted.file)) continue;
    await folder.removePlaced(result.name);
    results.delete(wanted);
    await save(wanted);
  }
  report();
}

/** Throws what the next file would meet too. */
function ownFailure(error: unknown): Failure {
  const failure = toFailure(error);
  const isDiskLost =
    isFailure(failure, 'local_fault') && /^(ENOSPC|EDQUOT|EROFS|ENOENT)$/.test(failure.facts.code);
  if (stopsBatch(failure) || isDiskLost) throw failure;
  return failure;
}
