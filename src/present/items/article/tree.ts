import type { parseDocument } from 'htmlparser2';
import type { Style, StyleName } from '../../style.js';

export type Node = ReturnType<typeof parseDocument>['children'][number];
export type Element = Extract<Node, { attribs: unknown }>;

/** The room that a block has, and the styles that it inherits. */
export interface Page {
  width: number;
  style: Style;
  styles: StyleName[];
  /** How many lists it lies in. */
  depth: number;
}

const UNSEEN = new Set(['head', 'title', 'script', 'style', 'template', 'svg']);

export function isElement(node: Node): node is Element {
  return 'attribs' in node;
}

/** Without comments, scripts and whatever else a browser would not show. */
export function visible(nodes: Node[]): Node[] {
  return nodes.filter((node) => (isElement(node) ? !UNSEEN.has(node.name) : node.nodeType === 3));
}

export function childrenNamed(element: Element, ...names: string[]): Element[] {
  return element.children.filter(isElement).filter(({ name }) => names.includes(name));
}

/** The text as written, with its spaces and line breaks. */
export function rawText(node: Node): string {
  if (!isElement(node)) return 'data' in node ? node.data : '';
  return node.name === 'br' ? '\n' : visible(node.children).map(rawText).join('');
}
