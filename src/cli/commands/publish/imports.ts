import { refOf } from '../../../domain/saber.js';
import { reasonText } from '../../../present/import.js';
import { importRows, sourceText } from '../../../present/import-history.js';
import { listImports, showImport } from '../../../usecases/import/history.js';
import type { Invocation } from '../../invocation.js';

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
      { header: t('imports.source'), value: sourceText, flexible: true },
    ],
    fields: (row) => [row.id, row.started, row.state, row.uploaded, row.bytes, row.failed, sourceText(row)],
    empty: t('failure.no_imports'),
  });
}

export async function show(invocation: Invocation): Promise<void> {
  const { args, output, words } = invocation;
  const { t } = words;
  const { files, failures, ...past } = showImport(await invocation.connection(), args[0]);
  const results = [
    ...files.map(({ file: { path }, item }) => {
      return {
        path,
        result: 'uploaded' as const,
        smid: item.smid,
        title: item.title,
        reason: null,
        ref: refOf(item),
      };
    }),
    ...failures.map(({ path, reason }) => {
      return {
        path,
        result: 'failed' as const,
        smid: null,
        title: null,
        reason: reasonText(reason, words),
        ref: null,
      };
    }),
  ];
  if (output.mode.json) return output.json({ import: past.id, ...past, results });
  if (output.isTerminal) await output.details(importRows(past, words), past).then(() => output.lines(['']));
  await output.list({
    rows: results,
    columns: [
      { header: t('import.column.file'), value: ({ path }) => path, flexible: true },
      { header: t('import.column.result'), value: ({ result }) => t(`import.result.${result}`) },
      { header: t('field.smid'), value: ({ smid }) => smid ?? '', dim: true },
      { header: t('import.column.about'), value: ({ title, reason }) => reason ?? title, flexible: true },
    ],
    fields: ({ path, result, smid, title, reason }) => [path, result, smid, title, reason],
    empty: t('imports.nothing_sent'),
  });
}
