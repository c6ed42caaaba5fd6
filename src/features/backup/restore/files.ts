import { Failure } from '../../../domain/failure.js';
import { type Connection, signalOf } from '../../../engine/connection.js';
import type { Recreation } from '../../../engine/send/recreate.js';
import type { Bag } from '../bag/bag.js';
import type { KeptFile } from '../bag/entry.js';

/** An item's files in the bag, ready to be sent. It fails on one that leaves the bag or, if it `checksBytes`, has rotted. */
export async function filesToSend(
  connection: Connection,
  { bag, folder }: { bag: Bag; folder: string },
  kept: (KeptFile & { caption?: string | null })[],
  checksBytes = true,
): Promise<Recreation['files']> {
  const files: Recreation['files'] = [];
  for (const file of kept) {
    const { size, sha256, caption } = file;
    const path = `${folder}/${file.path}`;
    const location = bag.locate(path);
    if (!location) throw new Failure('backup_path_outside', { path });
    if (checksBytes && (await bag.damageOf(path, sha256, signalOf(connection))))
      throw new Failure('backup_damaged', { path });
    files.push({ path: location, name: file.name ?? file.path, caption, size, digests: { sha256 } });
  }
  return files;
}
