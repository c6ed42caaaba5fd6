/** The marks that people write in words: in a caption, in a document, or in a notice about a folder. */
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { hasStamp, isBareOrder, saysNotToShow } from '../../domain/orders.js';
import { hasIdentityNumber } from '../../domain/personal.js';
import { plainWords } from '../../domain/text.js';
import { hasTypedPosition } from '../../domain/typed-position.js';
import { isMarkdown } from '../../files/media-type.js';
import { bareName } from '../../files/names.js';
import type { Mark } from './verdict.js';

const DOCUMENT = /\.(?:txt|md|markdown|rtf|html?|docx|odt|pptx|odp|pdf|url|webloc|srt|vtt)$/i;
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

/** None for a file that is no document. */
export async function marksInDocument(
  { location, size }: { location: string | Buffer; size: number },
  name: string,
): Promise<Mark[]> {
  if (!(DOCUMENT.test(name) || isNotice(name)) || size > LARGEST_BYTES) return [];
  const [{ documentText }, bytes] = await Promise.all([
    import('../../files/document-text.js'),
    readFile(location),
  ]);
  const { text } = await documentText(bytes, name, { mostPages: MOST_PAGES });
  return marksInWords(isMarkdown(name) ? text.replace(NOT_OF_THE_TEXT, '') : text);
}

/** A text such as LEIA-ME, which speaks for its folder. */
export function isNotice(path: string): boolean {
  if (extname(path) !== '' && !DOCUMENT.test(path)) return false;
  return NOTICE.test(plainWords(bareName(path))) || isBareOrder(bareName(path));
}

export async function hidesItsFolder(
  location: string | Buffer,
  path: string,
  size: number,
): Promise<boolean> {
  return isBareOrder(bareName(path)) || (await marksInDocument({ location, size }, path)).includes('text');
}
