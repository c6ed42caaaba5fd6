import { parseDocument } from 'htmlparser2';
import type { ArtigoText } from '../../../domain/saber.js';
import { safeLine, safeText } from '../../safe.js';
import type { Style } from '../../style.js';
import { blockLines } from './blocks.js';
import { breakLine } from './flow.js';
import { markdownHtml } from './markdown.js';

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
