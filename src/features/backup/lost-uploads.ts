/** What this computer sent after the last backup, and a lost disk took. Only the originals can bring it back. */
import { identityKeys, type ItemLabel, type SentFile } from '../../domain/import.js';
import type { ImportRequest } from '../../domain/import-request.js';
import type { Saber } from '../../domain/saber.js';
import { writesIn } from '../../engine/catalog/own-work.js';
import type { Connection } from '../../engine/connection.js';
import { lastBackupFile, recoveryFile } from '../../store/small-files.js';
import { intactJournals } from '../upload/imports.js';
import { LostFiles } from '../upload/lost.js';
import type { Bag } from './bag.js';
import { bagIdOf } from './bag-format.js';
import { deletedHere } from './deleted-here.js';
import type { Listing } from './listing.js';

export interface LostUpload {
  /** The import's. */
  id: string;
  request?: ImportRequest;
  files: { smid: string; file: SentFile }[];
}

/** Of the items that are gone, and of `emptied`, whose records came back without their files. */
export function findLostUploads(
  connection: Connection,
  { bag, listing, lastRunAt = '' }: { bag: Bag; listing: Listing; lastRunAt?: string },
  emptied: Saber[] = [],
): LostUpload[] {
  // An older item that the bag lacks was deleted before the backup.
  const since = lastBackupTime(connection, lastRunAt);
  const deleted = deletedHere(connection);
  const isEmptied = new Set(emptied.map(({ smid }) => smid));
  const imports = intactJournals(connection).map(({ id, state: { request, items, updatedAt } }) => ({
    id,
    request,
    files: [...items.values()].flatMap(({ label: { smid }, files }) => {
      const isGone = !listing.ids.has(bagIdOf({ smid }));
      const isNewer = updatedAt > since && !bag.folders.has(bagIdOf({ smid }));
      const isLost = !deleted.has(smid) && (isGone ? isNewer : isEmptied.has(smid));
      return files.map((file) => ({ smid, file, isLost, isThere: !isGone && !isLost }));
    }),
  }));
  const keysOf = (file: SentFile): string[] => [file, file.original ?? {}].flatMap(identityKeys);
  const sentAgain = new Set(
    imports.flatMap(({ files }) => files.flatMap(({ file, isThere }) => (isThere ? keysOf(file) : []))),
  );
  return imports.flatMap((each) => {
    const files = each.files.filter(
      ({ file, isLost }) => isLost && !keysOf(file).some((key) => sentAgain.has(key)),
    );
    return files.length > 0 ? { ...each, files } : [];
  });
}

function lastBackupTime({ folders }: Connection, lastRunAt: string): number {
  const listedAt = lastBackupFile(folders).read()?.listedAt ?? '';
  return Date.parse(listedAt > lastRunAt ? listedAt : lastRunAt) || 0;
}

export interface LostAttachment {
  item: ItemLabel;
  name: string;
}

/** The files that this computer attached since, and the artigos' texts that it wrote, which their items lack again. */
export function findLostAttachments(
  connection: Connection,
  lastRunAt: string,
  listing: Listing,
): LostAttachment[] {
  const since = lastBackupTime(connection, lastRunAt);
  const lost = new Map<string, LostAttachment & { hash_sum?: string }>();
  for (const { change, at, mark, command } of writesIn([connection.folders])) {
    if (at <= since || mark || command === 'backup restore') continue;
    if (change.is === 'attached') lost.set(`${change.item.smid} ${change.name}`, change);
    else if (change.is === 'detached')
      for (const { name } of change.files) lost.delete(`${change.item.smid} ${name}`);
  }
  for (const { smid, content } of lost.size > 0 ? listing.items : [])
    for (const { name, hash_sum } of content)
      if (lost.get(`${smid} ${name}`)?.hash_sum === hash_sum) lost.delete(`${smid} ${name}`);
  const deleted = deletedHere(connection);
  return [...lost.values()].filter(({ item }) => !deleted.has(item.smid));
}

/** An upload then sends them again, and does not take them for deleted or for stored. */
export function noteLostUploads({ folders }: Connection, uploads: LostUpload[], emptied: Saber[]): void {
  const records = new Map(emptied.map((item) => [item.smid, item]));
  const recovery = recoveryFile(folders);
  const [lostItems, lostFiles] = [new Set(recovery.read()?.lostItems), new LostFiles(folders)];
  for (const { smid, file } of uploads.flatMap(({ files }) => files)) {
    const record = records.get(smid);
    const stored = record?.content.find(({ hash_sum }) => hash_sum === file.hash_sum);
    if (!record) lostItems.add(smid);
    else if (stored && !file.url) lostFiles.add(record, stored, file);
  }
  if (uploads.length > 0) recovery.merge({ lostItems: [...lostItems] });
}
