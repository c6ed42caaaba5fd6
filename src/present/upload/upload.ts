import { basename } from 'node:path';
import { Failure } from '../../domain/failure.js';
import { MEDIA_TYPES } from '../../domain/saber.js';
import { countResults, type Entry, isPublic, type Reason, verdictOf } from '../../features/upload/entry.js';
import type { ImportDetails, PastImport } from '../../features/upload/imports.js';
import type { ImportPlan, PlanSummary } from '../../features/upload/plan.js';
import type { TakenOutRecord } from '../../store/taken-out.js';
import type { Complaint } from '../alike.js';
import type { DetailRow } from '../columns.js';
import { explain } from '../explain.js';
import type { Words } from '../i18n.js';
import { safeLine } from '../safe.js';
import { atRow, problemText } from './sheet.js';

export function reasonText(reason: Reason, words: Words): string {
  const { t } = words;
  switch (reason.is) {
    case 'odd':
      return t(`upload.odd.${reason.oddity}`);
    case 'sidecar':
      return t('upload.sidecar', { path: reason.of });
    case 'deleted':
      return t('upload.deleted', { date: words.format.dateTime(reason.at) });
    case 'erased':
      return t('upload.erased');
    case 'stored':
      return t(reason.isLocal ? 'upload.held' : 'upload.held_elsewhere');
    case 'same_as_earlier':
      return t('upload.copy', { original: reason.original });
    case 'row':
      return reason.problems.map((problem) => problemText(problem, words)).join(' ');
    case 'not_reached':
      return t('upload.not_reached');
    case 'failure': {
      const { message, next } = explain(new Failure(reason.kind, reason.facts as never), words);
      return `${message} ${next}`;
    }
  }
}

/** Why an entry has its result, with its row when it failed in a sheet. Empty when there is nothing to say. */
export function entryReason({ reason, row, result }: Entry, words: Words): string {
  const text = reason ? reasonText(reason, words) : '';
  return row && result === 'failed' ? atRow(row.number, text, words) : text;
}

/** A failed entry's reason, which names its row or its file once. */
export function complaintOf(entry: Entry, words: Words): Complaint {
  const [path, text] = [safeLine(entry.path), entryReason(entry, words)];
  const name = basename(path);
  const named = text.startsWith(`${name} `) ? path + text.slice(name.length) : `${path}: ${text}`;
  return { cause: causeOf(entry.reason), text: entry.row || text.includes(path) ? text : named };
}

function causeOf(reason: Reason | undefined): string {
  if (reason?.is === 'row') return reason.problems.map(({ kind }) => kind).join();
  if (reason?.is === 'odd') return reason.oddity;
  return reason?.is === 'failure' ? reason.kind : String(reason?.is);
}

export function entryTitle({ item, becomes, row }: Entry): string | undefined {
  return item?.title ?? becomes?.fields.title ?? row?.fields.title;
}

/** `public, cleaned`: who will see an entry, and in what form. */
export function entryMarks(entry: Entry, { t }: Words): string {
  const shown = isPublic(entry);
  const marks = [
    shown !== undefined && t(shown ? 'upload.mark.public' : 'upload.mark.private'),
    verdictOf(entry)?.cleaned.length && t('upload.mark.cleaned'),
  ];
  return marks.filter(Boolean).join(', ');
}

/** The plan at a glance. */
export function planRows(plan: ImportPlan, summary: PlanSummary, { t, format }: Words): DetailRow[] {
  const { galaxia, mucua } = plan.destination;
  const some = (count = 0): string | undefined => (count > 0 ? format.number(count) : undefined);
  const amount = (count: number, bytes: number): string => t('upload.amount', { count, bytes });
  const types = [...MEDIA_TYPES, 'artigo' as const].map((type): DetailRow => {
    const { items = 0, files = 0, bytes = 0 } = summary.types[type] ?? {};
    const sent = amount(files, bytes);
    // Or a note and its picture would read as two artigos.
    const text =
      items > 0 && items < files ? t('upload.plan.items_with', { count: items, amount: sent }) : sent;
    return [`  ${t(`type.${type}`)}`, files > 0 ? text : undefined];
  });
  const { items, publicItems } = summary;
  return [
    [t('upload.plan.destination'), safeLine(`${galaxia.name} / ${mucua.name}`)],
    [
      t(plan.uncompared > 0 ? 'upload.plan.at_most' : 'upload.plan.send'),
      amount(summary.planned, summary.bytes),
    ],
    ...types,
    [
      t('upload.plan.public'),
      items > 0 ? t('upload.plan.public_items', { publicItems, count: items }) : undefined,
    ],

    [t('upload.plan.unshown'), some(summary.unshown)],
    [t('upload.plan.duplicates'), some(summary.skipped)],
    [t('upload.plan.ignored'), some(summary.ignored)],
    [t('upload.plan.unlisted'), some(plan.sheet?.unlisted.length)],
    [t('upload.plan.problems'), some(summary.failed)],
  ];
}

/** `12 uploaded, 3 skipped` */
export function tallyText(entries: readonly Entry[], { t }: Words): string {
  const waiting = entries.filter(({ reason }) => reason?.is === 'not_reached').length;
  const { uploaded, skipped, ignored, failed } = countResults(entries);
  const counts = { uploaded, skipped, ignored, failed: failed - waiting, waiting };
  return (Object.keys(counts) as (keyof typeof counts)[])
    .filter((name) => counts[name] > 0 || name === 'uploaded')
    .map((name) => t(`upload.tally.${name}`, { count: counts[name] }))
    .join(', ');
}

/** What an import was given: its sheet, files and folders. */
export function sourceText({ request }: Pick<PastImport, 'request'>): string {
  const [first = '', ...others] = [...(request?.sheet ? [request.sheet] : []), ...(request?.paths ?? [])];
  return others.length > 2 ? `${first} +${others.length}` : [first, ...others].join(' ');
}

export function importRows(past: PastImport, { t, format }: Words): DetailRow[] {
  const some = (count: number): string | undefined => (count > 0 ? format.number(count) : undefined);
  return [
    [t('imports.id'), past.id],
    [t('imports.state'), t(`imports.state.${past.state}`)],
    [t('imports.started'), format.dateTime(past.started)],
    [t('imports.source'), sourceText(past)],
    [t('imports.folder'), past.request?.cwd],
    [t('imports.sent'), t('upload.amount', { count: past.uploaded, bytes: past.bytes })],
    [t('upload.plan.ignored'), some(past.ignored)],
    [t('upload.plan.problems'), some(past.failed)],
  ];
}

/** What `imports show` says of a file whose public copy lacks something, or whose sidecars were kept. */
export function takenOutLines(record: TakenOutRecord): string[] {
  const details = takenOutColumns(record).flat();
  return [safeLine(record.path), ...details.map((each) => `  ${safeLine(each)}`)];
}

/** The position, the people, the other words, and the sidecars. */
export function takenOutColumns({
  gps,
  people = [],
  words = {},
  texts = [],
  sidecars = [],
}: Partial<TakenOutRecord> = {}): string[][] {
  const tags = Object.entries(words).map(([name, value]) => `${name}: ${value}`);
  return [gps ? [gps] : [], people, [...tags, ...texts], sidecars];
}

export function pastReason({ reason, row }: ImportDetails['failures'][number], words: Words): string {
  const text = reasonText(reason, words);
  return row === undefined ? text : atRow(row, text, words);
}
