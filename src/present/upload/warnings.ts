import { positionIn } from '../../domain/geojson.js';
import { isNotice } from '../../engine/gate/written.js';
import { type Entry, isPublic, verdictOf } from '../../features/upload/entry.js';
import type { ImportPlan, PlanSummary } from '../../features/upload/plan.js';
import type { ImportReport } from '../../features/upload/upload.js';
import { EXAMPLES, someOf, type Warning } from '../explain.js';
import type { Words } from '../i18n.js';
import { entryReason } from './upload.js';

/** Names the files that could show more than was meant, and those that are hidden or left out for that reason. */
function fileWarnings(
  { entries, request, sheet, deadLinks = [], hasExifTool }: ImportPlan,
  { t }: Words,
): Warning[] {
  const planned = entries.filter(({ result }) => result === 'planned');
  const paths = (holds: (entry: Entry) => unknown, among: readonly Entry[] = planned): string[] => [
    ...new Set(among.filter(holds).map(({ path }) => path)),
  ];
  const shown = planned.filter(isPublic);
  const keepsGps = ({ becomes }: Entry): unknown => becomes?.hasGps && becomes.keepsLocation;

  const lists = {
    gps_published: request.usesGps ? paths(({ becomes }) => positionIn(becomes?.fields.location), shown) : [],
    gps_kept: request.usesGps ? [] : paths(keepsGps, shown),
    coordinates: request.usesGps ? [] : paths(({ becomes }) => positionIn(becomes?.fields.location), shown),
    marked_shown: paths(({ becomes, part }) => becomes?.isOverruled && !part?.lead),
    needs_exiftool: hasExifTool ? [] : paths(needsExifTool),
    outside: paths(({ reason }) => reason?.is === 'odd' && reason.oddity === 'outside', entries),
    notices: paths((entry) => isNotice(entry.path) && verdictOf(entry)?.whyPrivate.includes('text')),
    hidden_rows: paths(({ row }) => row?.isHidden, entries),
    note_pictures: paths(({ part }) => part?.by === 'note' && part.lead),
    dead_links: deadLinks.map(({ path, target }) => `${target} (${path})`),
    sheets_unread: request.sheet ? [] : paths(({ marks }) => marks?.includes('describes')),
    unlisted: sheet?.unlisted ?? [],
  };
  return (Object.keys(lists) as (keyof typeof lists)[]).flatMap((kind): Warning | [] => {
    const count = lists[kind].length;
    const more = count > EXAMPLES ? [t('upload.and_more', { count: count - EXAMPLES })] : [];
    const names = [...lists[kind].slice(0, EXAMPLES), ...more].join(', ');
    return count > 0 ? { kind: `upload_${kind}`, count, names } : [];
  });
}

function needsExifTool(entry: Entry): boolean {
  return verdictOf(entry)?.cleaned.some((secret) => secret === 'position' || secret === 'people') ?? false;
}

/** It waits for a program that is not installed. One warning speaks for all of these. */
export function waitsForExifTool({ reason }: Entry): boolean {
  return reason?.is === 'failure' && reason.kind === 'program_missing';
}

/** What someone must know before the first file goes. */
export function planWarnings(plan: ImportPlan, { unshown }: PlanSummary, words: Words): Warning[] {
  const isOdd = ({ reason }: Entry, ...oddities: string[]): boolean =>
    reason?.is === 'odd' && oddities.includes(reason.oddity);
  const unread = plan.entries.filter((entry) => !entry.row && isOdd(entry, 'dangling', 'folder_link'));

  const ignoredRows = plan.entries.filter(
    (entry) =>
      entry.row && entry.result === 'ignored' && !isOdd(entry, 'hidden_row', 'excluded', 'fresh', 'left_out'),
  );
  const [ignored] = ignoredRows;
  return withoutBlanks([
    ...fileWarnings(plan, words),
    unshown > 0 && !plan.request.addsWebCopy && { kind: 'upload_unshown', count: unshown },
    unread.length > 0 && { kind: 'upload_links_not_followed', count: unread.length, path: unread[0]?.path },
    ignored && {
      kind: 'upload_rows_ignored',
      count: ignoredRows.length,
      path: ignored.path,
      reason: entryReason(ignored, words),
    },
    !plan.username && { kind: 'upload_as_visitor' },
  ]);
}

function withoutBlanks(warnings: (Warning | false | undefined)[]): Warning[] {
  return warnings.flatMap((warning) => warning || []);
}

export function reportWarnings({ entries, unstored, leftovers, notices }: ImportReport): Warning[] {
  const elsewhere = entries.filter(({ reason }) => reason?.is === 'stored' && !reason.isLocal).length;
  const waiting = entries.filter(waitsForExifTool).map(({ path }) => path);
  // Copies of one file count once.
  const exposed = entries.filter(({ reason }) => reason && 'isExposed' in reason && reason.isExposed);
  const exposedCount = new Set(exposed.map(({ item }) => item?.smid)).size;
  return withoutBlanks([
    unstored.length > 0 && { kind: 'upload_unstored', fields: unstored.join(', ') },
    elsewhere > 0 && { kind: 'upload_elsewhere', count: elsewhere },
    exposed.length > 0 && { kind: 'upload_exposed', count: exposedCount, smid: exposed[0]?.item?.smid },
    ...notices.map((notice): Warning => ({ ...notice, kind: `file_${notice.is}` })),
    ...leftovers.map(({ title, smid, kind: noun, isSpared }): Warning => ({
      kind: isSpared ? 'upload_adopted_empty' : 'upload_leftover',
      title,
      smid,
      noun,
    })),
    waiting.length > 0 && {
      kind: 'upload_needs_exiftool',
      count: waiting.length,
      names: someOf(waiting),
    },
  ]);
}
