import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { refOf } from '../../../domain/saber.js';
import type { Connection } from '../../../engine/connection.js';
import { localTime } from '../../../features/backup/as-of.js';
import {
  backupBefore,
  type FoundChange,
  isSafeToUndo,
  markChangesRead,
  readChanges,
  requireUndoable,
  undoChange,
  wouldPublish,
} from '../../../features/history/changes.js';
import { isIncomplete } from '../../../features/history/undo-writes.js';
import { changeLines } from '../../../present/history/changes.js';
import { undoSummary, undoText } from '../../../present/history/history.js';
import { shellWord } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';
import { confirm } from '../../prompt.js';
import type { CHANGES_OPTIONS, UNDO_OPTIONS } from './definitions.js';

const COUNTED = ['added', 'edited', 'deleted'] as const;
const FEW_UNDOS = 5;
const MOST_UNDOS = 30;

export async function changes(invocation: Invocation<typeof CHANGES_OPTIONS>): Promise<ExitCode> {
  const { options, output, words, t } = invocation;
  const connection = await invocation.connection();
  const found = await readChanges(connection, options.since);
  const { since, omitted, isFirst, isComplete } = found;
  const items = found.items.filter(({ kind }) => kind !== 'added' || !options.skipAdded);

  await output.jsonList(items, changeJson, (list) => ({ since, items: list }));
  await output.print({
    pipe: () =>
      items.map(({ item, kind, id, at, title, fields }) => [
        refOf(item),
        kind,
        id,
        at,
        title,
        fields.map(({ name }) => name).join(),
      ]),
    terminal: () =>
      items.flatMap((change, index) => [
        ...(change.at === items[index - 1]?.at
          ? []
          : [output.style.dim(t('changes.found', { time: change.at }))]),
        ...changeLines(change, output.width, output.style, words),
      ]),
  });
  markChangesRead(connection, found);

  if (omitted > 0) output.warn({ kind: 'changes_omitted', count: omitted });
  if (!isComplete) output.warn({ kind: 'search_incomplete' });
  const oldest = items.at(-1);
  if (!oldest)
    output.note(t(isFirst ? 'changes.first' : options.since ? 'changes.none' : 'changes.none_new'));
  else {
    const [added, edited, deleted] = COUNTED.map(
      (wanted) => items.filter(({ kind }) => kind === wanted).length,
    );
    output.note(t('changes.counts', { added, edited, deleted }));
    if (added !== items.length) output.note(t('changes.next', { since: localTime(oldest.at) }));
    if (output.isChatty) await adviseRepair(invocation, connection, items);
  }
  return isComplete ? EXIT.done : EXIT.partial;
}

/** Whole commands, to be pasted. The newest edit is undone first, since an undo leaves later edits alone. */
async function adviseRepair(
  { output, words, t }: Invocation,
  connection: Connection,
  items: FoundChange[],
): Promise<void> {
  const losses = items.filter(({ kind }) => kind !== 'added');
  const oldest = losses.at(-1);
  if (!oldest) return;
  const undoable = losses.filter(isSafeToUndo);
  const isUndoEnough =
    undoable.length <= FEW_UNDOS && losses.every((each) => isSafeToUndo(each) || wouldPublish(each));
  const backup = isUndoEnough ? undefined : await backupBefore(connection, oldest);
  const { bbx } = words;
  if (backup) {
    const list = `${bbx} changes --since ${localTime(oldest.at)} --skip-added`;
    const command = `${list} | ${bbx} backup restore ${shellWord(backup.folder)} - --as-of ${backup.asOf} --yes`;
    output.note(t('changes.restore_all', { command }));
  } else if (undoable.length > 0 && undoable.length <= MOST_UNDOS) {
    output.note(
      t('changes.undo_all', { command: undoable.map(({ id }) => `${bbx} undo ${id} --yes`).join('; ') }),
    );
  }
}

function changeJson({ id, at, kind, item, title, fields }: FoundChange): object {
  return { id, at, kind, ref: refOf(item), title, fields };
}

/** `undo` of somebody else's edit. */
export async function undoOthers(
  invocation: Invocation<typeof UNDO_OPTIONS>,
  connection: Connection,
  change: FoundChange,
): Promise<ExitCode> {
  const { options, output, words, t } = invocation;
  requireUndoable(change);
  if (output.format === 'terminal')
    await output.lines(changeLines(change, output.width, output.style, words, true));
  if (wouldPublish(change)) output.note(t('undo.public_again', { count: 1 }));
  if (options.dryRun) {
    await output.print({
      json: () => changeJson(change),
      pipe: () =>
        change.fields.map(({ name, before, after }) => [
          refOf(change.item),
          name,
          String(after ?? ''),
          String(before ?? ''),
        ]),
    });
    return EXIT.done;
  }
  await confirm(invocation, t('changes.ask_undo'));

  const each = await undoChange(connection, change);
  const { ref, subject, result, left = [], lost = [] } = each;
  const message = undoText(each, words);
  if (isIncomplete(each)) output.warn({ kind: 'undo_incomplete', text: message });
  await output.print({
    json: () => ({
      id: change.id,
      command: 'changes',
      results: [{ ref, subject, result, left, lost, new_ref: null, message: message || null }],
    }),
    pipe: () => [[ref, result, subject, message]],
  });
  output.note(undoSummary([each], words));
  return isIncomplete(each) ? EXIT.partial : EXIT.done;
}
