import { refOf } from '../../../domain/saber.js';
import { wrap } from '../../../present/columns.js';
import { detailLines } from '../../../present/details.js';
import { importRows, pastReason, sourceText } from '../../../present/import-history.js';
import { safeLine } from '../../../present/safe.js';
import { type ImportDetails, listImports, showImport } from '../../../usecases/import/index.js';
import type { Invocation } from '../../invocation.js';
import { tabSeparated } from '../../output.js';

export async function list(invocation: Invocation): Promise<void> {
  const { t, format } = invocation.words;
  await invocation.output.list({
    rows: listImports(await invocation.connection()),
    columns: [
      { header: t('imports.id'), value: ({ id }) => id },
      { header: t('imports.started'), value: ({ started }) => format.dateTime(started), dim: true },
      { header: t('imports.state'), value: ({ state }) => t(`imports.state.${state}`) },
      { header: t('field.files'), value: ({ uploaded }) => format.number(uploaded), alignRight: true },
      {
        header: t('imports.size'),
        value: ({ bytes }) => format.bytes(bytes),
        alignRight: true,
        optional: true,
      },
      { header: t('imports.source'), value: (past) => sourceText(past), flexible: true },
    ],
    fields: (row) => [row.id, row.started, row.state, row.uploaded, row.bytes, row.failed, sourceText(row)],
    empty: t('failure.no_imports'),
  });
}

export async function show(invocation: Invocation): Promise<void> {
  const { args, output, words } = invocation;
  const details = showImport(await invocation.connection(), args[0]);
  const { files, failures, ...past } = details;
  if (output.isTerminal && !output.mode.json) return showOnTerminal(invocation, details);
  const results = [
    ...files.map(({ file: { path }, item }) => {
      return { path, result: 'uploaded', smid: item.smid, title: item.title, reason: null, ref: refOf(item) };
    }),
    ...failures.map((failure) => {
      const reason = pastReason(failure, words);
      return { path: failure.path, result: 'failed', smid: null, title: null, reason, ref: null };
    }),
  ];
  if (output.mode.json) return output.json({ import: past.id, ...past, results });
  await output.lines(
    results.map(({ path, result, smid, title, reason }) => tabSeparated([path, result, smid, title, reason])),
  );
}

/** What matters most comes last, where a long list cannot push it off the screen. */
async function showOnTerminal({ output, words }: Invocation, details: ImportDetails): Promise<void> {
  const { t } = words;
  await output.list({
    rows: details.files,
    columns: [
      { header: t('import.column.file'), value: ({ file }) => file.path, flexible: true },
      { header: t('field.smid'), value: ({ item }) => item.smid, dim: true },
      { header: t('field.title'), value: ({ item }) => item.title, flexible: true },
    ],
    fields: () => [],
    empty: t('imports.nothing_sent'),
  });
  const failures = details.failures.flatMap((failure) => [
    `${output.style.bad('✗')} ${safeLine(failure.path)}`,
    ...wrap(pastReason(failure, words), output.width - 2).map((line) => `  ${line}`),
  ]);
  await output.lines(['', ...detailLines(importRows(details, words), output.width, output.style)]);
  if (failures.length > 0) await output.lines(['', ...failures]);
}
