import { resolve } from 'node:path';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import type { Connection } from '../../../engine/connection.js';
import {
  type Check,
  isLacking,
  isSkipped,
  type OperationCheck,
  runDoctor,
} from '../../../features/setup/doctor.js';
import { COLUMN_GAP, fit, widthOf, wrap } from '../../../present/columns.js';
import { wordsFor } from '../../../present/i18n.js';
import { splitCommand } from '../../../present/prose.js';
import { withoutPrivateFacts, wordCheck } from '../../../present/setup/doctor.js';
import { VERSION } from '../../../version.js';
import type { Invocation } from '../../invocation.js';
import type { DOCTOR_OPTIONS } from './definitions.js';

const MARKS = { ok: '✓', warn: '!', fail: '✗' };
const COLOURS = { ok: 'good', warn: 'accent', fail: 'bad' } as const;

export async function doctor(invocation: Invocation<typeof DOCTOR_OPTIONS>): Promise<ExitCode> {
  const { store, host, options, output, words } = invocation;
  let connection: Connection | undefined;
  const found = await runDoctor(
    store,
    host.env,
    async () => (connection = await invocation.silentConnection()),
  );
  const { checks, operations, habits = null, programs } = found;
  const code = checks.some(({ status }) => status === 'fail') ? EXIT.failed : EXIT.done;
  const shown = checks.filter(({ status }) => !output.isQuiet || status === 'fail');
  // People share this document, so its advice names no profile or address.
  const plain = output.format === 'json' ? wordsFor(words.locale) : words;
  const safe = checks.map((check) => wordCheck(withoutPrivateFacts(check), plain));
  await output.print({
    json: () => ({ version: VERSION, checks: safe, operations, habits, programs }),
    pipe: () =>
      shown
        .map((check) => wordCheck(check, words))
        .map(({ name, status, message, next }) => [name, status, message, next]),
    terminal: () => checkLines(invocation, shown),
  });
  const notable = operations.filter((each) => options.all || each.status === 'adapted' || isLacking(each));
  if (notable.length > 0 && output.isChatty) await showOperations(invocation, notable);
  if (options.report !== undefined) {
    const { writeReport } = await import('../../../features/setup/report.js');
    // Only a mucua that was reached has habits.
    await writeReport(resolve(host.cwd, options.report), found, habits ? connection : undefined);
    output.note(words.t('doctor.report_saved', { path: options.report }));
  }
  return code;
}

function checkLines({ output: { style, width }, words }: Invocation, checks: Check[]): string[] {
  const labelOf = ({ name }: Check): string => words.t(`doctor.check.${name}`);
  const labelWidth = Math.max(...checks.map((check) => widthOf(labelOf(check)))) + COLUMN_GAP;
  const indent = labelWidth + 2;
  const linesOf = (check: Check): string[] => {
    const { status, message, next = '' } = wordCheck(check, words);
    const head = `${style[COLOURS[status]](MARKS[status])} ${fit(labelOf(check), labelWidth)}`;
    const { prose: advice, command } = splitCommand(next);
    const prose = [
      ...wrap(message, width - indent),
      ...wrap(advice, width - indent)
        .filter(Boolean)
        .map(style.dim),
    ];
    // The command is never wrapped, so that it can be copied.
    return [
      ...prose.map((line, index) => (index === 0 ? head : ' '.repeat(indent)) + line),
      ...(command ? [command] : []),
    ];
  };
  const names = checks.filter(isSkipped).map(labelOf).join(', ');
  return [
    ...checks.filter((check) => !isSkipped(check)).flatMap(linesOf),
    ...(names ? wrap(words.t('doctor.skipped_names', { names }), width).map(style.dim) : []),
  ];
}

async function showOperations({ output, t }: Invocation, rows: OperationCheck[]): Promise<void> {
  const callOf = ({ call, rivals }: OperationCheck): string => rivals?.join(', ') ?? call;
  if (output.isTerminal) await output.lines(['']);
  await output.list({
    rows,
    columns: [
      { header: t('doctor.operation'), value: ({ name }) => name },
      { header: t('field.status'), value: ({ status }) => t(`doctor.operation.${status}`) },
      { header: t('doctor.call'), value: callOf, flexible: true },
    ],
    fields: (row) => [`operations.${row.name}`, row.status, callOf(row)],
  });
}
