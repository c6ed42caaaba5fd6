/**
 * The keeper: nothing is removed or replaced before it is kept. Each such write takes a `Receipt`, and only this file
 * makes one.
 */
import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failure, isFailure, toFailure } from '../domain/failure.js';
import { type FormerFile, isKept, MAX_KEPT_BYTES, type Original } from '../domain/history.js';
import type { SentFile } from '../domain/import.js';
import { type ContentItem, fileLabel, type Saber, type StoredFile } from '../domain/saber.js';
import type { Algorithm } from '../domain/sums.js';
import { digestFile } from '../files/digest.js';
import { flushToDisk } from '../files/whole-file.js';
import { probeFolder } from '../store/folders.js';
import { FORMATS } from '../store/formats.js';
import { ignoreDiskErrors, JsonFile, PRIVATE_FILE } from '../store/json-file.js';
import type { OnBytes } from './batch.js';
import { Checksums } from './checksums.js';
import { type Connection, signalOf } from './connection.js';
import { fetchVerified, isFaultOfFile } from './fetch.js';
import { differingParts } from './fingerprint.js';
import { asMember, readFresh } from './items.js';

/** Left free, so that keeping never fills the disk that the mucua may share. */
const SPARE_BYTES = 50_000_000;

type KeepFailure = Failure<'too_big_to_keep' | 'no_room_to_keep' | 'nothing_to_keep'>;

export interface KeepOptions {
  /** `files` keeps them whatever their size. `nothing` keeps not even the record. */
  keep?: 'files' | 'nothing';
  /** Asks a person when the files cannot all be kept. Without it the item fails, and stays. */
  ifNotKept?(item: Saber, why: KeepFailure): Promise<'keep' | 'delete' | 'skip'>;
  /** Where a file came from. While that is unchanged, it needs no copy. */
  originals?: Map<ContentItem['hash_sum'], Original>;
}

/** Says that a whole item, or some of its files, may go: they are kept, are on this computer, or were given up. */
class Receipt<Scope extends 'item' | 'files' = 'files'> {
  constructor(
    /** Private, so that no other object passes for a receipt. */
    private readonly scope: Scope,
    readonly item: Saber,
    readonly files: FormerFile[],
    /** The name under which the item's record is kept. */
    readonly record?: string,
  ) {}

  /** For a write that surely did not happen. */
  discard(folder: string | undefined): void {
    discardKept(folder, this.scope === 'item' ? [...this.files, { kept: this.record }] : this.files);
  }
}

/** The same for the picture of a galaxia, a mucua or a mocambola. */
class PictureReceipt {
  constructor(
    private readonly picture: ContentItem,
    private readonly original?: Original,
  ) {}

  get file(): FormerFile {
    return { ...formerFileOf(this.picture), original: this.original };
  }
}
export type { PictureReceipt, Receipt };

/** No call gives such a picture back as it was sent. It may go only while one of its `originals` is unchanged. */
export async function keepPicture(
  connection: Connection,
  picture: ContentItem,
  originals: Original[],
  { keep }: Pick<KeepOptions, 'keep'>,
): Promise<PictureReceipt> {
  if (keep === 'nothing') return new PictureReceipt(picture);
  for (const original of originals)
    if (await hasSameBytes(connection, original)) return new PictureReceipt(picture, original);
  throw new Failure('picture_not_kept', { name: fileLabel(picture) });
}

/** An item with no file has no bytes to lose. */
export function receiptForEmpty(item: Saber | undefined): Receipt<'item'> | undefined {
  return item?.content.length === 0 ? new Receipt('item', item, []) : undefined;
}

/** Whether this run still has the file and can send it again. */
export type CanResend = (file: SentFile) => boolean;

/** For files that go only to be sent again. `sent` are the files on this computer that they came from. */
export function receiptForResending<Scope extends 'item' | 'files'>(
  scope: Scope,
  item: Saber,
  files: StoredFile[],
  { sent, canResend }: { sent: SentFile[]; canResend: CanResend },
): Receipt<Scope> | undefined {
  if (!sent.every(canResend)) return undefined;
  const former = files.map(({ name, hash_sum }) => ({ name, hash_sum, caption: null }));
  return new Receipt(scope, item, former);
}

/** For a file whose bytes are proven to be the start of another that the item holds. */
export function receiptForPart(item: Saber, part: ContentItem): Receipt {
  return new Receipt('files', item, [formerFileOf(part)]);
}

/** Keeps `files` in `folder`, or throws why it cannot. Gives `undefined` when the answer was to skip the item. */
export async function keepFiles(
  connection: Connection,
  folder: string | undefined,
  item: Saber,
  files: ContentItem[],
  options: KeepOptions,
  onBytes: OnBytes = () => undefined,
): Promise<Receipt | undefined> {
  const { keep, ifNotKept } = options;
  if (keep === 'nothing') return new Receipt('files', item, files.map(formerFileOf));
  const { kept, obstacle } = await downloadFiles(connection, folder, item, files, options, onBytes);
  const receipt = new Receipt('files', item, kept);
  if (!obstacle) return receipt;
  let answer: string | undefined;
  try {
    if (keep || !ifNotKept) throw obstacle;
    answer = await ifNotKept(item, obstacle);
  } finally {
    if (answer !== 'delete') receipt.discard(folder);
  }
  if (answer === 'keep')
    return keepFiles(connection, folder, item, files, { ...options, keep: 'files' }, onBytes);
  return answer === 'delete' ? receipt : undefined;
}

/** The same for all of an item, with its record. It fails if the item is no longer as `item` has it. */
export async function keepItem(
  connection: Connection,
  folder: string | undefined,
  item: Saber,
  options: KeepOptions,
  onBytes?: OnBytes,
): Promise<Receipt<'item'> | undefined> {
  const kept = await keepFiles(connection, folder, item, item.content, options, onBytes);
  if (!kept) return undefined;
  const { title } = item;
  try {
    // Read last, since a question and a download may each take long.
    const now = await readFresh(connection, item);
    const fields = differingParts(item, now).join(', ');
    if (fields) throw new Failure('changed_meanwhile', { title, fields });
    if (!folder || options.keep === 'nothing') return new Receipt('item', now, kept.files);
    try {
      return new Receipt('item', now, kept.files, keepRecord(folder, now));
    } catch (cause) {
      const why = new Failure('no_room_to_keep', { title, path: folder }, { cause });
      const wasAgreed = !kept.files.every(isKept);
      if (options.keep || (!wasAgreed && (await options.ifNotKept?.(item, why)) !== 'delete')) throw why;
      return new Receipt('item', now, kept.files);
    }
  } catch (error) {
    kept.discard(folder);
    throw error;
  }
}

/** Where the bytes of a removed file can be read now. */
export async function locateKept(
  connection: Connection,
  folder: string,
  { kept, original }: Pick<FormerFile, 'kept' | 'original'>,
): Promise<string | undefined> {
  if (kept) return existsSync(keptPath(folder, kept)) ? keptPath(folder, kept) : undefined;
  return original && (await hasSameBytes(connection, original)) ? original.path : undefined;
}

/** Only its bytes can tell. */
async function hasSameBytes(connection: Connection, { path, size, digests }: Original): Promise<boolean> {
  const algorithms = Object.keys(digests) as Algorithm[];
  try {
    if (algorithms.length === 0 || statSync(path).size !== size) return false;
    const now = await digestFile(path, algorithms, signalOf(connection));
    return algorithms.every((each) => now[each] === digests[each]);
  } catch {
    signalOf(connection)?.throwIfAborted();
    return false;
  }
}

/** Gives the name under which the record is kept. */
function keepRecord(folder: string, item: Saber): string {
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

function discardKept(folder: string | undefined, things: { kept?: string }[]): void {
  for (const { kept } of things)
    if (folder && kept) ignoreDiskErrors(() => rmSync(keptPath(folder, kept), { force: true }));
}

/** Each file's bytes are already on the disk. After a power cut, their names must be there too. */
function flushFolder(folder: string): void {
  for (const path of [folder, dirname(folder)]) flushToDisk(path);
}

function formerFileOf({ name, hash_sum, caption }: ContentItem): FormerFile {
  return { name, hash_sum, caption };
}

/** A file that cannot be kept does not stop the others: a text may still fit beside a long video. */
async function downloadFiles(
  connection: Connection,
  folder: string | undefined,
  item: Saber,
  files: ContentItem[],
  { keep, originals }: KeepOptions,
  onBytes: OnBytes,
): Promise<{ kept: FormerFile[]; obstacle?: KeepFailure }> {
  const checksums = new Checksums(asMember(connection));
  const { title } = item;
  const limit = keep ? Infinity : MAX_KEPT_BYTES;
  const kept: FormerFile[] = [];
  let obstacle: KeepFailure | undefined;
  let used = 0;
  for (const file of files) {
    const original = originals?.get(file.hash_sum);
    if (original && (await hasSameBytes(connection, original))) {
      kept.push({ ...formerFileOf(file), original });
      continue;
    }
    if (!folder) throw new Failure('nothing_to_keep', { title, name: fileLabel(file) });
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
      kept.push({ ...formerFileOf(file), kept: basename(path) });
    } catch (error) {
      discardKept(folder, [{ kept: path }, { kept: damagedPath }]);
      const failure = toFailure(error);
      if (failure.kind !== 'local_fault' && !(await isFaultOfFile(checksums.connection, item, failure))) {
        discardKept(folder, kept);
        throw failure;
      }
      obstacle ??= keepFailureOf(failure, title, file, folder);
      kept.push(formerFileOf(file));
    }
  }
  return { kept, obstacle };
}

function keepFailureOf(failure: unknown, title: string, file: ContentItem, path: string): KeepFailure {
  if (isFailure(failure, 'too_big_to_keep', 'no_room_to_keep')) return failure;
  return isFailure(failure, 'local_fault')
    ? new Failure('no_room_to_keep', { title, path })
    : new Failure('nothing_to_keep', { title, name: fileLabel(file) });
}
