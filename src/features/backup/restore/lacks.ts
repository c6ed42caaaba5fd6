/** What the items that the mucua still has lack, beside the bag. It writes nothing. */
import { Failure } from '../../../domain/failure.js';
import { fileLabel, type Saber } from '../../../domain/saber.js';
import { type Many, readsAtOnce, runBatch } from '../../../engine/batch.js';
import { Checksums } from '../../../engine/checksums.js';
import type { Connection } from '../../../engine/connection.js';
import type { Recreation } from '../../../engine/send/recreate.js';
import type { Bag } from '../bag/bag.js';
import type { Entry, KeptFile } from '../bag/entry.js';
import { filesToSend } from './files.js';

export interface Refill {
  /** As the mucua has it. */
  item: Saber;
  lacked: KeptFile[];
  files: Recreation['files'];
  /** The names of its lost files that the bag never held. */
  missingFiles: string[];
  /** Whether its files are compared, or only asked for. */
  readsBytes: boolean;
}

export interface Comparison {
  bag: Bag;
  /** The chosen items, by the smid that each has on the mucua. */
  stored: Map<string, { folder: string; entry: Entry }>;
  /** Whether this computer last knew each smid as public. */
  visibility: Map<string, boolean>;
  readsBytes: boolean;
}

/** By smid: the files to give back, or why that must not be done. */
export async function findLacks(
  connection: Connection,
  items: Many<Saber>,
  { bag, stored, visibility, readsBytes }: Comparison,
): Promise<Map<string, Refill | Failure>> {
  const lacks = new Map<string, Refill | Failure>();
  await runBatch<Saber, unknown>(connection, items, {
    step: 'comparing_backup',
    parallel: readsAtOnce(connection),
    async work(item) {
      const { folder = '', entry } = stored.get(item.smid) ?? {};
      if (!entry) return;
      const lacked = await lackedFiles(connection, item, entry.files, readsBytes);
      // A neighbour's sync may have brought back the record as it was before it was hidden.
      const wasHidden = isOlder(item, entry.item) && !entry.item.is_public;
      // A newer record proves nothing: a neighbour that never heard of the hiding may have edited it.
      const mayShow = visibility.get(item.smid) ?? entry.item.is_public;
      if (item.is_public && (wasHidden || (lacked.length > 0 && !mayShow)))
        throw new Failure('backup_was_private', { kind: item.kind, ref: item.ref });
      if (lacked.length === 0) return;
      // Where sums are not made from the bytes, the same bytes would become another file.
      if (lacked.some(({ verified }) => !verified))
        throw new Failure('backup_not_refilled', { ref: item.ref });
      const files = await filesToSend(connection, { bag, folder }, lacked);
      const missingFiles = await lostForGood(connection, item, entry.files);
      lacks.set(item.smid, { item, lacked, files, missingFiles, readsBytes });
    },
    failed: ({ smid }, failure) => lacks.set(smid, failure),
  });
  return lacks;
}

/** Those of `kept` that the item lists and the mucua does not serve. After a lost disk, a record may still say "local". */
export async function lackedFiles(
  connection: Connection,
  item: Saber,
  kept: KeptFile[],
  readsBytes: boolean,
): Promise<KeptFile[]> {
  const sums = new Checksums(connection);
  const lacked: KeptFile[] = [];
  for (const file of item.content) {
    const held = kept.find(({ hash_sum }) => hash_sum && hash_sum === file.hash_sum);
    if (!held) continue;
    const bytes = { size: held.size, digests: { sha256: held.sha256 } };
    const isThere =
      item.is_local &&
      (await (readsBytes ? sums.hasSameBytes(item, file, bytes) : sums.isServed(item, file)));
    if (!isThere) lacked.push(held);
  }
  return lacked;
}

/** An item with no local copy is not asked about: its pedidos may yet bring the rest. */
async function lostForGood(connection: Connection, item: Saber, kept: KeptFile[]): Promise<string[]> {
  const sums = new Checksums(connection);
  const names: string[] = [];
  for (const file of item.is_local ? item.content : []) {
    const isKept = kept.some(({ hash_sum }) => hash_sum === file.hash_sum);
    if (!isKept && !(await sums.isServed(item, file))) names.push(fileLabel(file));
  }
  return names;
}

export function isOlder(record: Pick<Saber, 'last_update'>, other: Pick<Saber, 'last_update'>): boolean {
  return Date.parse(record.last_update ?? '') < Date.parse(other.last_update ?? '');
}
