import { Failure } from '../../domain/failure.js';
import { MEDIA_TYPES } from '../../domain/saber.js';
import { countResults, type Entry, hasLocation, isPublic, type Reason } from '../../features/upload/entry.js';
import type { ImportDetails, PastImport } from '../../features/upload/imports.js';
import type { ImportPlan, PlanSummary } from '../../features/upload/plan.js';
import type { ImportReport } from '../../features/upload/run.js';
import { VERDICTS, type Verified } from '../../features/upload/verify.js';
import type { DetailRow } from '../details.js';
import { explain } from '../explain.js';
import type { Words } from '../i18n.js';
import { safeLine } from '../safe.js';
import { fileWarnings } from './file-warnings.js';
import { noticeWarnings } from './sending.js';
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
    case 'held':
      return t(reason.isLocal ? 'upload.held' : 'upload.held_elsewhere');
    case 'copy':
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

export function entryTitle({ item, becomes, row }: Entry): string | undefined {
  return item?.title ?? becomes?.fields.title ?? row?.fields.title;
}

/** `private, position`: who will see an entry, and whether it tells where it was made. */
export function entryMarks(entry: Entry, { t }: Words): string {
  const shown = isPublic(entry);
  const marks = [
    shown !== undefined && t(shown ? 'upload.mark.public' : 'upload.mark.private'),
    hasLocation(entry) && t('upload.mark.position'),
  ];
  return marks.filter(Boolean).join(', ');
}

/** The plan at a glance. */
export function planRows(plan: ImportPlan, summary: PlanSummary, { t, format }: Words): DetailRow[] {
  const { galaxia, mucua } = plan.destination;
  const some = (count = 0): string | undefined => (count > 0 ? format.number(count) : undefined);
  const amount = (count: number, bytes: number): string => t('upload.amount', { count, bytes });
  const types = [...MEDIA_TYPES, 'artigo' as const].map((type): DetailRow => {
    const tally = summary.types[type];
    return [`  ${t(`type.${type}`)}`, tally && amount(tally.files, tally.bytes)];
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
    [t('upload.plan.gps'), some(summary.withGps)],
    [t('upload.plan.unshown'), some(summary.unshown)],
    [t('upload.plan.duplicates'), some(summary.skipped)],
    [t('upload.plan.ignored'), some(summary.ignored)],
    [t('upload.plan.unlisted'), some(plan.sheet?.unlisted.length)],
    [t('upload.plan.problems'), some(summary.failed)],
  ];
}

/** What someone must know before the first file goes. */
export function planWarnings(plan: ImportPlan, { unshown }: PlanSummary, words: Words): string[] {
  const { t } = words;
  const isOdd = ({ reason }: Entry, ...oddities: string[]): boolean =>
    reason?.is === 'odd' && oddities.includes(reason.oddity);
  const unread = plan.entries.filter((entry) => !entry.row && isOdd(entry, 'dangling', 'folder_link'));
  const { outside = [] } = plan.sheet ?? {};
  const ignoredRows = plan.entries.filter(
    (entry) =>
      entry.row && entry.result === 'ignored' && !isOdd(entry, 'hidden_row', 'excluded', 'fresh', 'left_out'),
  );
  return [
    outside.length > 0 && t('upload.outside', { count: outside.length, path: outside[0] }),
    ...fileWarnings(plan, words),
    unshown > 0 && !plan.request.addsWebCopy && t('upload.unshown', { count: unshown }),
    unread.length > 0 && t('upload.links_not_followed', { count: unread.length, path: unread[0]?.path }),
    ...ignoredRows.slice(0, 1).map((first) =>
      t('upload.rows_ignored', {
        count: ignoredRows.length,
        path: first.path,
        reason: entryReason(first, words),
      }),
    ),
    !plan.username && t('upload.as_visitor'),
  ].filter((text) => text !== false);
}

export function reportWarnings(
  { entries, unstored, leftovers, notices }: ImportReport,
  words: Words,
): string[] {
  const { t } = words;
  const elsewhere = entries.filter(({ reason }) => reason?.is === 'held' && !reason.isLocal).length;
  const exposed = entries.filter(({ reason }) => reason && 'isExposed' in reason && reason.isExposed);
  return [
    unstored.length > 0 && t('upload.unstored', { fields: unstored.join(', ') }),
    elsewhere > 0 && t('upload.elsewhere', { count: elsewhere }),
    exposed.length > 0 && t('upload.exposed', { count: exposed.length, smid: exposed[0]?.item?.smid }),
    ...noticeWarnings(notices, words),
    ...leftovers.map(({ title, smid, kind, isSpared }) =>
      t(isSpared ? 'upload.adopted_empty' : 'upload.leftover', { title, smid, kind }),
    ),
  ].filter((text) => text !== false);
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

export function pastReason({ reason, row }: ImportDetails['failures'][number], words: Words): string {
  const text = reasonText(reason, words);
  return row === undefined ? text : atRow(row, text, words);
}

/** `12 × proven, 1 × missing` */
export function verdictsText(files: Verified[], { t, format }: Words): string {
  return VERDICTS.flatMap((verdict) => {
    const count = files.filter((file) => file.verdict === verdict).length;
    return count > 0 ? [`${format.number(count)} × ${t(`imports.verdict.${verdict}`)}`] : [];
  }).join(', ');
}
