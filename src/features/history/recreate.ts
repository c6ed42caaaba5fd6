import { Failure } from '../../domain/failure.js';
import { type Change, isKept } from '../../domain/history.js';
import { labelOf } from '../../domain/import.js';
import { fileLabel } from '../../domain/saber.js';
import type { Connection } from '../../engine/connection.js';
import { itemFingerprint } from '../../engine/fingerprint.js';
import { keptPath, keptRecord, locateKept } from '../../engine/keep.js';
import { recordAction, recordWrite } from '../../engine/record.js';
import {
  type Recreated,
  recreateItems,
  type RecreateOptions,
  type Recreation,
} from '../../engine/send/recreate.js';
import { decodeSaber } from '../../sdk/decode.js';
import type { ReverseContext } from './reverse.js';

export const UNDO_JOURNAL = 'undo';
export const RESTORE_JOURNAL = 'restore';

/** `recreateItems`, with each item in the history from before it is begun, so that `undo` finds a half-made one. */
export function recreateRecorded(
  given: Connection,
  journal: string,
  records: readonly Recreation[],
  options: RecreateOptions = {},
): Promise<Recreated[]> {
  const command = journal === RESTORE_JOURNAL ? 'backup restore' : journal;
  return recordAction(given, command, (connection) =>
    recreateItems(connection, journal, records, {
      isOnlyCopy: journal === UNDO_JOURNAL,
      ...options,
      around: ({ key, record }, make) =>
        recordWrite(connection, command, async (_, { announce, amend }) => {
          announce({ is: 'creating', subject: record.title, journal, key });
          const made = await make();
          amend({ is: 'created', item: labelOf(made.item), fingerprint: itemFingerprint(made.item) });
          return made;
        }),
    }),
  );
}

/** What a deletion kept, ready to be made again. */
export async function recreationOf(
  { connection, keptFolder }: ReverseContext,
  { item, files, kept = '' }: Extract<Change, { is: 'deleted' }>,
  key: string,
): Promise<Recreation> {
  const record = decodeSaber(item.kind, keptRecord(keptFolder, kept), item);
  if (!record) throw new Failure('file_missing', { path: keptPath(keptFolder, kept) });
  const sources: Recreation['files'] = [];
  for (const file of files.filter(isKept)) {
    const path = await locateKept(connection, keptFolder, file);
    if (!path)
      throw new Failure('file_missing', {
        path: file.original?.path ?? keptPath(keptFolder, file.kept ?? ''),
      });
    sources.push({ path, name: fileLabel(file), caption: file.caption });
  }
  const place = { galaxia_smid: item.galaxia_smid, mucua_smid: item.mucua_smid };
  return { key, record, place, files: sources };
}
