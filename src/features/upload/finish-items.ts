/** What an upload's items get after their last file: captions, a cover and their status. */
import { onFailure } from '../../domain/failure.js';
import type { FieldName } from '../../domain/field-list.js';
import type { ImportRequest } from '../../domain/import-request.js';
import { groupBy } from '../../domain/lists.js';
import type { Connection } from '../../engine/connection.js';
import { arrange, setStatus, unarranged } from '../../engine/send/arrange.js';
import { uncheckedIn } from '../../engine/send/check.js';
import type { JournalWriter } from '../../engine/send/journalled.js';
import type { Journal } from '../../store/journal.js';
import { groupKey } from './describe.js';
import { type Entry, isFailed, isSendable, type Notice } from './entry.js';

/** Captions and covers. It runs before the check, since only an unchecked file shows that this is still to do. */
export async function arrangeFiles(
  connection: Connection,
  journal: Journal,
  notices: Notice[],
): Promise<void> {
  for (const item of journal.state.items.values()) {
    const files = uncheckedIn(item).filter(({ caption, isCover }) => caption || isCover);
    if (files.length === 0) continue;
    const covers = files.filter(({ isCover }) => isCover);
    const saber = await arrange(connection, item.label, files, covers).catch(
      onFailure(['not_found'], undefined),
    );
    if (!saber) continue;
    for (const file of files) {
      for (const what of unarranged(saber, [file], file === covers[0] ? [file] : []))
        notices.push({ is: what === 'order' ? 'not_first' : 'no_caption', path: file.path });
    }
  }
}

/** A published midia may take no more files, so one that still lacks some stays a draft. */
export async function publishItems(
  { connection, journal }: JournalWriter,
  entries: Entry[],
  request: ImportRequest,
  unstored: Set<FieldName>,
): Promise<void> {
  const groupOf = (entry: Entry): string | undefined =>
    entry.becomes && isSendable(entry) ? groupKey(entry, entry.becomes, request) : entry.part?.key;
  const unfinished = [...groupBy(entries, groupOf).values()].filter((group) => group.some(isFailed));
  const waiting = new Set(unfinished.flat().map(({ item }) => item?.smid));

  for (const { label, files, publishes, isComplete, fingerprint = '' } of journal.state.items.values()) {
    const hasOriginal = files.some(({ webCopyOf }) => !webCopyOf);
    if (!publishes || isComplete || !hasOriginal || waiting.has(label.smid)) continue;
    const saber = await setStatus(connection, label, 'published').catch(onFailure(['not_found'], undefined));
    if (saber && saber.status !== 'published') unstored.add('status');
    journal.write({ is: 'complete', smid: label.smid, fingerprint });
  }
}
