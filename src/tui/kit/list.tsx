import { type ReactNode, useMemo } from 'react';
import { type Column, COLUMN_GAP, fit, sizeColumns, truncate, widthOf } from '../../present/columns.js';
import type { Translate } from '../../present/i18n.js';
import type { Tone } from '../../present/style.js';
import { headerLine, rowLine } from '../../present/table.js';
import type { Binding } from '../state/keyboard.js';
import { useKept, useKeys, useScreen, useSelectionStyle } from './context.js';
import { clamp, Lines, screenfulOf } from './lines.js';
import { highlighted } from './matching.js';

const MARGIN = 2;
const GAP = ' '.repeat(COLUMN_GAP);
/** A list that needs no more is not spread wider, which would strand its last columns. */
const USUAL_WIDTH = 76;
const LEAST_TITLE_WIDTH = 10;

export interface Cursor<Row> {
  rows: Row[];
  index: number;
  row: Row | undefined;
  moveTo(index: number): void;
  /** Where the rows are one page of many: goes `by` pages, to the row chosen there. False when there is none. */
  turnPage?(by: number, rowAmong: (length: number) => number): boolean;
}

/** The selected row of a list. It is kept, so the row is still selected on coming back. */
export function useCursor<Row>(rows: Row[], length = rows.length): Cursor<Row> {
  const [kept, moveTo] = useKept('row', 0);
  const index = clamp(kept, 0, Math.max(0, length - 1));
  return { rows, index, row: rows[index], moveTo };
}

/** The keys that move among `length` rows, `height` to a screenful. None skips a row or stops at a page's end. */
export function moveKeys(cursor: Cursor<unknown>, length: number, height: number, t: Translate): Binding[] {
  const { index, moveTo, turnPage } = cursor;
  const { start, size } = screenfulOf(index, length, height);
  const first = (): number => 0;
  const last = (rows: number): number => rows - 1;
  const lastScreenful = (rows: number): number => screenfulOf(rows - 1, rows, height).start;
  const move = (to: number, by: number, rowAmong: (rows: number) => number) => () => {
    if ((to >= 0 && to < length) || !turnPage?.(by, rowAmong)) moveTo(clamp(to, 0, length - 1));
  };
  return [
    {
      keys: ['up', 'k'],
      label: t('key.move'),
      section: 'move',
      shown: '↑ ↓ j k',
      run: move(index - 1, -1, last),
    },
    { keys: ['down', 'j'], run: move(index + 1, 1, first) },
    {
      keys: ['left', 'pageup'],
      label: t('key.page'),
      section: 'move',
      shown: '← →',
      run: move(start - size, -1, lastScreenful),
    },
    { keys: ['right', 'pagedown'], run: move(start + size, 1, first) },
    {
      keys: ['home'],
      label: t('key.ends'),
      section: 'move',
      shown: 'home end',
      run: move(-1, -Infinity, first),
    },
    { keys: ['end'], run: move(length, Infinity, last) },
  ];
}

export interface ListProps<Row> {
  cursor: Cursor<Row>;
  /** The first takes any width to spare. */
  columns: Column<Row>[];
  /** Header included. */
  height: number;
  /** The room's, unless given. */
  width?: number;
  open?: { label?: string; run(row: Row): unknown };
  isMarked?(row: Row): boolean;
  /** A few words that stand out at the end of the first column. */
  badge?(row: Row): string;
  badgeTone?(row: Row): Tone | undefined;
  /** Words to highlight in the first column. */
  searched?: string;
  hasHeader?: boolean;
  /** No row is drawn as selected, as while the rows show progress. */
  isFollowing?: boolean;
}

export function List<Row>(props: ListProps<Row>): ReactNode {
  const { cursor, columns, height, open, isMarked, badge, searched, hasHeader = true } = props;
  const { rows, index, row: selected } = cursor;
  const { t, style, ...room } = useScreen();
  const bar = useSelectionStyle();
  const width = (props.width ?? room.width) - MARGIN;
  const rowsShown = height - Number(hasHeader);
  const { start, size } = screenfulOf(index, rows.length, rowsShown);

  useKeys([
    {
      keys: ['enter'],
      label: open?.label ?? t('key.open'),
      section: 'item',
      hint: true,
      when: Boolean(open && selected),
      run: () => selected && open?.run(selected),
    },
    ...moveKeys(cursor, rows.length, rowsShown, t),
  ]);

  const shown = useMemo(() => rows.slice(start, start + size), [rows, start, size]);
  const badged = (column: Column<Row>, at: number): Column<Row> =>
    at === 0 && badge ? { ...column, value: (row) => `${column.value(row)}${GAP}${badge(row)}` } : column;
  const [lead, ...others] = sizeColumns(columns.map(badged), shown, width);
  if (!lead) return null;
  const rest = others.reduce((sum, column) => sum + column.width + COLUMN_GAP, 0);
  const whole = props.width || lead.width + rest > USUAL_WIDTH ? width : Math.min(width, USUAL_WIDTH);
  const first = { ...lead, width: Math.max(lead.width, whole - rest) };

  const lines = shown.map((row, offset) => {
    const words = truncate(badge?.(row) ?? '', first.width - LEAST_TITLE_WIDTH);
    const note = words && ` ${words}`;
    const title = highlighted(
      fit(columns[0]?.value(row) ?? '', first.width - widthOf(note)),
      searched,
      style,
    );
    const mark = isMarked?.(row) ? '●' : ' ';
    if (start + offset !== index || props.isFollowing)
      return ` ${style.accent(mark)}${title}${style[props.badgeTone?.(row) ?? 'accent'](note)}${GAP}${rowLine(others, row, style)}`.trimEnd();
    // Reversed, and in no colour of its own, the bar is as plain on a light background as on a dark one.
    const cells = others.map((column) => GAP + fit(column.value(row), column.width, column.alignRight));
    return bar(`▸${mark}${title}${note}${cells.join('')}`);
  });
  const header = style.dim(' '.repeat(MARGIN) + headerLine([first, ...others]));
  return <Lines lines={hasHeader ? [header, ...lines] : lines} height={height} />;
}
