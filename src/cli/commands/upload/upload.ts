import { resolve } from 'node:path';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import type { ImportRequest } from '../../../domain/import-request.js';
import { refOf } from '../../../domain/saber.js';
import { parseTimetable } from '../../../domain/timetable.js';
import type { Connection } from '../../../engine/connection.js';
import { knownDirectory } from '../../../engine/places.js';
import { webPageOf } from '../../../engine/web-page.js';
import { type Entry, hasLocation, isFailed, isPublic } from '../../../features/upload/entry.js';
import { type ImportPlan, planImport, type PlanSummary, summarize } from '../../../features/upload/plan.js';
import { checkReportPath, writeReport } from '../../../features/upload/report.js';
import { type ImportReport, runImport } from '../../../features/upload/upload.js';
import { detailLines, truncate } from '../../../present/columns.js';
import { safeLine } from '../../../present/safe.js';
import { sheetWarnings } from '../../../present/upload/sheet.js';
import {
  entryMarks,
  entryReason,
  entryTitle,
  planRows,
  reasonText,
  tallyText,
} from '../../../present/upload/upload.js';
import { planWarnings, reportWarnings } from '../../../present/upload/warnings.js';
import { columnsFromFlags, fieldsFromFlags } from '../../field-values.js';
import type { Invocation } from '../../invocation.js';
import type { Listing } from '../../printer.js';
import { agrees, canPrompt } from '../../prompt.js';
import type { UPLOAD_OPTIONS } from './definitions.js';

export async function upload(invocation: Invocation<typeof UPLOAD_OPTIONS>): Promise<ExitCode> {
  const { options, output, words, t } = invocation;
  const request = requestFrom(invocation);
  const isDryRun = options.dryRun;
  // baobaxia-publica separates people with commas, and catalogues write `Silva, Maria`.
  const [name, other] = request.fields.contributor ?? [];
  if (name?.includes(',') && !other) output.warn({ kind: 'upload_comma_names', name });
  const saveReport = await reportSaver(invocation);
  const connection = await invocation.connection();
  const tell = resultTeller(invocation);

  const { plan, survey } = await planImport(connection, request, {
    isDryRun,
    isHurried: !isDryRun,
    onLongListing: ({ items, bytes }) =>
      output.note(t('upload.long_listing', { count: items, size: words.format.bytes(bytes) })),
    onGathered({ sheet, entries }) {
      if (sheet) sheetWarnings(sheet).forEach((warning) => output.warn(warning));
      // With no usable row there is no document to carry the causes.
      if (output.format === 'json' && sheet && !entries.some(({ origin }) => origin)) {
        entries.forEach((entry) => output.warn({ kind: 'row_failed', reason: entryReason(entry, words) }));
      }
      entries.forEach(tell);
    },
  });
  plan.entries.forEach(tell);
  const summary = summarize(plan);

  if (isDryRun) {
    await saveReport(connection, plan);
    await printResults(invocation, plan.entries, { import: null, plan: summary });
    showPlan(invocation, plan, summary);
    output.note(t('upload.dry_run'));
    return summary.failed > 0 ? EXIT.partial : EXIT.done;
  }
  showPlan(invocation, plan, summary);
  const report = await runImport(connection, await askAboutResending(invocation, plan), {
    survey,
    onResult: tell,
  });
  if (output.format !== 'terminal') await printResults(invocation, report.entries, { import: report.id });
  showEnding(invocation, connection, report);
  await saveReport(connection, { ...plan, entries: report.entries });
  if (report.stoppedBy) throw report.stoppedBy;
  return exitCodeOf(report.entries);
}

/** Somebody may have deleted them for a reason. Without a terminal they go, since people wipe a disk after exit 0. */
async function askAboutResending(invocation: Invocation, plan: ImportPlan): Promise<ImportPlan> {
  const isResending = plan.entries.some(({ wasDeleted, result }) => wasDeleted && result === 'planned');
  if (!isResending || invocation.options.yes || !canPrompt(invocation)) return plan;
  if (await agrees(invocation, invocation.t('upload.ask_resend'), '--yes')) return plan;
  return { ...plan, request: { ...plan.request, neverResends: true } };
}

async function reportSaver({
  options,
  host,
  output,
  words,
  t,
}: Invocation<typeof UPLOAD_OPTIONS>): Promise<(connection: Connection, plan: ImportPlan) => Promise<void>> {
  const named = options.report;
  if (named === undefined) return () => Promise.resolve();
  const path = resolve(host.cwd, named);
  await checkReportPath(path, words.locale, Boolean(options.yes));
  return async (connection, plan) => {
    const copy = await writeReport(connection, plan, path, ({ reason }) =>
      reason ? reasonText(reason, words) : '',
    );
    if (copy) output.warn({ kind: 'upload_report_kept', path: named, copy });
    output.note(t('upload.report_saved', { path: named }));
  };
}

function showPlan(
  { options, output, words }: Invocation<typeof UPLOAD_OPTIONS>,
  plan: ImportPlan,
  summary: PlanSummary,
): void {
  if (options.dryRun || summary.planned > 1) {
    const lines = detailLines(planRows(plan, summary, words), output.width, output.errorStyle);
    output.note((options.dryRun && output.isTerminal ? ['', ...lines] : lines).join('\n'));
  }
  planWarnings(plan, summary, words).forEach((warning) => output.warn(warning));
}

function showEnding({ output, words, t }: Invocation, connection: Connection, report: ImportReport): void {
  const { id, entries, stoppedBy } = report;
  const tally = tallyText(entries, words);
  reportWarnings(report).forEach((warning) => output.warn(warning));
  output.note(id ? t('upload.ended', { id, tally }) : `${tally}.`);
  if (!id && !stoppedBy && entries.some(({ result }) => result === 'skipped'))
    output.note(t('upload.none_made'));
  const [first, second] = entries;
  if (first?.reason && !second && !isFailed(first)) output.note(reasonText(first.reason, words));
  if (first?.item && entries.every(({ item }) => item?.smid === first.item?.smid)) {
    output.note(webPageOf(first.item, knownDirectory(connection), connection.site, words.locale));
  }
  if (!stoppedBy && entries.some(isFailed)) output.note(t(id ? 'upload.see_failures' : 'upload.try_again'));
}

function exitCodeOf(entries: Entry[]): ExitCode {
  const failed = entries.filter(isFailed);
  if (failed.length === 0) return EXIT.done;
  const isUnknown = failed.every(
    ({ reason }) => reason?.is === 'failure' && reason.kind === 'write_unconfirmed',
  );
  return isUnknown ? EXIT.tryLater : EXIT.partial;
}

function requestFrom({ args, options, words: { locale } }: Invocation<typeof UPLOAD_OPTIONS>): ImportRequest {
  const sheet = options.sheet;
  if (args.length === 0 && !sheet) {
    throw new Failure('missing_argument', { name: '<paths>', help: 'bbx upload --help' });
  }
  if ((options.column || options.encoding) && !sheet) throw new Failure('flag_missing', { flag: '--sheet' });
  const rate = options.limitRate;
  return {
    paths: args,
    fields: fieldsFromFlags(options, locale),
    locale,
    sheet,
    columns: columnsFromFlags(options.column),
    group: options.group,
    usesGps: options.useGps,
    stripsLocation: options.keepLocation ? false : options.stripLocation,
    addsWebCopy: options.webCopy,
    usesYtDlp: options.ytDlp,
    isQuick: options.quick,
    neverResends: options.noResend,
    exclude: options.exclude,
    usesFolderTags: options.folderTags,
    encoding: options.encoding,
    minAgeSeconds: options.minAge,
    timetable: rate === undefined ? undefined : parseTimetable(rate),
    report: options.report,
  };
}

const ROWS_ON_A_TERMINAL = 200;

async function printResults(
  { output, words }: Invocation,
  entries: readonly Entry[],
  head: object,
): Promise<void> {
  const json = (entry: Entry): object => ({
    path: entry.path,
    result: entry.result,
    smid: entry.item?.smid ?? null,
    title: entryTitle(entry) ?? null,
    reason: entryReason(entry, words) || null,
    ref: entry.item ? refOf(entry.item) : null,
    has_location: hasLocation(entry) ?? null,
    is_public: isPublic(entry) ?? null,
    row: entry.row?.number,
    type: entry.becomes?.type,
    fields: entry.result === 'planned' ? entry.becomes?.fields : undefined,
  });
  const { t } = words;
  const listing: Listing<Entry> = {
    arrange: (rows) => rows.slice(0, ROWS_ON_A_TERMINAL),
    columns: [
      { header: t('upload.column.file'), value: ({ path }) => path, flexible: true },
      { header: t('upload.column.result'), value: ({ result }) => t(`upload.result.${result}`) },
      { header: t('upload.column.marks'), value: (entry) => entryMarks(entry, words) },
      {
        header: t('upload.column.about'),
        value: (entry) => entryReason(entry, words) || (entryTitle(entry) ?? ''),
        flexible: true,
      },
    ],
    fields: (entry) => [
      entry.path,
      entry.result,
      entry.item?.smid,
      entryTitle(entry),
      entryReason(entry, words),
    ],
    json,
    empty: output.isTerminal ? t('upload.no_files') : undefined,
  };
  await output.list({ ...listing, rows: entries }, (results) => ({ ...head, results }));
  if (output.isTerminal && entries.length > ROWS_ON_A_TERMINAL)
    output.note(t('upload.more', { count: entries.length - ROWS_ON_A_TERMINAL }));
}

/** Tells each entry's result on standard error: a line a file for a terminal, and failures, once, for anyone. */
function resultTeller({ host, output, words, t }: Invocation): (entry: Entry) => void {
  const { good, bad, dim } = output.errorStyle;
  const told = new Set<string>();

  function complain(entry: Entry): void {
    const reason = entryReason(entry, words);
    const key = `${entry.path}\0${reason}`;
    if (output.format === 'json' || told.has(key)) return;
    told.add(key);
    const path = safeLine(entry.path);
    const text = entry.row || reason.includes(path) ? reason : `${path}: ${reason}`;
    output.say(`${bad(host.stderr.isTTY ? '✗' : t('output.error'))} ${text}`);
  }

  function announce({ path, item }: Entry): void {
    const room = (host.stderr.columns || 80) - (item?.smid.length ?? 0) - 5;
    output.note(`${good('✓')} ${truncate(path, room)}  ${dim(safeLine(item?.smid ?? ''))}`);
  }

  return (entry) => {
    if (entry.result === 'failed') complain(entry);
    else if (entry.result === 'uploaded' && host.stderr.isTTY) announce(entry);
  };
}
