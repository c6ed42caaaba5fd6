import { Marked, type TokenizerAndRendererExtension } from 'marked';
import markedFootnote, { type Footnote, type FootnoteRef } from 'marked-footnote';

/** Markdown as HTML that is not yet safe. Footnotes keep their labels, and come last, each marked `data-note`. */
export function markdownHtml(text: string): string {
  const notes: string[] = [];
  // The library's own list has English headings, and leaves out a note that nothing refers to.
  const extensions: TokenizerAndRendererExtension[] = [
    { name: 'footnotes', renderer: () => '' },
    { name: 'footnoteRef', renderer: (token) => `<sup>[${footnoteLabel(token as FootnoteRef)}]</sup>` },
    {
      name: 'footnote',
      level: 'block',
      // A note may start right under a paragraph. Marked asks once a paragraph, so look no further than its end.
      start: (source) => /\n\[\^[^\]\n]+\]:/.exec(source.split('\n\n', 1)[0] ?? '')?.index,
      tokenizer: () => undefined,
      renderer(token) {
        const note = token as Footnote;
        notes.push(`<div data-note="${footnoteLabel(note)}">${this.parser.parse(note.content)}</div>`);
        return '';
      },
    },
  ];
  const marked = text.includes('[^') ? new Marked(markedFootnote(), { extensions }) : new Marked();
  const body = marked.parse(text, { async: false });
  return notes.length > 0 ? `${body}<hr>${notes.join('')}` : body;
}

function footnoteLabel({ label }: Footnote | FootnoteRef): string {
  return label.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
