/** A bag's files on their way to the mucua: checked before they go, and read back after. */
import { Failure } from '../../domain/failure.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import type { Recreation } from '../../engine/send/recreate.js';
import type { Bag } from './bag.js';
import type { BagFile } from './bag-format.js';

export interface BagPlace {
  bag: Bag;
  /** One item's. */
  folder: string;
}

export type SendableFile = Recreation['files'][number] & {
  size: number;
  digests: { sha256: string };
  /** On the mucua that it came from. */
  hash_sum: string;
};

/** It fails on a file that is outside the bag or, with `checksBytes`, damaged. */
export async function filesToSend(
  connection: Connection,
  { bag, folder }: BagPlace,
  bagFiles: (BagFile & { caption?: string | null })[],
  checksBytes = true,
): Promise<SendableFile[]> {
  const files: SendableFile[] = [];
  for (const file of bagFiles) {
    const { size, sha256, caption, hash_sum } = file;
    const path = `${folder}/${file.path}`;
    const location = bag.locate(path);
    if (!location) throw new Failure('backup_path_outside', { path });
    if (checksBytes && (await bag.damageOf(path, sha256, signalOf(connection))))
      throw new Failure('backup_damaged', { path });
    files.push({
      path: location,
      name: file.name ?? file.path,
      caption,
      size,
      digests: { sha256 },
      hash_sum,
    });
  }
  return files;
}

/** Downloads each file again. A mucua that has a rotten file under the same checksum takes the good bytes, and drops them. */
export async function readBack(connection: Connection, item: Saber, files: SendableFile[]): Promise<void> {
  const checksums = new Checksums(connection);
  for (const sent of files) {
    let isRotten = false;
    let isBack = false;
    for (const file of candidatesFor(item, sent)) {
      const hasSameBytes = await checksums.hasSameBytes(item, file, sent);
      isRotten ||= hasSameBytes === false;
      if ((isBack = hasSameBytes === true)) break;
    }
    if (!isBack)
      throw new Failure(isRotten ? 'backup_still_rotten' : 'backup_not_refilled', { ref: item.ref });
  }
}

/** On another mucua a file may have another checksum, and even another name. */
function candidatesFor({ content }: Saber, { hash_sum, name }: SendableFile): ContentItem[] {
  const sameSum = content.filter((file) => hash_sum && file.hash_sum === hash_sum);
  if (sameSum.length > 0) return sameSum;
  return [...content.filter((file) => file.name === name), ...content.filter((file) => file.name !== name)];
}
