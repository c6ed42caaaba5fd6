import { Marked, type Token, type TokenizerAndRendererExtension } from 'marked';

const LABEL = String.raw`\[\^([\p{L}\p{N}_.:-]{1,40})\]`;
const REFERENCE = new RegExp(`^${LABEL}`, 'u');
const NOTE_START = new RegExp(String.raw`\n {0,3}${LABEL}:`, 'u');
const NOTE_HEAD = new RegExp(String.raw`^ {0,3}${LABEL}:[ \t]*`, 'u');
/** A note runs on through its paragraph, and through any that are indented under it. */
const NOTE_END = new RegExp(String.raw`\n(?= {0,3}${LABEL}:|#{1,6} )|\n[ \t]*\n(?![ \t]*\n| {4}|\t)`, 'u');

/** Markdown as HTML that is not yet safe. Footnotes keep their labels, and come last, each marked `data-note`. */
export function markdownHtml(text: string): string {
  const labels = new Set<string>();
  const notes: string[] = [];
  const note: TokenizerAndRendererExtension = {
    name: 'note',
    level: 'block',
    // Marked asks once a paragraph, so the search must not run through the whole text.
    start: (source) =>
      NOTE_START.exec(source.slice(0, Math.max(0, source.indexOf('\n\n')) || undefined))?.index,
    tokenizer(source) {
      const [head, label = ''] = NOTE_HEAD.exec(source) ?? [];
      if (head === undefined) return undefined;
      const raw = source.slice(0, NOTE_END.exec(source)?.index);
      labels.add(label);
      const tokens: Token[] = [];
      this.lexer.blockTokens(raw.slice(head.length).replace(/^( {4}|\t)/gm, ''), tokens);
      return { type: 'note', raw, label, tokens };
    },
    renderer({ label, tokens = [] }) {
      notes.push(`<div data-note="${String(label)}">${this.parser.parse(tokens)}</div>`);
      return '';
    },
  };
  const reference: TokenizerAndRendererExtension = {
    name: 'reference',
    level: 'inline',
    tokenizer(source) {
      const [raw, label = ''] = REFERENCE.exec(source) ?? [];
      return raw && labels.has(label) ? { type: 'reference', raw, label } : undefined;
    },
    renderer: ({ label }) => `<sup>[${String(label)}]</sup>`,
  };
  const extensions = text.includes('[^') ? [note, reference] : [];
  const body = new Marked({ extensions }).parse(text, { async: false });
  return notes.length > 0 ? `${body}<hr>${notes.join('')}` : body;
}
