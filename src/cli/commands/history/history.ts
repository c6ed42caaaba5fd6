import { subjectOf } from '../../../domain/history.js';
import type { JsonObject } from '../../../domain/json.js';
import { refOf } from '../../../domain/saber.js';
import { listHistory, type PastAction, type PastWrite, showAction } from '../../../features/history/list.js';
import { clearHistory } from '../../../features/history/undo.js';
import { showImport } from '../../../features/upload/imports.js';
import { detailLines, wrap } from '../../../present/columns.js';
import { errorOf, explain } from '../../../present/explain.js';
import {
  actionRows,
  actionText,
  resultText,
  stepsOf,
  troubleText,
  valueText,
  writeLines,
} from '../../../present/history/history.js';
import type { Words } from '../../../present/i18n.js';
import { safeLine } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';
import type { PipeRow } from '../../printer.js';
import { confirm } from '../../prompt.js';
import type { HISTORY_OPTIONS } from './definitions.js';

const ROWS_ON_A_TERMINAL = 20;

export async function list(invocation: Invocation<typeof HISTORY_OPTIONS>): Promise<void> {
  const { options, output, words, t } = invocation;
  const isForEyes = output.format === 'terminal';
  const limit = options.limit ?? (isForEyes && !options.since ? ROWS_ON_A_TERMINAL : Infinity);
  const found = listHistory(await invocation.connection(), {
    since: options.since ? new Date(options.since) : undefined,
    failed: options.failed,
    limit: limit + 1,
  });
  const rows = found.slice(0, limit);
  if (isForEyes && options.failed && rows.length > 0) {
    // A reason is a sentence, which no column could hold.
    const lines = rows.flatMap((row) => [
      `${row.id}  ${words.format.dateTime(row.at)}  ${resultText(row, words)}  ${actionText(row, words)}`,
      `  ${troubleText(row, words)}`,
    ]);
    await output.lines(fitted(invocation, lines));
  } else {
    await output.list({
      rows,
      columns: [
        { header: t('history.id'), value: ({ id }) => id },
        { header: t('history.when'), value: ({ at }) => words.format.dateTime(at), dim: true },
        { header: t('history.outcome'), value: (row) => resultText(row, words) },
        { header: t('history.action'), value: (row) => actionText(row, words), flexible: true },
      ],
      fields: (row) => [
        row.id,
        row.at,
        row.command,
        row.result,
        row.undoable,
        row.subject,
        row.count,
        troubleText(row, words),
      ],
      json: (row) => actionJson(row, words),
      empty: t(options.failed ? 'history.no_failures' : 'history.empty'),
    });
  }
  if (found.length > limit) output.note(t('history.more'));
}

export async function show(invocation: Invocation): Promise<void> {
  const { args, output, words } = invocation;
  const connection = await invocation.connection();
  const action = showAction(connection, args[0] ?? '');
  if (action.kind === 'import') {
    if (output.format !== 'json')
      return (await import('../upload/imports.js')).show({ ...invocation, args: [action.id] });
    const files = showImport(connection, action.id).files.map(({ file, item }) => ({
      path: file.path,
      ref: refOf(item),
    }));
    return output.json({ ...actionJson(action, words), files });
  }
  const { writes, outcomes } = action;

  const reasons = outcomes.map(({ subject, failure }) => ({
    subject,
    result: failure ? ('failed' as const) : ('done' as const),
    reason: failure ? Object.values(explain(failure, words)).join(' ') : '',
  }));

  const lines = (): string[] => [
    ...writes.flatMap((write) => writeLines(write, words)),
    ...reasons.flatMap(({ subject, result, reason }) => [
      `${safeLine(subject || action.command)} (${words.t(`history.result.${result}`)})`,
      ...(reason ? [`  ${reason}`] : []),
    ]),
  ];
  await output.print({
    json: () => ({
      ...actionJson(action, words),
      writes: writes.map((write) => writeJson(write, words)),
      outcomes: outcomes.map(({ subject, failure }) => ({
        subject,
        error: failure ? errorOf(failure, words) : null,
      })),
    }),
    pipe: () => [
      ...writes.flatMap((write) => writeRows(write, words)),
      ...reasons.map(({ subject, result, reason }) => ['', subject, result, '', '', '', reason]),
    ],
    // What matters most comes last, where a long list cannot push it off the screen.
    terminal: () => [
      ...fitted(invocation, lines()),
      '',
      ...detailLines(actionRows(action, words), output.width, output.style),
    ],
  });
}

export async function clear(invocation: Invocation): Promise<void> {
  const { output, t } = invocation;
  const connection = await invocation.connection();
  await confirm(invocation, t('history.confirm_clear'));
  await output.done(t('history.cleared'), { cleared: await clearHistory(connection) });
}

/** Headings in bold, and what is indented wrapped under them. */
export function fitted({ output }: Invocation, lines: string[]): string[] {
  return lines.flatMap((line) =>
    line.startsWith('  ')
      ? wrap(line.trim(), output.width - 2).map((part) => `  ${part}`)
      : wrap(line, output.width).map(output.style.bold),
  );
}

/** For a pipe: ref, subject, result, part, before, after, reason. */
export function writeRows(write: PastWrite, words: Words): PipeRow[] {
  const { change, result, failure } = write;
  const steps = stepsOf(write).map(({ part, before, after }) => [part, valueText(before), valueText(after)]);
  const reason = failure && explain(failure, words).message;
  return (steps.length > 0 ? steps : [['', '', '']]).map((step) => [
    refIn(write),
    subjectOf(change),
    result,
    ...step,
    reason,
  ]);
}

export function writeJson(write: PastWrite, words: Words): JsonObject {
  const { change, result, undo, failure } = write;
  const error = failure ? errorOf(failure, words) : null;
  return { ref: refIn(write), subject: subjectOf(change), result, undo, changes: stepsOf(write), error };
}

function refIn({ change }: PastWrite): string | null {
  return 'item' in change ? refOf(change.item) : null;
}

function actionJson(action: PastAction, words: Words): JsonObject {
  const { id, at, command, result, undoable, isUndone, subject, count, failure } = action;
  const error = failure ? errorOf(failure, words) : null;
  return { id, at, command, result, undoable, undone: isUndone, subject, count, error };
}
