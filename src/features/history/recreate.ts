import { Failure } from '../../domain/failure.js';
import { type Change, isKept } from '../../domain/history.js';
import { labelOf } from '../../domain/import.js';
import { fileLabel } from '../../domain/saber.js';
import type { Connection } from '../../engine/connection.js';
import { itemFingerprint } from '../../engine/fingerprint.js';
import { keptPath, keptRecord, locateKept } from '../../engine/keep.js';
import { recordAction, recordWrite } from '../../engine/record.js';
import { type Recreated, recreateItems, type Recreation } from '../../engine/send/recreate.js';
import { decodeSaber } from '../../sdk/decode.js';
import type { Reversal, ReverseContext } from './reverse.js';

export const UNDO_JOURNAL = 'undo';
export const RESTORE_JOURNAL = 'restore';

/** `recreateItems`, noting each new item in the history afterwards. Only its journal is written first. */
export function recreateRecorded(
  given: Connection,
  journalName: string,
  records: readonly Recreation[],
  options: NonNullable<Parameters<typeof recreateItems>[3]> = {},
): Promise<Recreated[]> {
  const command = journalName === RESTORE_JOURNAL ? 'backup restore' : journalName;
  return recordAction(given, command, (connection) =>
    recreateItems(connection, journalName, records, {
      ...options,
      async onResult(each) {
        if (each.result === 'failed') {
          const subject = records.find(({ key }) => key === each.key)?.record.title;
          connection.action?.note({ subject, failure: each.failure });
        } else if (each.result === 'created') {
          const change = {
            is: 'created',
            item: labelOf(each.item),
            fingerprint: itemFingerprint(each.item),
          } as const;
          await recordWrite(connection, command, (_, record) => Promise.resolve(record.announce(change)));
        }
        await options.onResult?.(each);
      },
    }),
  );
}

/** `key` is the same each time that this deletion is undone, so that it makes one item. */
export async function reverseDeletion(
  { connection, keptFolder }: ReverseContext,
  { item, files, kept = '' }: Extract<Change, { is: 'deleted' }>,
  key: string,
): Promise<Reversal> {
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
  const [made] = await recreateRecorded(connection, UNDO_JOURNAL, [{ key, record, place, files: sources }]);
  if (!made || made.result === 'failed') throw made?.failure ?? new Failure('internal', { detail: key });
  const lost = [...files.filter((file) => !isKept(file)).map(fileLabel), ...made.notStored];
  return { result: 'restored', recreated: made.item, lost };
}
