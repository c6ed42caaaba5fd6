import { widthOf } from '../../columns.js';
import type { Style, StyleName } from '../../style.js';

/** Clean text in one set of styles. */
export interface Span {
  text: string;
  styles: StyleName[];
}

export const LINE_BREAK: Span = { text: '\n', styles: [] };

/** Segmenting is quadratic in the length of its input, so long text is taken a slice at a time. */
const SLICE = /.{1,256}\p{M}{0,32}/gsu;

interface Word {
  /** The space before it, which is dropped at the start of a line. */
  gap?: Span;
  parts: Span[];
}

/** Fills lines with words. Styles are applied line by line, so that any line can be shown alone. */
export function flow(spans: Span[], width: number, style: Style): string[] {
  const lines: string[] = [];
  let line: Span[] = [];
  let used = 0;
  const endLine = (): void => {
    lines.push(painted(line, style));
    line = [];
    used = 0;
  };
  const place = (part: Span): void => {
    const cells = widthOf(part.text);
    if (used > 0 && used + cells > width) endLine();
    line.push(part);
    used += cells;
  };

  for (const { gap, parts } of splitIntoWords(spans)) {
    if (parts[0] === LINE_BREAK) {
      endLine();
      continue;
    }
    const cells = parts.reduce((sum, part) => sum + widthOf(part.text), 0);
    if (used > 0 && used + 1 + cells > width) endLine();
    if (used > 0 && gap) place(gap);
    for (const part of parts) {
      for (const text of cells > width ? graphemes(part.text) : [part.text]) place({ ...part, text });
    }
  }
  if (line.length > 0) endLine();
  return lines.slice(lines.findIndex(Boolean), lines.findLastIndex(Boolean) + 1);
}

/** Cuts a clean line wherever it reaches `width`, keeping its spaces. */
export function breakLine(text: string, width: number): string[] {
  if (widthOf(text) <= width) return [text];
  const lines = [''];
  let used = 0;
  for (const grapheme of graphemes(text)) {
    const cells = widthOf(grapheme);
    if (used > 0 && used + cells > width) {
      lines.push('');
      used = 0;
    }
    lines[lines.length - 1] += grapheme;
    used += cells;
  }
  return lines;
}

function splitIntoWords(spans: Span[]): Word[] {
  const words: Word[] = [];
  let open: Word | undefined;
  let gap: Span | undefined;
  for (const span of spans) {
    if (span === LINE_BREAK) {
      words.push({ parts: [span] });
      open = undefined;
      continue;
    }
    for (const text of span.text.match(/ +|[^ ]+/g) ?? []) {
      if (text.startsWith(' ')) {
        gap = { ...span, text: ' ' };
        open = undefined;
        continue;
      }
      if (!open) words.push((open = { gap, parts: [] }));
      open.parts.push({ ...span, text });
    }
  }
  return words;
}

function graphemes(text: string): string[] {
  if (/^[ -~]*$/.test(text)) return [...text];
  const segmenter = new Intl.Segmenter();
  return (text.match(SLICE) ?? []).flatMap((slice) =>
    Array.from(segmenter.segment(slice), ({ segment }) => segment),
  );
}

function painted(line: Span[], style: Style): string {
  const runs: Span[] = [];
  for (const span of line) {
    const last = runs.at(-1);
    if (last?.styles.join() === span.styles.join()) last.text += span.text;
    else runs.push({ ...span });
  }
  return runs.map(({ text, styles }) => styles.reduce((inner, name) => style[name](inner), text)).join('');
}
