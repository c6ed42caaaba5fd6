/** Takes out of an xlsx what hucre misreads, and what would cost it gigabytes: a million rows that hold only formatting. */
import { strFromU8, strToU8, type Unzipped, zipSync } from 'fflate';

const BOOK = 'xl/workbook.xml';
const BOOK_RELATIONS = 'xl/_rels/workbook.xml.rels';
const PIECE_BYTES = 1_000_000;
/** hucre reads an empty value as 0, or as the workbook's first text. */
const EMPTY_VALUE = /<(?:\w+:)?v(?<=<(?:\w+:)?c(?: [^<>]*)?>\s*<(?:\w+:)?v)(?: ?\/>|>\s*<\/(?:\w+:)?v>)/g;
const TYPE_OF_EMPTY = / t="s"(?=[^<>]*(?:\/>|>\s*<\/(?:\w+:)?c>))/g;
const EMPTY_CELL = /<(?:\w+:)?c r="[^<>]*(?:\/>|><\/(?:\w+:)?c>)/g;
const EMPTY_ROW = /<(?:\w+:)?row r="[^<>]*(?:\/>|>\s*<\/(?:\w+:)?row>)/g;
/** hucre keeps an object for each cell that has a style, and a text is shown the same in any. */
const STYLE_OF_TEXT = / s="\d+"(?= t="(?:s|inlineStr)")/g;
/** A text formula with no result at all, which would pass for an empty text. */
const NO_RESULT = / t="str"(?=[^<>]*><f[^<>]*(?:\/>|>[^<]*<\/f>)<\/c>)/g;

export function mendXlsx(parts: Unzipped): Uint8Array {
  for (const [name, xml] of Object.entries(parts)) {
    if (!/worksheets\/[^/]+\.xml$/i.test(name)) continue;
    const kept = (parts[name] = trimmed(Buffer.from(xml.buffer, xml.byteOffset, xml.length)));
    // hucre would read every such cell as empty.
    if (kept.includes(' t="s"') && !hasTexts(parts)) throw new RangeError('sharedStrings');
  }
  dropTabsWithoutCells(parts);
  return zipSync(parts, { level: 0 });
}

/** Most cells only point into one list of texts, which the workbook must name and hold. */
function hasTexts(parts: Unzipped): boolean {
  const names = Object.keys(parts);
  const relations = names.flatMap((name) =>
    name.endsWith('.rels') && parts[name] ? strFromU8(parts[name]) : [],
  );
  const tag = /<[^<>]*\/sharedStrings["'][^<>]*>/.exec(relations.join())?.[0] ?? '';
  const target = /Target=["'](?:[^"']*\/)?([^"']+)/.exec(tag)?.[1]?.toLowerCase();
  return names.some((name) => name.toLowerCase().split(/[/\\]/).at(-1) === target);
}

/** hucre refuses a workbook in which a chart, a dialog or a macro has a tab of its own. */
function dropTabsWithoutCells(parts: Unzipped): void {
  const [book, relations] = [parts[BOOK], parts[BOOK_RELATIONS]];
  if (!book || !relations) return;
  const ids = (strFromU8(relations).match(/<(?:\w+:)?Relationship\s[^<>]*>/g) ?? [])
    .filter((tag) => /\/(?:chartsheet|dialogsheet|xl\w*Macrosheet)["']/.test(tag))
    .map((tag) => /\sId=["']([^"']+)/.exec(tag)?.[1]);
  const kept = strFromU8(book).replace(/<(?:\w+:)?sheet\s[^<>]*(?:\/>|>\s*<\/(?:\w+:)?sheet>)/g, (tag) =>
    ids.includes(/:id=["']([^"']+)/.exec(tag)?.[1]) ? '' : tag,
  );
  parts[BOOK] = strToU8(kept);
}

/** In place and a piece at a time, since the whole may be 300 MB. */
function trimmed(xml: Buffer<ArrayBuffer>): Buffer<ArrayBuffer> {
  let length = 0;
  for (let start = 0; start < xml.length;) {
    const nextRow = xml.indexOf('<row ', start + PIECE_BYTES);
    const end = nextRow < 0 ? xml.length : nextRow;
    const kept = [EMPTY_VALUE, TYPE_OF_EMPTY, EMPTY_CELL, EMPTY_ROW, STYLE_OF_TEXT, NO_RESULT].reduce(
      (text, pattern) => text.replace(pattern, ''),
      xml.toString('latin1', start, end),
    );
    length += xml.write(kept, length, 'latin1');
    start = end;
  }
  return xml.subarray(0, length);
}
