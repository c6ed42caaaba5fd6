/** Keeping what a write will remove, so that `undo` can bring it back. */
import { randomUUID } from 'node:crypto';
import { chmodSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failure, isFailure, toFailure } from '../domain/failure.js';
import { type FormerFile, MAX_KEPT_BYTES } from '../domain/history.js';
import { type ContentItem, fileLabel, type Saber } from '../domain/saber.js';
import { flushToDisk } from '../files/whole-file.js';
import { probeFolder } from '../store/folders.js';
import { FORMATS } from '../store/formats.js';
import { ignoreDiskErrors, JsonFile, PRIVATE_FILE } from '../store/json-file.js';
import type { OnBytes } from './batch.js';
import { Checksums } from './checksums.js';
import type { Connection } from './connection.js';
import { fetchVerified, isFaultOfFile } from './fetch.js';
import { asMember } from './items.js';

/** Left free, so that keeping never fills the disk that the mucua may share. */
const SPARE_BYTES = 50_000_000;

type KeepFailure = Failure<'too_big_to_keep' | 'no_room_to_keep' | 'nothing_to_keep'>;

export interface KeepOptions {
  /** `files` keeps them whatever their size. `nothing` keeps not even the record. */
  keep?: 'files' | 'nothing';
  /** Decides when the files cannot all be kept. Without it the item fails, and stays. */
  ifNotKept?(item: Saber, why: KeepFailure): Promise<'keep' | 'delete' | 'skip'>;
}

export interface Kept {
  files: FormerFile[];
  /** Why some file was not kept. */
  obstacle?: KeepFailure;
}

/** Downloads `files` into `folder`. Gives `undefined` when the answer was to skip the item. */
export async function keepFiles(
  connection: Connection,
  folder: string | undefined,
  item: Saber,
  files: ContentItem[],
  { keep, ifNotKept }: KeepOptions,
  onBytes: OnBytes = () => undefined,
): Promise<Kept | undefined> {
  if (!folder || keep === 'nothing') return { files: files.map((file) => formerFileOf(file)) };
  const kept = await downloadFiles(
    connection,
    folder,
    item,
    files,
    keep ? Infinity : MAX_KEPT_BYTES,
    onBytes,
  );
  if (!kept.obstacle) return kept;
  let answer: string | undefined;
  try {
    if (keep || !ifNotKept) throw kept.obstacle;
    answer = await ifNotKept(item, kept.obstacle);
  } finally {
    if (answer !== 'delete') discardKept(folder, kept.files);
  }
  if (answer === 'keep') return keepFiles(connection, folder, item, files, { keep: 'files' }, onBytes);
  return answer === 'delete' ? kept : undefined;
}

/** Gives the name under which the record is kept. */
export function keepRecord(folder: string, item: Saber): string {
  const name = `${randomUUID()}.json`;
  new JsonFile(join(folder, name), FORMATS.keptRecord).write({ record: item.raw });
  flushFolder(folder);
  return name;
}

export function keptRecord(folder: string, name: string): unknown {
  return new JsonFile<{ record: unknown }>(keptPath(folder, name), FORMATS.keptRecord).read()?.record;
}

export function keptPath(folder: string, name: string): string {
  return join(folder, basename(name));
}

export function discardKept(folder: string | undefined, things: { kept?: string }[]): void {
  for (const { kept } of things)
    if (folder && kept) ignoreDiskErrors(() => rmSync(keptPath(folder, kept), { force: true }));
}

/** Each file's bytes are already on the disk. After a power cut, their names must be there too. */
function flushFolder(folder: string): void {
  for (const path of [folder, dirname(folder)]) flushToDisk(path);
}

function formerFileOf({ name, hash_sum, caption }: ContentItem, kept?: string): FormerFile {
  return { name, hash_sum, caption, kept };
}

/** A file that cannot be kept does not stop the others: a text may still fit beside a long video. */
async function downloadFiles(
  connection: Connection,
  folder: string,
  item: Saber,
  files: ContentItem[],
  limit: number,
  onBytes: OnBytes,
): Promise<Kept> {
  const checksums = new Checksums(asMember(connection));
  const { title } = item;
  const kept: Kept = { files: [] };
  let used = 0;
  for (const file of files) {
    const path = join(folder, randomUUID());
    const damagedPath = `${path}.damaged`;
    try {
      const room = probeFolder(folder) - SPARE_BYTES;
      const check = (size: number): void => {
        if (used + size > limit) throw new Failure('too_big_to_keep', { title, limit });
        if (size > room) throw new Failure('no_room_to_keep', { title, path: folder });
      };
      check(file.size ?? 0);
      // An item that is not local may still have some of its files on this mucua.
      const wanted = { item: { ...item, is_local: true }, file };
      const fetched = await fetchVerified(checksums, wanted, {
        path,
        damagedPath,
        // Damaged bytes are still what the mucua stores.
        acceptsDamage: true,
        onBytes(bytes, size) {
          check(size ?? bytes);
          onBytes(used + bytes);
        },
      });
      chmodSync(path, PRIVATE_FILE);
      flushFolder(folder);
      used += fetched.size;
      kept.files.push(formerFileOf(file, basename(path)));
    } catch (error) {
      discardKept(folder, [{ kept: path }, { kept: damagedPath }]);
      const failure = toFailure(error);
      if (failure.kind !== 'local_fault' && !(await isFaultOfFile(checksums.connection, item, failure))) {
        discardKept(folder, kept.files);
        throw failure;
      }
      kept.obstacle ??= keepFailureOf(failure, title, file, folder);
      kept.files.push(formerFileOf(file));
    }
  }
  return kept;
}

function keepFailureOf(failure: unknown, title: string, file: ContentItem, path: string): KeepFailure {
  if (isFailure(failure, 'too_big_to_keep', 'no_room_to_keep')) return failure;
  return isFailure(failure, 'local_fault')
    ? new Failure('no_room_to_keep', { title, path })
    : new Failure('nothing_to_keep', { title, name: fileLabel(file) });
}
