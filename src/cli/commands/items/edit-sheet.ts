import { resolve } from 'node:path';
import { headerOf } from '../../../domain/columns.js';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import type { JsonObject } from '../../../domain/json.js';
import type { Connection } from '../../../engine/connection.js';
import {
  applySheetEdit,
  planSheetEdit,
  type RowEdit,
  type SheetEdit,
} from '../../../features/items/edit-sheet.js';
import { inspect } from '../../../files/walk.js';
import type { Words } from '../../../present/i18n.js';
import { differenceLines, editReason } from '../../../present/items/edit.js';
import { sheetWarnings } from '../../../present/upload/sheet.js';
import { columnsFromFlags } from '../../field-values.js';
import type { Invocation } from '../../invocation.js';
import { confirm } from '../../prompt.js';
import type { MIDIA_EDIT_OPTIONS } from './definitions.js';
import { noteWayBack, finishHiding } from './many.js';

export async function editFromSheet(invocation: Invocation<typeof MIDIA_EDIT_OPTIONS>): Promise<ExitCode> {
  const { args, host, options, output, words, t } = invocation;
  const [folder, extra] = args;
  if (extra ?? (folder && inspect({ path: folder, location: resolve(host.cwd, folder) }).is !== 'folder'))
    throw new Failure('conflicting_options', { first: '--sheet', second: 'REF' });
  const connection = await invocation.connection();
  const plan = await planSheetEdit(connection, {
    path: options.sheet ?? '',
    locale: words.locale,
    encoding: options.encoding,
    folder,
    force: options.force,
    columns: columnsFromFlags(options.column),
  });
  await showPlan(invocation, plan);
  if (plan.edits.every(({ result, isStale }) => (result === 'failed' && !isStale) || result === 'skipped')) {
    throw new Failure('sheet_unusable', { path: plan.sheet.path });
  }

  const planned = counted(plan.edits, 'planned');
  const isSent = planned > 0 && !options.dryRun;
  if (isSent) await confirm(invocation, t('sheet.edit.confirm', { count: planned }));
  const { edits, actionId } = isSent ? await send(invocation, connection, plan) : { edits: plan.edits };

  await output.print({ json: () => ({ results: edits.map((edit) => editJson(edit, words)) }) });
  output.note(summary(edits, words));
  if (counted(edits, 'updated') > 0) noteWayBack(invocation, actionId);
  const isShown = isSent && (await finishHiding(invocation, edits));
  return counted(edits, 'failed') > 0 || isShown ? EXIT.partial : EXIT.done;
}

async function showPlan(invocation: Invocation, { sheet, edits, blanks }: SheetEdit): Promise<void> {
  const { output, words } = invocation;
  for (const edit of edits) {
    if (edit.result !== 'planned') continue;
    await output.print({
      pipe: () =>
        edit.differences.map(({ field, before, after }) => [
          edit.row,
          edit.ref,
          headerOf(field),
          before,
          after,
        ]),
      terminal: () => [...differenceLines(edit, output.width, output.style, words), ''],
    });
  }
  for (const warning of sheetWarnings(sheet)) output.warn(warning);
  const exposed = edits.filter(({ result, changes }) => result === 'planned' && changes.is_public).length;
  if (exposed > 0) output.warn({ kind: 'edit_makes_public', count: exposed });
  if (blanks > 0) output.warn({ kind: 'sheet_edit_blanks', count: blanks });
  warnOfFailed(invocation, edits);
}

async function send(
  invocation: Invocation,
  connection: Connection,
  plan: SheetEdit,
): Promise<{ edits: RowEdit[]; actionId?: string }> {
  const { output, words } = invocation;
  const sent = new Map<number, RowEdit>();
  const edits = (): RowEdit[] => plan.edits.map((edit) => sent.get(edit.row) ?? edit);
  try {
    const { actionId } = await applySheetEdit(connection, plan, (edit) => {
      sent.set(edit.row, edit);
    }).finally(() => warnOfFailed(invocation, [...sent.values()]));
    return { edits: edits(), actionId };
  } catch (error) {
    output.note(summary(edits(), words));
    throw error;
  }
}

function warnOfFailed({ output, words }: Invocation, edits: RowEdit[]): void {
  const failed = edits.filter(({ result }) => result === 'failed');
  output.warnAll(
    failed.map((edit) => ({
      kind: 'row_failed',
      cause: edit.failure?.kind ?? edit.problems.map(({ kind }) => kind).join(),
      row: edit.row,
      reason: editReason(edit, words),
    })),
  );
}

function summary(edits: RowEdit[], { t }: Words): string {
  const results = ['updated', 'planned', 'unchanged', 'skipped', 'failed'] as const;
  const counts = results.map((result) => ({ result, count: counted(edits, result) }));
  return counts
    .flatMap(({ result, count }) => (count > 0 ? t(`sheet.edit.${result}`, { count }) : []))
    .join(' ');
}

function counted(edits: RowEdit[], result: RowEdit['result']): number {
  return edits.filter((edit) => edit.result === result).length;
}

function editJson(edit: RowEdit, words: Words): JsonObject {
  const { row, ref, item, result, differences } = edit;
  return {
    row,
    ref: item?.ref ?? ref,
    smid: item?.smid ?? null,
    title: item?.title ?? null,
    result,
    changes: differences.map(({ field, ...values }) => ({ field: headerOf(field), ...values })),
    reason: editReason(edit, words) || null,
  };
}
