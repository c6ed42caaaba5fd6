import { parseDocument } from 'htmlparser2';
import type { ArtigoText } from '../../../domain/saber.js';
import { COLUMN_GAP, widthOf } from '../../columns.js';
import { safeLine, safeText } from '../../safe.js';
import type { Style, StyleName } from '../../style.js';
import { breakLine, flow, type Span } from './flow.js';
import { spansOf } from './inline.js';
import { markdownHtml } from './markdown.js';
import { childrenNamed, type Element, isElement, type Node, type Page, rawText, visible } from './tree.js';

/** A long book. Anything larger is shown as it was written. */
const MAX_TYPESET_CHARACTERS = 2_000_000;
/** Web editors paste whole photos into the text. */
const EMBEDDED_BYTES = /(?<=;base64,)[\w+/=]{200}[\w+/=]*/g;
const FRONT_MATTER = /^---[ \t]*\n(?=(?:(?:#.*)?\n)*[^\s:][^\n:]*:)(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|$)/;

/** An artigo set for a terminal. Each line is clean, fits `width` and closes the styles that it opens. */
export function articleLines(article: ArtigoText, width: number, style: Style): string[] {
  const page = { width: Math.max(2, width), style, styles: [], depth: 0 };
  const text = article.text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(EMBEDDED_BYTES, '…');
  const asWritten = (): string[] =>
    safeText(text)
      .split('\n')
      .flatMap((line) => breakLine(line, page.width));
  if (text.length > MAX_TYPESET_CHARACTERS) return asWritten();
  try {
    // Markdown may hold HTML, so both are set from one tree.
    const html = article.format === 'html' ? text : markdownHtml(text.replace(FRONT_MATTER, ''));
    return blockLines(parseDocument(html).children, page);
  } catch (error) {
    // Markup nested thousands deep overflows the stack.
    if (error instanceof RangeError) return asWritten();
    throw error;
  }
}

/** Many texts open with their own title as a heading, which would show twice. */
export function withoutTitle(lines: string[], title: string): string[] {
  const [first, rule] = lines.slice(0, 2).map(safeLine);
  return first === safeLine(title) && rule?.startsWith('═') ? lines.slice(3) : lines;
}

const BLOCK =
  /^(h[1-6]|p|div|ul|ol|li|dl|dt|dd|pre|hr|table|blockquote|figure|figcaption|html|body|main|article|section|header|footer|aside|nav|address|center|details|summary|form)$/;
const BULLETS = ['•', '-'];
/** Indenting stops before the text is squeezed narrower than this. */
const LEAST_WIDTH = 8;

/** Blocks with a blank line between them, unless `isTight`. */
function blockLines(nodes: Node[], page: Page, isTight = false): string[] {
  const blocks: string[][] = [];
  let run: Node[] = [];
  const endRun = (): void => {
    blocks.push(flow(spansOf(run, page.styles), page.width, page.style));
    run = [];
  };
  for (const node of visible(nodes)) {
    if (isBlock(node)) {
      endRun();
      blocks.push(elementLines(node, page));
    } else run.push(node);
  }
  endRun();
  return stacked(blocks, isTight);
}

/** Web editors wrap whole paragraphs in `span` and `font`. */
function isBlock(node: Node): node is Element {
  return isElement(node) && (BLOCK.test(node.name) || (node.name !== 'a' && node.children.some(isBlock)));
}

function stacked(blocks: string[][], isTight: boolean): string[] {
  return blocks
    .filter((block) => block.some((line) => line.trim()))
    .flatMap((block, index) => (index === 0 || isTight ? block : ['', ...block]));
}

function elementLines(element: Element, page: Page): string[] {
  const { name, children } = element;
  const { style } = page;
  if (/^h\d$/.test(name)) return headingLines(element, page);
  if (element.attribs['data-note']) {
    const marker = `[${safeLine(element.attribs['data-note'])}] `;
    return indented(page, style.dim(marker), ' '.repeat(widthOf(marker)), (inner) =>
      blockLines(children, inner),
    );
  }
  switch (name) {
    case 'ul':
    case 'ol':
      return listLines(element, page);
    case 'blockquote':
      return indented(page, style.dim('│ '), style.dim('│ '), (inner) => blockLines(children, inner));
    case 'pre':
      return indented(page, '  ', '  ', (inner) => codeLines(element, inner));
    case 'dd':
      return indented(page, '  ', '  ', (inner) => blockLines(children, inner));
    case 'dt':
    case 'summary':
      return blockLines(children, styled(page, 'bold'));
    case 'figcaption':
      return blockLines(children, styled(page, 'italic'));
    case 'hr':
      return [style.dim('─'.repeat(page.width))];
    case 'table':
      return gridLines(element, page);
    default:
      return blockLines(children, page, name === 'dl' || name === 'figure');
  }
}

function styled(page: Page, ...styles: StyleName[]): Page {
  return { ...page, styles: [...page.styles, ...styles] };
}

/** The two top levels are ruled, so that they stand out with no styles at all. */
function headingLines({ name, children }: Element, page: Page): string[] {
  const rule = { h1: '═', h2: '─' }[name];
  const lines = blockLines(children, rule ? styled(page, 'bold', 'accent') : styled(page, 'bold'));
  const widest = lines.reduce((most, line) => Math.max(most, widthOf(line)), 0);
  return rule ? [...lines, page.style.dim(rule.repeat(widest))] : lines;
}

function listLines(list: Element, page: Page): string[] {
  const entries = visible(list.children).filter((node) => isElement(node) || rawText(node).trim());
  const first = /^\d{1,9}$/.test(list.attribs.start ?? '') ? Number(list.attribs.start) : 1;
  const bullet = BULLETS[page.depth % BULLETS.length] ?? '';
  const markerWidth = list.name === 'ol' ? `${first + entries.length - 1}.`.length : 1;
  const blank = ' '.repeat(markerWidth + 1);
  const isItem = (node: Node): node is Element => isElement(node) && node.name === 'li';
  const isTight = !entries.some(
    (entry) => isItem(entry) && entry.children.some((child) => isElement(child) && child.name === 'p'),
  );

  let number = first;
  const items = entries.map((entry) => {
    const marker = !isItem(entry) ? '' : list.name === 'ol' ? `${number++}.` : bullet;
    return indented(page, `${page.style.dim(marker.padStart(markerWidth))} `, blank, (inner) =>
      blockLines(isItem(entry) ? entry.children : [entry], { ...inner, depth: page.depth + 1 }, isTight),
    );
  });
  return stacked(items, isTight);
}

function codeLines(element: Element, { width, style }: Page): string[] {
  return safeText(rawText(element).replaceAll('\t', '    '))
    .replace(/^\n+/, '')
    .trimEnd()
    .split('\n')
    .flatMap((line) => breakLine(line, width))
    .map(style.accent);
}

function indented(page: Page, first: string, rest: string, draw: (inner: Page) => string[]): string[] {
  const width = page.width - widthOf(first);
  if (width < LEAST_WIDTH) return draw(page);
  return draw({ ...page, width }).map((line, index) => ((index === 0 ? first : rest) + line).trimEnd());
}

const LEAST_COLUMN_WIDTH = 8;

interface Cell {
  spans: Span[];
  isHeader: boolean;
  alignRight: boolean;
}

/** Columns whose cells wrap. A table too wide even for that is set one row after another. */
function gridLines(table: Element, page: Page): string[] {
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
