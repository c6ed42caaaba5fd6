import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

const MARKS = [
  ['utf-32le', 'fffe0000'],
  ['utf-32be', '0000feff'],
  ['utf-16le', 'fffe'],
  ['utf-16be', 'feff'],
] as const;

/** Excel's "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)". The first wins a tie. */
const CODE_PAGES = ['windows-1252', 'macintosh', 'cp850'] as const;
/** What the wrong code page leaves behind: rare signs, and capitals or signs in the middle of a word. */
const MISREAD =
  /[^\p{ASCII}à-ïñ-öø-üÀ-ÃÇ-ÎÑ-Üºª™½²°§©®£€¡¿«»“”‘’´–—…•·\u00a0]|[a-z][À-ÖØ-Ü¡¿]|[™½²]\p{L}|[a-z][“‘•«°§£][a-z]|’[b-df-gj-np-tv-z][a-z]{2}/gu;
const SAMPLE_BYTES = 200_000;

/** Text as people save it: UTF-8 or UTF-16, with or without a byte order mark, or an old code page. */
export function decodeText(bytes: Buffer, codePage?: string): string {
  return readText(bytes, codePage).text;
}

/** `guessed` is the code page that was assumed, when none was given. Lines in UTF-8 are read as such. */
export function readText(bytes: Buffer, codePage?: string): { text: string; guessed?: string } {
  const wide = wideEncoding(bytes);
  const read =
    wide || isUtf8(bytes)
      ? { text: wide ? iconv.decode(bytes, wide) : bytes.toString() }
      : decodeByLine(bytes, codePage);
  return { ...read, text: read.text.replace(/^\uFEFF+/, '') };
}

function wideEncoding(bytes: Buffer): (typeof MARKS)[number][0] | undefined {
  const start = bytes.toString('hex', 0, 4);
  const marked = MARKS.find(([, mark]) => start.startsWith(mark));
  if (marked) return marked[0];
  const sample = bytes.subarray(0, 1000);
  const zeros = (parity: number): number =>
    sample.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  if (Math.max(zeros(0), zeros(1)) <= sample.length / 4) return undefined;
  return zeros(1) > zeros(0) ? 'utf-16le' : 'utf-16be';
}

/** A file that two programs wrote to has lines in UTF-8 and lines in a code page. */
function decodeByLine(bytes: Buffer, given: string | undefined): { text: string; guessed?: string } {
  const lines = bytes
    .toString('latin1')
    .split(/(?<=[\r\n])/)
    .map((line) => Buffer.from(line, 'latin1'));
  const sample = Buffer.concat(lines.filter((line) => !isUtf8(line))).subarray(0, SAMPLE_BYTES);
  const faults = CODE_PAGES.map((page) => iconv.decode(sample, page).match(MISREAD)?.length ?? 0);
  const page = given ?? CODE_PAGES[faults.indexOf(Math.min(...faults))] ?? CODE_PAGES[0];
  const text = lines.map((line) => (isUtf8(line) ? line.toString() : iconv.decode(line, page))).join('');
  return { text, guessed: given ? undefined : page };
}
