import { safeLine } from '../../safe.js';
import type { StyleName } from '../../style.js';
import { LINE_BREAK, type Span } from './flow.js';
import { type Element, isElement, type Node, rawText, visible } from './tree.js';

const STYLES = new Map<string, StyleName>([
  ['b', 'bold'],
  ['strong', 'bold'],
  ['i', 'italic'],
  ['em', 'italic'],
  ['cite', 'italic'],
  ['u', 'underline'],
  ['ins', 'underline'],
  ['mark', 'inverse'],
  ['code', 'accent'],
  ['kbd', 'accent'],
]);

/** Blocks that end up inside a line, as in a table's cell, still must not run into each other. */
const SEPARATED = new Set(['p', 'div', 'li', 'tr', 'td', 'th']);

export function spansOf(nodes: Node[], styles: StyleName[]): Span[] {
  return visible(nodes).flatMap((node) =>
    isElement(node) ? elementSpans(node, styles) : [span(rawText(node), styles)],
  );
}

function span(text: string, styles: StyleName[]): Span {
  return { text: safeLine(text), styles };
}

function elementSpans(element: Element, styles: StyleName[]): Span[] {
  const { name, attribs, children } = element;
  switch (name) {
    case 'br':
      return [LINE_BREAK];
    case 'a':
      return linkSpans(element, styles);
    case 'img':
    case 'audio':
    case 'video':
    case 'source':
    case 'iframe':
      return attribs.src || attribs.alt ? embedSpans(element, styles) : spansOf(children, styles);
    case 'input':
      return attribs.type === 'checkbox' ? [span('checked' in attribs ? '[x] ' : '[ ] ', styles)] : [];
    case 'del':
    case 's':
      return [span('~', ['dim']), ...spansOf(children, [...styles, 'dim']), span('~', ['dim'])];
  }
  const added = STYLES.get(name);
  const inner = spansOf(children, added && !styles.includes(added) ? [...styles, added] : styles);
  return SEPARATED.has(name) ? [...inner, span(' ', styles)] : inner;
}

function linkSpans(link: Element, styles: StyleName[]): Span[] {
  const address = link.attribs.href ?? '';
  const label = spansOf(link.children, address ? [...styles, 'underline'] : styles);
  const text = rawText(link).trim();
  const isSpelledOut = [text, encodeURI(Buffer.from(text).toString())].some(
    (spelling) => spelling === address || spelling === address.replace(/^(mailto:|https?:\/\/)/, ''),
  );
  return isSpelledOut ? label : [...label, ...addressSpans(address)];
}

function embedSpans({ attribs }: Element, styles: StyleName[]): Span[] {
  const { src = '', alt, title } = attribs;
  const label = alt || title;
  if (!label) return [span(`[${isWorthShowing(src) ? src : '…'}]`, ['dim'])];
  return [span(`[${label}]`, [...styles, 'italic']), ...addressSpans(src)];
}

function addressSpans(address: string): Span[] {
  return isWorthShowing(address) ? [span(` (${address})`, ['dim'])] : [];
}

function isWorthShowing(address: string): boolean {
  return !/^\s*($|#|data:|javascript:)/i.test(address);
}
