/** What an item gets once its files are in: captions, their order, and last of all its status. */
import { onFailure } from '../../domain/failure.js';
import { arrange, setStatus, unarranged } from '../../engine/send/arrange.js';
import { uncheckedIn } from '../../engine/send/check.js';
import type { Journal } from '../../store/journal.js';
import { groupKey } from './describe.js';
import { type Entry, isSendable } from './entry.js';
import type { ImportRun } from './run.js';

/** Call it before the files are checked: until then the journal shows that this may still be due. */
export async function arrangeFiles(run: ImportRun, journal: Journal): Promise<void> {
  for (const item of journal.state.items.values()) {
    const files = uncheckedIn(item).filter(({ caption, isCover }) => caption || isCover);
    if (files.length === 0) continue;
    const covers = files.filter(({ isCover }) => isCover);
    const saber = await arrange(run.connection, item.label, files, covers).catch(
      onFailure(['not_found'], undefined),
    );
    for (const file of files) {
      for (const what of saber ? unarranged(saber, [file], covers.slice(0, file === covers[0] ? 1 : 0)) : [])
        run.notices.push({ is: what === 'order' ? 'not_first' : 'no_caption', path: file.path });
    }
  }
}

/** A published midia may take no more files, so one that still lacks some stays a draft. */
export async function publishItems({
  connection,
  journal,
  entries,
  plan,
  unstored,
}: ImportRun): Promise<void> {
  const keyOf = (entry: Entry): string | undefined =>
    entry.becomes && isSendable(entry) ? groupKey(entry, entry.becomes, plan.request) : entry.part?.key;
  const lacking = new Set(entries.flatMap((entry) => (entry.result === 'failed' && keyOf(entry)) || []));
  const waiting = new Set(
    entries.flatMap((entry) => (lacking.has(keyOf(entry) ?? '') && entry.item?.smid) || []),
  );
  for (const { label, files, publishes, isComplete, fingerprint = '' } of journal.state.items.values()) {
    const hasOriginal = files.some(({ webCopyOf }) => !webCopyOf);
    if (!publishes || isComplete || !hasOriginal || waiting.has(label.smid)) continue;
    const saber = await setStatus(connection, label, 'published').catch(onFailure(['not_found'], undefined));
    if (saber && saber.status !== 'published') unstored.add('status');
    journal.write({ is: 'complete', smid: label.smid, fingerprint });
  }
}
