import { COLUMN_GAP, widthOf } from '../../columns.js';
import { flow, type Span } from './flow.js';
import { spansOf } from './inline.js';
import { childrenNamed, type Element, type Page } from './tree.js';

const LEAST_COLUMN_WIDTH = 8;

interface Cell {
  spans: Span[];
  isHeader: boolean;
  alignRight: boolean;
}

/** Columns whose cells wrap. A table too wide even for that is set one row after another. */
export function gridLines(table: Element, page: Page): string[] {
  const { width, style } = page;
  const caption = flow(spansOf(childrenNamed(table, 'caption'), ['italic']), width, style);
  const rows = rowsOf(table).map((row) => childrenNamed(row, 'th', 'td').map((cell) => cellOf(cell, page)));
  const header = rows.length > 1 && rows[0]?.every((cell) => cell.isHeader) ? rows[0] : undefined;
  const body = header ? rows.slice(1) : rows;
  const widths = columnWidths(rows, page);
  if (!widths) return [...caption, ...recordLines(header, body, page)];

  const rule = style.dim(widths.map((cells) => '─'.repeat(cells)).join(' '.repeat(COLUMN_GAP)));
  const top = header ? [...rowLines(header, widths, page), rule] : [];
  return [...caption, ...top, ...body.flatMap((row) => rowLines(row, widths, page))];
}

function rowsOf(parent: Element): Element[] {
  return childrenNamed(parent, 'thead', 'tbody', 'tfoot', 'tr').flatMap((child) =>
    child.name === 'tr' ? [child] : rowsOf(child),
  );
}

function cellOf({ name, attribs, children }: Element, { styles }: Page): Cell {
  const isHeader = name === 'th';
  const spans = spansOf(children, isHeader ? [...styles, 'bold'] : styles);
  return { spans, isHeader, alignRight: attribs.align === 'right' };
}

function columnWidths(rows: Cell[][], { width, style }: Page): number[] | undefined {
  const natural: number[] = [];
  for (const row of rows) {
    row.forEach(({ spans }, column) => {
      const lines = flow(spans, width, style);
      natural[column] = lines.reduce((most, line) => Math.max(most, widthOf(line)), natural[column] ?? 1);
    });
  }
  for (let cap = width; cap >= LEAST_COLUMN_WIDTH; cap--) {
    const widths = natural.map((cells) => Math.min(cells, cap));
    if (widths.reduce((sum, cells) => sum + cells + COLUMN_GAP, -COLUMN_GAP) <= width) return widths;
  }
  return undefined;
}

function rowLines(row: Cell[], widths: number[], { style }: Page): string[] {
  const cells = widths.map((width, column) => flow(row[column]?.spans ?? [], width, style));
  return Array.from({ length: Math.max(0, ...cells.map((lines) => lines.length)) }, (_, index) =>
    widths
      .map((width, column) => {
        const text = cells[column]?.[index] ?? '';
        const padding = ' '.repeat(Math.max(0, width - widthOf(text)));
        return row[column]?.alignRight ? padding + text : text + padding;
      })
      .join(' '.repeat(COLUMN_GAP))
      .trimEnd(),
  );
}

function recordLines(header: Cell[] | undefined, body: Cell[][], { width, style }: Page): string[] {
  return body.flatMap((row, index) => [
    ...(index > 0 ? [''] : []),
    ...row.flatMap(({ spans }, column) => {
      const label = header?.[column]?.spans;
      return flow(label ? [...label, { text: ': ', styles: [] }, ...spans] : spans, width, style);
    }),
  ]);
}
