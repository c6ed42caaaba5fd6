import { type Column, COLUMN_GAP, fit, type SizedColumn, sizeColumns } from './columns.js';
import type { Style } from './style.js';

const GAP = ' '.repeat(COLUMN_GAP);

export function headerLine<Row>(columns: SizedColumn<Row>[]): string {
  return columns
    .map(({ header, width, alignRight }) => fit(header, width, alignRight))
    .join(GAP)
    .trimEnd();
}

export function rowLine<Row>(columns: SizedColumn<Row>[], row: Row, style: Style): string {
  const cells = columns.map((column) => fit(column.value(row), column.width, column.alignRight));
  const used = cells.findLastIndex((cell) => cell.trim() !== '') + 1;
  return cells
    .slice(0, used)
    .map((cell, index) => (index === used - 1 ? cell.trimEnd() : cell))
    .map((cell, index) => {
      const look = columns[index]?.tone?.(row) ?? (columns[index]?.dim && 'dim');
      return look ? style[look](cell) : cell;
    })
    .join(GAP)
    .replaceAll(`\x1b[22m${GAP}\x1b[2m`, GAP);
}

export function tableLines<Row>(columns: Column<Row>[], rows: Row[], width: number, style: Style): string[] {
  const sized = sizeColumns(columns, rows, width);
  return [style.bold(headerLine(sized)), ...rows.map((row) => rowLine(sized, row, style))];
}
