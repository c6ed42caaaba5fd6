/** LibreOffice may open a UTF-8 CSV as Windows-1252, and save it so. Its byte order mark, now three letters, proves it. */
import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

const MARK = /^"?ï»¿/;
/** What the bytes from 0x80 to 0xBF became. */
const TAIL = '[\\u0080-\\u00bf\\u0152-\\u2122\\uf181-\\uf19d]';
const CHARACTER = new RegExp(`[Â-ß]${TAIL}|[à-ï]${TAIL}{2}|[ð-ô]${TAIL}{3}`, 'g');

export function isMisread(start = ''): boolean {
  return MARK.test(start);
}

/** Letter by letter, so that what was typed afterwards stays. */
export function reread(text: string): string {
  return text.replace(CHARACTER, (letters) => {
    const bytes = Buffer.concat([...letters].map(byteOf));
    return isUtf8(bytes) ? iconv.decode(bytes, 'utf-8') : letters;
  });
}

/** Of a byte that the code page lacks, such as 0x81, Windows makes U+0081 and LibreOffice U+F181. */
function byteOf(letter: string): Buffer {
  return letter <= 'ÿ' || letter >= '\uf181'
    ? Buffer.of(letter.charCodeAt(0) & 0xff)
    : iconv.encode(letter, 'windows-1252');
}
