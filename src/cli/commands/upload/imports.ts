import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { refOf } from '../../../domain/saber.js';
import {
  findImport,
  forgetImport,
  type ImportDetails,
  listImports,
  showImport,
} from '../../../features/upload/imports.js';
import { undoImport, type Undone } from '../../../features/upload/undo.js';
import { VERDICTS, verifyImport } from '../../../features/upload/verify.js';
import { detailLines, wrap } from '../../../present/columns.js';
import { explain } from '../../../present/explain.js';
import { safeLine } from '../../../present/safe.js';
import {
  importRows,
  pastReason,
  sourceText,
  takenOutColumns,
  takenOutLines,
} from '../../../present/upload/upload.js';
import { answerText, verdictsText } from '../../../present/upload/verify.js';
import type { Invocation } from '../../invocation.js';
import type { Listing } from '../../printer.js';
import { confirm } from '../../prompt.js';
import { confirmRemoval, keepOptions } from '../items/delete.js';
import type { UNDO_OPTIONS, VERIFY_OPTIONS } from './definitions.js';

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
  const { files, failures, takenOut, ...past } = details;
  const results = [
    ...files.map(({ file: { path }, item }) => {
      return { path, result: 'uploaded', smid: item.smid, title: item.title, reason: null, ref: refOf(item) };
    }),
    ...failures.map((failure) => {
      const reason = pastReason(failure, words);
      return { path: failure.path, result: 'failed', smid: null, title: null, reason, ref: null };
    }),
  ];
  await output.print({
    json: () => ({ import: past.id, ...past, results, taken_out: takenOut }),
    pipe() {
      const records = new Map(takenOut.map((record) => [record.path, record]));
      const listed = new Set(results.map(({ path }) => path));
      const skipped = takenOut
        .filter(({ path }) => !listed.has(path))
        .map(({ path, smid }) => ({ path, result: 'skipped', smid, title: null, reason: null }));
      return [...results, ...skipped].map(({ path, result, smid, title, reason }) => {
        const kept = takenOutColumns(records.get(path)).map((values) => values.join('; '));
        return [path, result, smid, title, reason, ...kept];
      });
    },
    terminal: () => showOnTerminal(invocation, details),
  });
}

/** What matters most comes last, where a long list cannot push it off the screen. */
async function showOnTerminal({ output, words }: Invocation, details: ImportDetails): Promise<void> {
  const { t } = words;
  await output.list({
    rows: details.files,
    columns: [
      { header: t('upload.column.file'), value: ({ file }) => file.path, flexible: true },
      { header: t('field.smid'), value: ({ item }) => item.smid, dim: true },
      { header: t('field.title'), value: ({ item }) => item.title, flexible: true },
    ],
    empty: t('imports.nothing_sent'),
  });
  if (details.takenOut.length > 0)
    await output.lines([
      '',
      output.style.bold(t('imports.taken_out')),
      ...details.takenOut.flatMap(takenOutLines),
    ]);
  const failures = details.failures.flatMap((failure) => [
    `${output.style.bad('✗')} ${safeLine(failure.path)}`,
    ...wrap(pastReason(failure, words), output.width - 2).map((line) => `  ${line}`),
  ]);
  await output.lines(['', ...detailLines(importRows(details, words), output.width, output.style)]);
  if (failures.length > 0) await output.lines(['', ...failures]);
}

export async function undo(invocation: Invocation<typeof UNDO_OPTIONS>): Promise<ExitCode> {
  const { args, options, output, t, words } = invocation;
  const connection = await invocation.connection();
  const past = showImport(connection, args[0]);
  const { id, uploaded: count } = past;
  if (past.state === 'undone') {
    await output.done(t('imports.already_undone', { id }), { import: id, items: [] });
    return EXIT.done;
  }
  await confirmRemoval(invocation, t('imports.confirm_undo', { id, count, source: sourceText(past) }));

  const results = await undoImport(connection, id, { ...keepOptions(invocation), isForced: options.force });
  const items = results.map(({ item: { smid, title }, result, failure }) => {
    return { smid, title, result, reason: failure ? Object.values(explain(failure, words)).join(' ') : null };
  });
  const countOf = (wanted: Undone['result']): number =>
    items.filter(({ result }) => result === wanted).length;

  await output.print({
    pipe: () => items.map(({ smid, result, title, reason }) => [smid, result, title, reason]),
  });
  for (const { item, result, failure } of results) {
    const { title, smid, kind: noun } = item;
    if (failure && !output.rowsAreRead) {
      const reason = Object.values(explain(failure, words)).join(' ');
      output.warnOfItem({ kind: 'imports_not_removed', cause: failure.kind, title, reason });
    }
    if (result === 'kept') output.warnOfItem({ kind: 'imports_catalogued', title, smid, id });
    if (result === 'emptied') output.warnOfItem({ kind: 'upload_adopted_empty', title, smid, noun });
  }
  if (countOf('detached') > 0) output.note(t('imports.kept', { count: countOf('detached') }));
  const [summary, failed] = [t('imports.undone', { id, count: countOf('deleted') }), countOf('failed')];
  if (failed === 0 || output.format === 'json') await output.done(summary, { import: id, items });
  else output.note(`${summary} ${t('many.failed', { count: failed })}`);
  return failed > 0 ? EXIT.partial : EXIT.done;
}

export async function verify(invocation: Invocation<typeof VERIFY_OPTIONS>): Promise<ExitCode> {
  const { args, options, output, t, words } = invocation;

  const verification = await verifyImport(await invocation.connection(), args[0], {
    downloads: !options.noDownload,
    onAmount: (amount) => output.note(t('imports.reading', { amount: t('upload.amount', amount) })),
  });
  const { id, request, state, files, mayErase } = verification;
  const items = files.map(({ path, item, verdict: status, isCleaned: is_cleaned }) => {
    const { smid = null, title = null } = item ?? {};
    return { path, status, is_cleaned, smid, title, ref: item ? refOf(item) : null };
  });

  const listing: Listing<(typeof items)[number]> = {
    // The worst come last, where a long list cannot push them off the screen.
    arrange: (rows) => VERDICTS.flatMap((verdict) => rows.filter(({ status }) => status === verdict)),
    columns: [
      { header: t('upload.column.file'), value: ({ path }) => path, flexible: true },
      { header: t('imports.state'), value: ({ status }) => t(`imports.verdict.${status}`) },
      { header: t('field.smid'), value: ({ smid }) => smid ?? '', dim: true },
    ],
    fields: ({ path, status, smid, title }) => [path, status, smid, title],
    empty: t('imports.nothing_sent'),
  };
  await output.list({ ...listing, rows: items }, (list) => ({
    import: id,
    state,
    may_erase: mayErase === 'yes',
    items: list,
  }));
  if (files.length > 0)
    output.note(
      t('imports.verified', {
        id,
        source: verification.compared.join(', ') || sourceText({ request }),
        tally: verdictsText(files, words),
      }),
    );
  const answer = answerText(verification, words);
  if (mayErase === 'no') output.warn({ kind: 'imports_keep_originals', answer });
  else if (mayErase === 'yes') await output.done(answer);
  else output.note(answer);
  return mayErase === 'no' ? EXIT.failed : EXIT.done;
}

export async function forget(invocation: Invocation): Promise<void> {
  const { args, output, t } = invocation;
  const connection = await invocation.connection();
  const past = findImport(connection, args[0] ?? '');
  const { id, uploaded: count } = past;
  await confirm(invocation, t('imports.confirm_forget', { id, count, source: sourceText(past) }));
  await forgetImport(connection, past);
  await output.done(t('imports.forgotten', { id }), { import: id, forgotten: true });
}
