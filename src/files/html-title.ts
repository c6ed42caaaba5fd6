import { DomUtils, parseDocument } from 'htmlparser2';

/** A page's head comes first, though a saved page may put its styles before its title. */
const HEAD_CHARACTERS = 500_000;

/** What a page's `<title>` says. A drawing's own title, in an `<svg>`, is not the page's. */
export function htmlTitle(html: string): string | undefined {
  const [head = ''] = html.slice(0, HEAD_CHARACTERS).split(/<(?:body|svg)[\s>]/i, 1);
  const [title] = DomUtils.getElementsByTagName('title', parseDocument(head), true, 1);
  return (title && DomUtils.textContent(title).replace(/\s+/g, ' ').trim().normalize('NFC')) || undefined;
}
