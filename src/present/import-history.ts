import { type ImportDetails, type PastImport, VERDICTS, type Verified } from '../usecases/import/index.js';
import type { DetailRow } from './details.js';
import type { Words } from './i18n.js';
import { reasonText } from './import.js';
import { atRow } from './sheet.js';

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
    [t('imports.sent'), t('import.amount', { count: past.uploaded, bytes: past.bytes })],
    [t('import.plan.ignored'), some(past.ignored)],
    [t('import.plan.problems'), some(past.failed)],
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
