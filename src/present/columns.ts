import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { narrowWidth } from './narrow.js';
import { safeLine, safeText } from './safe.js';
import type { Style, Tone } from './style.js';

export const COLUMN_GAP = 2;
const LEAST_FLEXIBLE_WIDTH = 8;
const COMFORTABLE_WIDTH = 22;

export interface Column<Row> {
  header: string;
  value(row: Row): string;
  /** May be shortened so that the table fits. Identifiers never are. */
  flexible?: boolean;
  /** Dropped, rightmost first, when the flexible columns would be cramped. */
  optional?: boolean;
  alignRight?: boolean;
  dim?: boolean;
  /** Colours a cell by its row's state. */
  tone?(row: Row): Tone | undefined;
}

export interface SizedColumn<Row> extends Column<Row> {
  width: number;
}

export function widthOf(text: string): number {
  return narrowWidth(text) ?? stringWidth(text);
}

/** One clean line of at most `width` cells. */
export function truncate(text: string, width: number): string {
  const line = safeLine(text);
  if (widthOf(line) <= width) return line;
  if (width < 1) return '';
  if (narrowWidth(line) !== undefined) return `${line.slice(0, width - 1)}…`;
  let kept = '';
  let used = 0;
  for (const { segment } of new Intl.Segmenter().segment(line)) {
    used += widthOf(segment);
    if (used > width - 1) break;
    kept += segment;
  }
  return `${kept}…`;
}

/** One clean line of exactly `width` cells. */
export function fit(text: string, width: number, alignRight = false): string {
  const line = truncate(text, width);
  const padding = ' '.repeat(Math.max(0, width - widthOf(line)));
  return alignRight ? padding + line : line + padding;
}

/** Breaks text that is already clean, and may be styled, into lines. */
export function wrap(text: string, width: number): string[] {
  const lines = text.split('\n');
  return lines.flatMap((line) =>
    widthOf(line) <= width ? [line] : wrapAnsi(line, Math.max(1, width), { hard: true }).split('\n'),
  );
}

/** Decides which columns fit in `width`, and how wide each is. */
export function sizeColumns<Row>(columns: Column<Row>[], rows: Row[], width: number): SizedColumn<Row>[] {
  const sized = columns.map((column) => ({
    ...column,
    width: rows.reduce(
      (most, row) => Math.max(most, widthOf(safeLine(column.value(row)))),
      widthOf(column.header),
    ),
  }));
  const total = (flexibleCap: number): number =>
    sized.reduce(
      (sum, column) =>
        sum + COLUMN_GAP + (column.flexible ? Math.min(column.width, flexibleCap) : column.width),
      -COLUMN_GAP,
    );

  while (total(COMFORTABLE_WIDTH) > width && sized.some((column) => column.optional)) {
    sized.splice(
      sized.findLastIndex((column) => column.optional),
      1,
    );
  }
  let cap = width;
  while (cap > LEAST_FLEXIBLE_WIDTH && total(cap) > width) cap--;
  return sized.map((column) =>
    column.flexible ? { ...column, width: Math.min(column.width, cap) } : column,
  );
}

/** A label and its value. One with no value is left out. */
export type DetailRow = readonly [label: string, value: string | null | undefined];

/** Aligned labels, with long values wrapped beside them. */
export function detailLines(rows: readonly DetailRow[], width: number, style: Style): string[] {
  const filled = rows.filter(([, value]) => value);
  const labelWidth = Math.min(Math.floor(width / 3), Math.max(0, ...filled.map(([label]) => widthOf(label))));
  const gap = ' '.repeat(COLUMN_GAP);
  return filled.flatMap(([label, value]) => {
    const text = safeText(value ?? '');
    const lines = wrap(text, width - labelWidth - COLUMN_GAP);
    // One long word, such as a reference, stays whole under its label, so that it can be copied.
    if (lines.length > 1 && !/\s/.test(text) && widthOf(text) <= width)
      return [style.dim(truncate(label, width)), fit(text, width, true)];
    return lines.map(
      (line, index) =>
        (index === 0 ? style.dim(fit(label, labelWidth)) : ' '.repeat(labelWidth)) + gap + line,
    );
  });
}
