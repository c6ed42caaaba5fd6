import { type ReactNode, useMemo } from 'react';
import { type Column, COLUMN_GAP, sizeColumns } from '../../present/columns.js';
import { headerLine, rowLine } from '../../present/table.js';
import { useScreen } from './context.js';
import { Lines } from './lines.js';
import { clamp, screenfulOf } from './screenful.js';
import { useKeys } from './use-keys.js';
import { useKept } from './use-memory.js';

const MARGIN = 2;
/** A list that needs no more is not spread wider, which would strand its last columns. */
const USUAL_WIDTH = 76;

export interface Cursor<Row> {
  rows: Row[];
  index: number;
  row: Row | undefined;
  moveTo(index: number): void;
}

/** The selected row of a list. It is kept, so the row is still selected on coming back. */
export function useCursor<Row>(rows: Row[], key = 'row'): Cursor<Row> {
  const [kept, moveTo] = useKept(key, 0);
  const index = clamp(kept, 0, Math.max(0, rows.length - 1));
  return { rows, index, row: rows[index], moveTo };
}

export interface ListProps<Row> {
  cursor: Cursor<Row>;
  /** The first is highlighted on the selected row, and takes any width to spare. */
  columns: Column<Row>[];
  /** Header included. */
  height: number;
  open?: { label?: string; run(row: Row): unknown };
  isMarked?(row: Row): boolean;
  hasHeader?: boolean;
}

export function List<Row>({
  cursor,
  columns,
  height,
  open,
  isMarked,
  hasHeader = true,
}: ListProps<Row>): ReactNode {
  const { rows, index, row: selected, moveTo } = cursor;
  const { t, style } = useScreen();
  const room = useScreen();
  const width = room.width - MARGIN;
  const { start, size } = screenfulOf(index, rows.length, height - Number(hasHeader));
  const move = (to: number) => () => moveTo(clamp(to, 0, rows.length - 1));

  useKeys([
    {
      keys: ['enter'],
      label: open?.label ?? t('key.open'),
      hint: true,
      when: Boolean(open && selected),
      run: () => selected && open?.run(selected),
    },
    { keys: ['up', 'k'], label: t('key.move'), shown: '↑ ↓ j k', run: move(index - 1) },
    { keys: ['down', 'j'], run: move(index + 1) },
    { keys: ['pageup'], label: t('key.screenful'), shown: 'pgup pgdn', run: move(start - size) },
    { keys: ['pagedown'], run: move(start + size) },
    { keys: ['home'], label: t('key.ends'), shown: 'home end', run: move(0) },
    { keys: ['end'], run: move(rows.length) },
  ]);

  const shown = useMemo(() => rows.slice(start, start + size), [rows, start, size]);
  const sized = sizeColumns(columns, shown, width);
  const used = sized.reduce((sum, column) => sum + column.width + COLUMN_GAP, -COLUMN_GAP);
  const spare = (used > USUAL_WIDTH ? width : Math.min(width, USUAL_WIDTH)) - used;
  const [first, ...others] = sized.map((column, at) =>
    at === 0 ? { ...column, width: column.width + Math.max(0, spare) } : column,
  );
  if (!first) return null;

  const lines = shown.map((row, offset) => {
    const isSelected = start + offset === index;
    const line = rowLine([first, ...others], row, style);
    const lead = rowLine([first], row, style);
    const margin = (isSelected ? '▸' : ' ') + (isMarked?.(row) ? '●' : ' ');
    return isSelected
      ? style.accent(margin + style.bold(lead)) + line.slice(lead.length)
      : style.accent(margin) + line;
  });
  const header = style.dim(' '.repeat(MARGIN) + headerLine([first, ...others]));
  return <Lines lines={hasHeader ? [header, ...lines] : lines} height={height} />;
}
