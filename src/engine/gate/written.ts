/** The marks that people write in words: in a caption, in a document, or in a notice about a folder. */
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { hasStamp, isBareOrder, saysNotToShow } from '../../domain/orders.js';
import { hasIdentityNumber } from '../../domain/personal.js';
import { plainWords } from '../../domain/text.js';
import { hasTypedPosition } from '../../domain/typed-position.js';
import { captionsIn } from '../../files/caption-list.js';
import { isMarkdown } from '../../files/media-type.js';
import { bareName } from '../../files/names.js';
import type { Orders } from '../../store/stamp-cache.js';
import type { Mark } from './verdict.js';

const DOCUMENT = /\.(?:txt|md|markdown|rtf|html?|docx|odt|pptx|odp|pdf|url|webloc|srt|vtt)$/i;
const TYPED_TEXT = /\.(?:txt|docx|odt)$/i;
const NOTICE =
  /\b(?:le(?:i?a|e) ?me|leia|read ?me|leggimi|av+isos?|aten(?:cao|cion)|attenzione|importante?|notice|recado|obs|observac\w+|instruc\w+)\b/;
/** A note's front matter and comments have their own rules. */
const NOT_OF_THE_TEXT = /^\s*(---|\+\+\+)[^]*?\n\1|<!--[^]*?(?:-->|$)|%%[^]*?(?:%%|$)/g;
const LARGEST_BYTES = 20_000_000;
const MOST_PAGES = 20;
/** Further on, "not to show" is more likely a part of the story than an order. */
const HEADING_LETTERS = 1500;

export function marksInWords(text: string): Mark[] {
  const marks: Mark[] = [];
  if (saysNotToShow(text.trimStart().slice(0, HEADING_LETTERS)) || hasStamp(text)) marks.push('text');
  if (hasTypedPosition(text)) marks.push('coordinates');
  if (hasIdentityNumber(text)) marks.push('personal');
  return marks;
}

interface Document {
  location: string | Buffer;
  size: number;
}

/** None for a file that is no document. */
export async function marksInDocument(file: Document, name: string): Promise<Mark[]> {
  return marksInWords(await textOf(file, name));
}

async function textOf({ location, size }: Document, name: string): Promise<string> {
  if (!(DOCUMENT.test(name) || isNotice(name)) || size > LARGEST_BYTES) return '';
  const [{ documentText }, bytes] = await Promise.all([
    import('../../files/document-text.js'),
    readFile(location),
  ]);
  const { text } = await documentText(bytes, name, { mostPages: MOST_PAGES });
  return isMarkdown(name) ? text.replace(NOT_OF_THE_TEXT, '') : text;
}

/** A text such as LEIA-ME, which speaks for its folder. */
export function isNotice(path: string): boolean {
  if (extname(path) !== '' && !DOCUMENT.test(path)) return false;
  return NOTICE.test(plainWords(bareName(path))) || isBareOrder(bareName(path));
}

/** A notice, or a text in which people type captions. */
export function mayGiveOrders(path: string): boolean {
  return TYPED_TEXT.test(path) || isNotice(path);
}

export async function ordersIn(file: Document, path: string): Promise<Orders> {
  if (isNotice(path) && isBareOrder(bareName(path))) return { hides: true, named: [] };
  const text = await textOf(file, path);
  return {
    hides: isNotice(path) && marksInWords(text).includes('text'),
    named: captionsIn(text).flatMap((caption) => (saysNotToShow(caption.text) ? caption.names : [])),
  };
}
