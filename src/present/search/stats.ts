import { MEDIA_TYPES } from '../../domain/saber.js';
import type { CountedField } from '../../domain/search.js';
import type { Count } from '../../features/search/stats.js';
import { fit, widthOf } from '../columns.js';
import type { Words } from '../i18n.js';
import type { Style } from '../style.js';

const MOST_LABEL_WIDTH = 30;
const MOST_BAR_WIDTH = 40;

export function valueLabel(field: CountedField, value: string | null, { t }: Words): string {
  if (value === null) return t('stats.none');
  if (field === 'type') return t(`type.${MEDIA_TYPES.find((type) => type === value) ?? 'artigo'}`);
  if (field === 'visibility') return t(value === 'public' ? 'saber.public' : 'badge.private');
  if (field === 'copy') return t(value === 'local' ? 'saber.local' : 'saber.no_local_copy');
  return value;
}

/** At least one cell, so that a rare value still shows. */
export function barOf(count: number, most: number, width: number, cell = '█'): string {
  return cell.repeat(Math.max(1, Math.round((count / most) * Math.min(width, MOST_BAR_WIDTH))));
}

export interface Bars {
  width: number;
  /** For each field. The rest are only counted. */
  mostRows: number;
}

/** A heading and its bars for each field, all in the same columns. */
export function statsLines(
  fields: [CountedField, Count[]][],
  { width, mostRows }: Bars,
  words: Words,
  style: Style,
): string[] {
  const { t, format } = words;
  const sections = fields.map(([field, counts]) => {
    const shown = counts.filter(({ value }, index) => index < mostRows || value === null);
    const rows = shown.map(({ value, count }) => ({ label: valueLabel(field, value, words), value, count }));
    return { field, rows, rest: counts.length - shown.length };
  });
  const all = sections.flatMap(({ rows }) => rows);
  const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);
  const labelWidth = Math.min(MOST_LABEL_WIDTH, Math.floor(width / 2), widest(all.map(({ label }) => label)));
  const countWidth = widest(all.map(({ count }) => format.number(count)));
  return sections.flatMap(({ field, rows, rest }) => {
    const most = rows.reduce((top, { count }) => Math.max(top, count), 1);
    const bars = rows.map(({ label, value, count }) => {
      const bar = barOf(count, most, width - labelWidth - countWidth - 6);
      const start = `  ${fit(label, labelWidth)}  ${fit(format.number(count), countWidth, true)} `;
      return value === null ? style.dim(start + bar) : start + style.accent(bar);
    });
    const more = rest > 0 ? [style.dim(`  ${t('stats.more', { count: rest, field })}`)] : [];
    return ['', style.bold(t(`stats.by.${field}`)), ...bars, ...more];
  });
}
