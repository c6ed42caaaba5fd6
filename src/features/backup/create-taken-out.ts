/** What this computer's uploads took out of their files. Once the disk is erased, nothing else holds it. */
import { basename, dirname } from 'node:path';
import { addIfNew } from '../../domain/lists.js';
import { shortDigest } from '../../domain/sums.js';
import type { Connection } from '../../engine/connection.js';
import { digestFile } from '../../files/digest.js';
import { takenOutFiles } from '../../store/taken-out.js';
import { nameInBag, TAKEN_OUT } from './bag-format.js';
import type { BagWriter } from './bag-writer.js';

/** It removes nothing, not even in a prune: what this computer lacks may have been lost with its disk. */
export async function stageTakenOut({ folders }: Connection, writer: BagWriter): Promise<void> {
  const { bag } = writer;
  const taken = new Set<string>();
  for (const { place, location } of takenOutFiles(folders)) {
    const [folder, name] = [`${TAKEN_OUT}/${dirname(place)}`, nameInBag(basename(place), 'sidecar')];
    const isFree = addIfNew(taken, `${folder}/${name}`.toLowerCase());
    const path = `${folder}/${isFree ? '' : `${shortDigest(place, 8)}_`}${name}`;
    const listed = bag.manifest.get(path);
    const isSame = listed && listed === (await digestFile(location, ['sha256'])).sha256;
    if (!isSame || (await bag.damageOf(path, listed))) await writer.putCopy(path, location);
  }
}
