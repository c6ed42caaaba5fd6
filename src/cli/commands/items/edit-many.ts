import { headerOf } from '../../../domain/columns.js';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import type { SaberKind } from '../../../domain/saber.js';
import { settleAndHold } from '../../../engine/doubts.js';
import {
  editMany,
  type EditRequest,
  isPublishingFinal,
  type ItemEdit,
  planEdits,
} from '../../../features/items/edit-many.js';
import { explain } from '../../../present/explain.js';
import { changeLines } from '../../../present/items/edit.js';
import { titleOf } from '../../../present/items/saber.js';
import type { Invocation } from '../../invocation.js';
import { confirm } from '../../prompt.js';
import type { DRY_RUN_OPTION } from './definitions.js';
import { firstFew, type Many, manyToChange, noteWayBack, resultJson, finishHiding } from './many.js';

type Editing = Invocation<[typeof DRY_RUN_OPTION]>;

export async function editItems(
  invocation: Editing,
  kind: SaberKind,
  request: EditRequest,
): Promise<ExitCode> {
  const many = await manyToChange(invocation, kind);
  if (!invocation.options.dryRun) many.items = await settleAndHold(many.connection, many.items);
  return carryOut(invocation, many, planEdits(many.items, request));
}

export async function carryOut(
  invocation: Editing,
  { connection, missing }: Omit<Many, 'items'>,
  plan: ItemEdit[],
  command?: string,
): Promise<ExitCode> {
  const { options, output, words, t } = invocation;
  const planned = plan.filter(({ result }) => result === 'planned');
  await showPlan(invocation, planned);
  if (await isPublishingFinal(connection, planned)) output.warn({ kind: 'publishing_is_final' });

  const sent = new Map<string, ItemEdit>();
  const edits = (): ItemEdit[] => plan.map((edit) => sent.get(edit.item.smid) ?? edit);
  const countOf = (wanted: ItemEdit['result']): number =>
    edits().filter(({ result }) => result === wanted).length + (wanted === 'failed' ? missing.length : 0);
  const summary = (): string =>
    (['updated', 'planned', 'unchanged', 'failed'] as const)
      .flatMap((result) => (countOf(result) > 0 ? t(`many.${result}`, { count: countOf(result) }) : []))
      .join(' ') || t('many.nothing');
  function onResult(edit: ItemEdit): void {
    const { item, failure } = edit;
    sent.set(item.smid, edit);
    if (!failure) return;
    const { message, next } = explain(failure, words);
    output.warnOfItem({
      kind: 'item_failed',
      cause: failure.kind,
      ref: `${titleOf(item, words)} (${item.smid})`,
      reason: `${message} ${next}`,
    });
  }

  let id: string | undefined;
  if (planned.length > 0 && !options.dryRun) {
    await confirm(invocation, t('sheet.edit.confirm', { count: planned.length }));
    ({ actionId: id } = await editMany(connection, planned, { command, onResult }).catch((error: unknown) => {
      output.note(summary());
      throw error;
    }));
  }

  const results = (): object[] => [
    ...edits().map(({ item, result, failure, differences }) => ({
      ...resultJson(item, result, failure, words),
      changes: differences.map(({ field, ...values }) => ({ field: headerOf(field), ...values })),
    })),
    ...missing.map((each) => ({ ...resultJson(each, 'failed', each.failure, words), changes: [] })),
  ];
  await output.print({ json: () => ({ results: results(), history: id ?? null }) });
  output.note(summary());
  if (countOf('updated') > 0) noteWayBack(invocation, id);
  const isShown = !options.dryRun && (await finishHiding(invocation, edits()));
  return countOf('failed') > 0 || isShown ? EXIT.partial : EXIT.done;
}

async function showPlan(invocation: Editing, planned: ItemEdit[]): Promise<void> {
  const { output, words } = invocation;
  if (output.isQuiet && !invocation.options.dryRun && invocation.options.yes) return;
  await output.print({
    pipe: () =>
      planned.flatMap(({ item, differences }) =>
        differences.map(({ field, before, after }) => [item.ref, headerOf(field), before, after]),
      ),
    terminal: () =>
      firstFew(invocation, planned, ({ item, differences }) =>
        changeLines(titleOf(item, words), differences, output.width, output.style, words),
      ),
  });
}
