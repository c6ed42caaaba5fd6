/** What this computer's uploads took out of their files, and where those lay. Once the disk is erased, nothing else holds it. */
import { basename, dirname } from 'node:path';
import { addIfNew } from '../../domain/lists.js';
import { shortDigest } from '../../domain/sums.js';
import type { Connection } from '../../engine/connection.js';
import { digestFile } from '../../files/digest.js';
import { FORMATS } from '../../store/formats.js';
import { filesOfImport } from '../../store/journal-state.js';
import { takenOutFiles } from '../../store/taken-out.js';
import { intactJournals } from '../upload/imports.js';
import { nameInBag, sha256Of, TAKEN_OUT } from './bag-format.js';
import type { BagWriter } from './bag-writer.js';

/** It removes nothing, not even in a prune: what this computer lacks may have been lost with its disk. */
export async function stageTakenOut(connection: Connection, writer: BagWriter): Promise<void> {
  const { bag } = writer;
  const isCurrent = async (
    path: string,
    sha256: () => Promise<string | undefined> | string,
  ): Promise<boolean> => {
    const listed = bag.manifest.get(path);
    return listed !== undefined && listed === (await sha256()) && !(await bag.damageOf(path, listed));
  };
  const taken = new Set<string>();
  for (const { place, location } of takenOutFiles(connection.folders)) {
    const [folder, name] = [`${TAKEN_OUT}/${dirname(place)}`, nameInBag(basename(place), 'sidecar')];
    const isFree = addIfNew(taken, `${folder}/${name}`.toLowerCase());
    const path = `${folder}/${isFree ? '' : `${shortDigest(place, 8)}_`}${name}`;
    const sha256 = async (): Promise<string | undefined> => (await digestFile(location, ['sha256'])).sha256;
    if (!(await isCurrent(path, sha256))) await writer.putCopy(path, location);
  }
  // A folder's name often says what its files show, and the mucua does not get it.
  for (const { id, state } of intactJournals(connection)) {
    const { version } = FORMATS.backupPaths;
    const lines = filesOfImport(state).map(({ item, file }) => ({
      version,
      path: file.path,
      smid: item.smid,
    }));
    const [path, text] = [
      `${TAKEN_OUT}/${id}/paths.jsonl`,
      lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
    ];
    if (lines.some((line) => line.path.includes('/')) && !(await isCurrent(path, () => sha256Of(text))))
      writer.putText(path, [text]);
  }
}
