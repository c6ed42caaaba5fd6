import { COLUMN_GAP, fit, widthOf, wrap } from './columns.js';
import { safeText } from './safe.js';
import type { Style } from './style.js';

/** A label and its value. One with no value is left out. */
export type DetailRow = readonly [label: string, value: string | null | undefined];

/** Aligned labels, with long values wrapped beside them. */
export function detailLines(rows: readonly DetailRow[], width: number, style: Style): string[] {
  const filled = rows.filter(([, value]) => value);
  const labelWidth = Math.min(Math.floor(width / 3), Math.max(0, ...filled.map(([label]) => widthOf(label))));
  const gap = ' '.repeat(COLUMN_GAP);
  return filled.flatMap(([label, value]) =>
    wrap(safeText(value ?? ''), width - labelWidth - COLUMN_GAP).map(
      (line, index) =>
        (index === 0 ? style.dim(fit(label, labelWidth)) : ' '.repeat(labelWidth)) + gap + line,
    ),
  );
}
