import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

/** Excel's "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)". */
export const CODE_PAGES = ['windows-1252', 'macintosh', 'cp850'];
const CANDIDATES = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', ...CODE_PAGES];

/** Text as people save it: UTF-8 or UTF-16, with or without a byte order mark, or an old code page. */
export async function decodeText(bytes: Buffer): Promise<string> {
  return (await readText(bytes)).text;
}

/** `codePage` is for a text that is not Unicode. Without it, `guessed` names the one that was assumed. */
export async function readText(
  bytes: Buffer,
  codePage?: string,
): Promise<{ text: string; guessed?: string }> {
  const content = withoutPadding(bytes);
  const isPlain = isPlainUtf8(content);
  const found = isPlain ? 'utf-8' : await detectEncoding(content);
  const isCertain = isPlain || /^utf-(16|32)/.test(found);
  const text = iconv.decode(bytes, isCertain ? found : (codePage ?? found)).replace(/^\uFEFF+/, '');
  return { text, guessed: isCertain || codePage ? undefined : found };
}

/** UTF-16 with no accents is valid UTF-8 too, but for its zeros. */
export function isPlainUtf8(bytes: Buffer): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}

/** The detector takes zeros at the end for a binary file. In UTF-16 and UTF-32, the last character keeps its own. */
function withoutPadding(bytes: Buffer): Buffer {
  const end = bytes.findLastIndex((byte) => byte !== 0) + 1;
  return bytes.subarray(0, bytes.subarray(0, end).includes(0) ? Math.ceil(end / 4) * 4 : end);
}

async function detectEncoding(bytes: Buffer): Promise<string> {
  // It takes 100 ms to load.
  const { chardet } = await import('jschardet');
  const { encoding } = chardet.detect(bytes, { includeEncodings: CANDIDATES, maxBytes: bytes.length });
  return encoding?.toLowerCase().replace('macroman', 'macintosh') ?? 'windows-1252';
}
