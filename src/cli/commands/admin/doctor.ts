import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { COLUMN_GAP, fit, widthOf, wrap } from '../../../present/columns.js';
import { withoutPrivateFacts, wordCheck, type WordedCheck } from '../../../present/doctor.js';
import { examine, type OperationCheck } from '../../../usecases/doctor/examine.js';
import { VERSION } from '../../../version.js';
import type { Invocation } from '../../invocation.js';
import { tabSeparated } from '../../output.js';

const MARKS = { ok: '✓', warn: '!', fail: '✗' };
const COLOURS = { ok: 'good', warn: 'accent', fail: 'bad' } as const;

export async function doctor(invocation: Invocation): Promise<ExitCode> {
  const { store, flags, output, words } = invocation;
  const { checks, operations } = await examine(store, () => invocation.silentConnection());
  const code = checks.some(({ status }) => status === 'fail') ? EXIT.failed : EXIT.done;
  if (output.mode.json) {
    const safe = checks.map((check) => wordCheck(withoutPrivateFacts(check), words));
    await output.json({ version: VERSION, checks: safe, operations });
    return code;
  }

  const shown = checks
    .filter(({ status }) => !output.mode.quiet || status === 'fail')
    .map((check) => wordCheck(check, words));
  await output.lines(
    output.isTerminal
      ? checkLines(invocation, shown)
      : shown.map(({ name, status, message, next }) => tabSeparated([name, status, message, next])),
  );
  const notable = operations.filter(
    ({ status }) => flags.has('all') || status === 'adapted' || status === 'missing',
  );
  if (notable.length > 0 && !output.mode.quiet) await showOperations(invocation, notable);
  return code;
}

function checkLines({ output: { style, width }, words }: Invocation, checks: WordedCheck[]): string[] {
  const labelOf = ({ name }: WordedCheck): string => words.t(`doctor.check.${name}`);
  const labelWidth = Math.max(...checks.map((check) => widthOf(labelOf(check)))) + COLUMN_GAP;
  const indent = labelWidth + 2;
  return checks.flatMap((check) => {
    const head = `${style[COLOURS[check.status]](MARKS[check.status])} ${fit(labelOf(check), labelWidth)}`;
    // A command is left on one line, so that it can be copied.
    const advice = /bbx config|--trust/.test(check.next ?? '')
      ? [check.next ?? '']
      : wrap(check.next ?? '', width - indent);
    const lines = [...wrap(check.message, width - indent), ...advice.filter(Boolean).map(style.dim)];
    return lines.map((line, index) => (index === 0 ? head : ' '.repeat(indent)) + line);
  });
}

async function showOperations({ output, words: { t } }: Invocation, rows: OperationCheck[]): Promise<void> {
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
    empty: '',
  });
}
