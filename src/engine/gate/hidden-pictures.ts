import { Lookalikes } from '../../domain/likeness.js';
import { Likenesses } from '../../store/likenesses.js';
import { foldersOfAll } from '../catalog/own-work.js';
import type { Connection } from '../connection.js';
import type { PrivateBytes } from './holders.js';

/** The pictures that are private now or were withdrawn, among those whose looks this computer knows. */
export async function hiddenPictures(
  connection: Connection,
  privateBytes: PrivateBytes,
): Promise<Lookalikes<true>> {
  const hidden = new Lookalikes<true>();
  for (const { keys, likeness } of new Likenesses(await foldersOfAll(connection)).all())
    if (privateBytes.holdsAny(keys)) hidden.add(likeness, true);
  return hidden;
}
