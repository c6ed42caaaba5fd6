import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import { requireLogin } from '../../../engine/connection.js';
import { findChange } from '../../../features/history/changes.js';
import { type ActionDetails, hasAction, showAction } from '../../../features/history/list.js';
import { latestToUndo, undoAction, writesToUndo } from '../../../features/history/undo.js';
import { isIncomplete, type UndoResult } from '../../../features/history/undo-writes.js';
import {
  actionText,
  exposureText,
  undoSummary,
  undoText,
  writeLines,
} from '../../../present/history/history.js';
import { safeLine } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';
import { confirm } from '../../prompt.js';
import { confirmRemoval, keepOptions } from '../items/delete.js';
import { firstFew } from '../items/many.js';
import { undoOthers } from './changes.js';
import type { UNDO_OPTIONS } from './definitions.js';
import { fitted, writeJson, writeRows } from './history.js';

export async function undo(invocation: Invocation<typeof UNDO_OPTIONS>): Promise<ExitCode> {
  const { args, options, output, words, t } = invocation;
  const connection = await invocation.connection();
  const others = args[0] !== undefined && !hasAction(connection, args[0]) && findChange(connection, args[0]);
  if (others) return undoOthers(invocation, connection, others);
  const action = args[0] === undefined ? latestToUndo(connection) : showAction(connection, args[0]);
  const { id, command } = action;
  const facts = { id, action: actionText(action, words), at: action.at };
  if (action.isUndone) {
    const onEnd = (): Promise<void> => output.done(t('undo.nothing_left'), { id, command, results: [] });
    await (options.dryRun ? onEnd() : undoAction(connection, id, { onEnd }));
    return EXIT.done;
  }
  if (!action.undoable) throw new Failure('not_undoable', { id, command });
  const exposure = exposureText(writesToUndo(action), words);
  const told = (sentence: string): string => `${sentence}\n${exposure}`.trim();
  if (options.dryRun) {
    await showPlan(invocation, action);
    output.note(told(t('undo.would', facts)));
    return EXIT.done;
  }

  await requireLogin(connection);
  if (output.format === 'terminal' && !options.yes) await showPlan(invocation, action);
  const isImport = action.kind === 'import';
  await (isImport
    ? confirmRemoval(invocation, t('undo.confirm_import', facts))
    : confirm(invocation, told(t('undo.confirm', facts))));
  if (options.yes) output.note(told(t('undo.starting', facts)));

  const results: UndoResult[] = [];
  async function onResult(each: UndoResult): Promise<void> {
    results.push(each);
    const text = undoText(each, words);
    const { ref, result, subject, failure, recreated } = each;
    if (isIncomplete(each) && !output.rowsAreRead)
      output.warnOfItem({ kind: 'undo_incomplete', cause: failure?.kind ?? result, text });
    await output.print({
      pipe: () => [[recreated?.ref ?? ref, result, subject, text]],
      terminal: () =>
        recreated ? [`${output.style.good('✓')} ${safeLine(`${subject}  ${recreated.ref}`)}`] : [],
    });
  }
  function summary(all: UndoResult[]): string {
    const count = all.filter(({ recreated }) => recreated).length;
    return `${undoSummary(all, words)} ${count > 0 ? t('undo.new_links', { count }) : ''}`.trim();
  }
  const entryOf = (each: UndoResult): object => {
    const { ref = null, subject, result, left = [], lost = [], recreated } = each;
    const message = undoText(each, words) || null;
    return { ref, subject, result, left, lost, new_ref: recreated?.ref ?? null, message };
  };
  async function onEnd(all: UndoResult[]): Promise<void> {
    await output.print({ json: () => ({ id, command, results: all.map(entryOf) }) });
    output.note(summary(all));
  }
  try {
    const ended = await undoAction(connection, id, {
      ...keepOptions(invocation),
      force: options.force,
      onResult,
      onEnd,
    });
    return ended.results.some(isIncomplete) ? EXIT.partial : EXIT.done;
  } catch (error) {
    if (results.length > 0) output.note(`${summary(results)} ${t('undo.go_on', { id })}`);
    throw error;
  }
}

async function showPlan(invocation: Invocation<typeof UNDO_OPTIONS>, action: ActionDetails): Promise<void> {
  const { output, words } = invocation;
  const { id, command } = action;
  const writes = writesToUndo(action);
  if (output.format !== 'json' && action.kind === 'import' && invocation.options.dryRun)
    return (await import('../upload/imports.js')).show({ ...invocation, args: [id] });
  await output.print({
    json: () => ({ id, command, writes: writes.map((write) => writeJson(write, words)) }),
    pipe: () => writes.flatMap((write) => writeRows(write, words)),
    terminal: () =>
      firstFew(invocation, writes, (write) => fitted(invocation, writeLines(write, words, true))),
  });
}
