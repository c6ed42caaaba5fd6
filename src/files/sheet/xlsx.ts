/** Takes out of an xlsx what would cost hucre minutes or gigabytes: a million rows that hold only formatting. */
import { type Unzipped, zipSync } from 'fflate';

const PIECE_BYTES = 1_000_000;
const EMPTY_CELL = /<(?:\w+:)?c r="[^<>]*(?:\/>|><\/(?:\w+:)?c>)/g;
const EMPTY_ROW = /<(?:\w+:)?row r="[^<>]*(?:\/>|>\s*<\/(?:\w+:)?row>)/g;
/** hucre keeps an object for each cell that has a style, and a text is shown the same in any. */
const STYLE_OF_TEXT = / s="\d+"(?= t="(?:s|inlineStr)")/g;
/** A text formula with no result at all, which would pass for an empty text. */
const NO_RESULT = / t="str"(?=[^<>]*><f[^<>]*(?:\/>|>[^<]*<\/f>)<\/c>)/g;

export function mendXlsx(parts: Unzipped): Uint8Array {
  for (const [name, xml] of Object.entries(parts)) {
    if (/worksheets\/[^/]+\.xml$/i.test(name))
      parts[name] = trimmed(Buffer.from(xml.buffer, xml.byteOffset, xml.length));
  }
  return zipSync(parts, { level: 0 });
}

/** In place and a piece at a time, since the whole may be 300 MB. */
function trimmed(xml: Buffer<ArrayBuffer>): Buffer<ArrayBuffer> {
  let length = 0;
  for (let start = 0; start < xml.length;) {
    const nextRow = xml.indexOf('<row ', start + PIECE_BYTES);
    const end = nextRow < 0 ? xml.length : nextRow;
    const kept = [EMPTY_CELL, EMPTY_ROW, STYLE_OF_TEXT, NO_RESULT].reduce(
      (text, pattern) => text.replace(pattern, ''),
      xml.toString('latin1', start, end),
    );
    length += xml.write(kept, length, 'latin1');
    start = end;
  }
  return xml.subarray(0, length);
}
