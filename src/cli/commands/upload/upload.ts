import { resolve } from 'node:path';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import type { ImportRequest } from '../../../domain/import-request.js';
import { addIfNew } from '../../../domain/lists.js';
import { refOf } from '../../../domain/saber.js';
import { parseTimetable } from '../../../domain/timetable.js';
import type { Connection } from '../../../engine/connection.js';
import { knownDirectory } from '../../../engine/places.js';
import { webPageOf } from '../../../engine/web-page.js';
import {
  awaitsResending,
  type Entry,
  hasLocation,
  isFailed,
  isPublic,
  verdictOf,
} from '../../../features/upload/entry.js';
import {
  type ImportPlan,
  planImport,
  type PlanSummary,
  revisePlan,
  summarize,
} from '../../../features/upload/plan.js';
import { checkReportPath, writeReport } from '../../../features/upload/report.js';
import { type ImportReport, runImport } from '../../../features/upload/upload.js';
import { detailLines, truncate, wrap } from '../../../present/columns.js';
import { someOf, warningText } from '../../../present/explain.js';
import { wrapProse } from '../../../present/prose.js';
import { safeLine, shellWord } from '../../../present/safe.js';
import { sheetFlags } from '../../../present/upload/command.js';
import { gateForms, verdictLines, verdictText } from '../../../present/upload/gate.js';
import { sheetWarnings } from '../../../present/upload/sheet.js';
import {
  complaintOf,
  entryMarks,
  entryReason,
  entryTitle,
  planRows,
  reasonText,
  tallyText,
} from '../../../present/upload/upload.js';
import { planWarnings, reportWarnings, waitsForExifTool } from '../../../present/upload/warnings.js';
import { columnsFromFlags, fieldsFromFlags } from '../../field-values.js';
import type { Invocation } from '../../invocation.js';
import type { Listing } from '../../printer.js';
import { agrees, canPrompt, confirm } from '../../prompt.js';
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
  const tell = failureTeller(invocation);

  const { plan: first, survey } = await planImport(connection, request, {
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
      tell(entries);
    },
  });
  const plan = isDryRun ? first : await askAboutResending(invocation, first);
  const summary = summarize(plan);

  if (isDryRun) {
    await saveReport(connection, plan);
    await printResults(invocation, plan.entries, { import: null, plan: summary });
    showPlan(invocation, plan, summary, true);
    await warnOfUnapplied(invocation, connection, plan);
    if (!output.rowsAreRead) tell(plan.entries);
    output.note(t('upload.dry_run'));
    return summary.failed > 0 ? EXIT.partial : EXIT.done;
  }
  const mustAsk = summary.planned > 1 && summary.publicItems > 0 && canPrompt(invocation) && !options.yes;
  const said = showPlan(invocation, plan, summary, mustAsk);
  if (mustAsk)
    await confirm(
      invocation,
      t(summary.publicItems < summary.items ? 'upload.ask_publish_some' : 'upload.ask_publish', {
        count: summary.publicItems,
        items: summary.items,
      }),
    );
  const report = await runImport(connection, plan, {
    survey,
    onResult: (entry) => announce(invocation, entry),
  });
  if (output.format !== 'terminal') await printResults(invocation, report.entries, { import: report.id });
  showEnding(invocation, connection, report, said);
  await warnOfUnapplied(invocation, connection, { ...plan, entries: report.entries });
  const { id, entries, stoppedBy } = report;
  // What stopped the run is told last, by itself.
  if (!output.rowsAreRead)
    tell(entries.filter(({ reason }) => reason?.is !== 'failure' || reason.kind !== stoppedBy?.kind));
  // What somebody deleted is nothing to fix.
  const canFix = entries.some((entry) => isFailed(entry) && !entry.wasDeleted);
  if (!stoppedBy && canFix) output.note(t(id ? 'upload.see_failures' : 'upload.try_again'));
  const sentFiles = entries.filter(({ result, origin }) => result === 'uploaded' && origin?.location);
  if (!stoppedBy && !canFix && sentFiles.length > 1) output.note(t('upload.verify_first'));
  await saveReport(connection, { ...plan, entries });
  if (stoppedBy) throw stoppedBy;
  return exitCodeOf(entries);
}

/** Somebody may have deleted them for a reason. `--yes` is no answer to that. */
async function askAboutResending(invocation: Invocation, plan: ImportPlan): Promise<ImportPlan> {
  const deleted = plan.entries.filter(awaitsResending).map(({ path }) => path);
  if (deleted.length === 0 || invocation.options.yes || !canPrompt(invocation)) return plan;
  const question = invocation.t('upload.ask_resend', { count: deleted.length, names: someOf(deleted) });
  if (await agrees(invocation, question, '--resend')) return revisePlan(plan, { resends: true });
  return revisePlan(plan, { leftOut: deleted });
}

/** An upload never edits. The same sheet does, with another command. */
async function warnOfUnapplied(
  { output, words }: Invocation,
  connection: Connection,
  { entries, sheet, request }: ImportPlan,
): Promise<void> {
  if (!sheet) return;
  const { countUnapplied } = await import('../../../features/items/sheet-changes.js');
  const count = await countUnapplied(connection, entries, sheet);
  const parts = [...request.paths, ...sheetFlags(request)];
  if (count > 0)
    output.warn({
      kind: 'upload_rows_unapplied',
      count,
      command: `${words.bbx} midia edit ${parts.map(shellWord).join(' ')}`,
    });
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
  await checkReportPath(path, Boolean(options.yes));
  return async (connection, plan) => {
    const copy = await writeReport(connection, plan, path, ({ reason }) =>
      reason ? reasonText(reason, words) : '',
    );
    if (copy) output.warn({ kind: 'upload_report_kept', path: named, copy });
    output.note(t('upload.report_saved', { path: named }));
  };
}

/** Gives what it said of the verdicts. Before a question, it says as much of them as leaves the whole plan in view. */
function showPlan(
  { host, options, output, words }: Invocation<typeof UPLOAD_OPTIONS>,
  plan: ImportPlan,
  summary: PlanSummary,
  /** Somebody reads it before anything is sent. */
  isReviewed: boolean,
): string[] {
  // The ending names the files that did wait for ExifTool.
  const warnings = planWarnings(plan, summary, words).filter(
    ({ kind }) => isReviewed || kind !== 'upload_needs_exiftool',
  );
  const rows = detailLines(planRows(plan, summary, words), output.width, output.errorStyle);
  const width = host.stderr.columns || 80;
  const warned = warnings.map((each) => `${words.t('output.warning')} ${warningText(each, words)}`);
  const fits = (form: string[]): boolean =>
    options.dryRun ||
    wrap(wrapProse([...rows, ...form, ...warned].join('\n'), width), width).length < (host.stderr.rows || 24);
  const forms = isReviewed ? gateForms(plan.entries, words, width) : [];
  const verdicts = forms.find(fits) ?? forms.at(-1) ?? [];
  if (isReviewed || summary.planned > 1) {
    const lines = [...(options.dryRun && output.isTerminal ? [''] : []), ...rows, ...verdicts];
    // A question needs its plan, even with --quiet.
    if (isReviewed && !options.dryRun) output.say(lines.join('\n'));
    else output.note(lines.join('\n'));
  }
  output.warnAll(warnings);
  return verdicts;
}

function showEnding(
  { output, words, t }: Invocation,
  connection: Connection,
  report: ImportReport,
  /** The verdicts that were shown with the question. */
  said: string[],
): void {
  const { id, entries, stoppedBy } = report;
  const tally = tallyText(entries, words);
  output.warnAll(reportWarnings(report));
  output.note(id ? t('upload.ended', { id, tally }) : `${tally}.`);
  const has = (wanted: Entry['result']): boolean => entries.some(({ result }) => result === wanted);
  if (!id && !stoppedBy && has('skipped') && !has('uploaded')) output.note(t('upload.none_made'));
  const [first, second] = entries;
  if (first?.reason && !second && !isFailed(first)) output.note(reasonText(first.reason, words));
  if (first?.item && entries.every(({ item }) => item?.smid === first.item?.smid)) {
    output.note(webPageOf(first.item, knownDirectory(connection), connection.site, words.locale));
  }
  for (const line of verdictLines(entries, words)) if (!said.includes(line)) output.note(line);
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
    keepsLocation: options.keepLocation,
    addsWebCopy: options.webCopy,
    usesYtDlp: options.ytDlp,
    isQuick: options.quick,
    resends: options.resend,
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
    why_private: verdictOf(entry)?.whyPrivate ?? [],
    cleaned: verdictOf(entry)?.cleaned ?? [],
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
        value: (entry) => entryReason(entry, words) || verdictText(entry, words) || (entryTitle(entry) ?? ''),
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

/** A line for each file sent, on a terminal. */
function announce({ host, output }: Invocation, { result, path, item }: Entry): void {
  if (result !== 'uploaded' || !host.stderr.isTTY) return;
  const { good, dim } = output.errorStyle;
  const room = (host.stderr.columns || 80) - (item?.smid.length ?? 0) - 5;
  output.noteMidway(`${good('✓')} ${truncate(path, room)}  ${dim(safeLine(item?.smid ?? ''))}`);
}

/** Tells the failures among some entries on standard error: each once, and those with one cause together. */
function failureTeller({ output, words }: Invocation): (entries: readonly Entry[]) => void {
  const told = new Set<string>();
  return (entries) => {
    entries
      .filter((entry) => isFailed(entry) && !waitsForExifTool(entry) && entry.reason?.is !== 'not_reached')
      .map((entry) => complaintOf(entry, words))
      .filter(({ text }) => addIfNew(told, text))
      .forEach((complaint) => output.complain(complaint));
    output.tellGathered();
  };
}
