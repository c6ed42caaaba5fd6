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
  /[^\p{ASCII}à-ïñ-öù-üÀ-ÃÇ-ÎÑ-ÖÙ-Üºª°§©®£€¡¿«»“”‘’´–—…•·\u00a0]|[a-z][À-Ü¡¿]|[a-z][“‘•«°§£][a-z]|’[b-df-gj-np-tv-z][a-z]{2}/gu;
const SAMPLE_BYTES = 200_000;

/** Text as people save it: UTF-8 or UTF-16, with or without a byte order mark, or an old code page. */
export function decodeText(bytes: Buffer): string {
  const wide = wideEncoding(bytes);
  const text = wide ? iconv.decode(bytes, wide) : isUtf8(bytes) ? bytes.toString() : decodeByLine(bytes);
  return text.replace(/^\uFEFF+/, '');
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
function decodeByLine(bytes: Buffer): string {
  const lines = bytes
    .toString('latin1')
    .split(/(?<=[\r\n])/)
    .map((line) => Buffer.from(line, 'latin1'));
  const sample = Buffer.concat(lines.filter((line) => !isUtf8(line))).subarray(0, SAMPLE_BYTES);
  const faults = CODE_PAGES.map((page) => iconv.decode(sample, page).match(MISREAD)?.length ?? 0);
  const page = CODE_PAGES[faults.indexOf(Math.min(...faults))] ?? CODE_PAGES[0];
  return lines.map((line) => (isUtf8(line) ? line.toString() : iconv.decode(line, page))).join('');
}
