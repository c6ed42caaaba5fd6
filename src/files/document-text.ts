/** The words inside a document: text, web pages, PDF, office files, and a zip of any of them. */
import { Parser } from 'htmlparser2';
import { isHtml, isPictureOrRecording } from './media-type.js';
import { piecesIn } from './metadata/archive.js';
import { formatOf } from './metadata/formats.js';
import { contentOf } from './metadata/open-file.js';
import { decodeText } from './text.js';

export interface DocumentText {
  /** Some words are in it twice, in two forms. */
  text: string;
  /** Otherwise a word that `text` lacks may still be in the document. */
  isWhole: boolean;
}

const UNREAD: DocumentText = { text: '', isWhole: false };
const MOST_NESTED_ARCHIVES = 2;
const MOST_LETTERS = 50_000_000;
/** RTF and e-mail write accents, or whole texts, in codes of their own. */
const ENCODED = /^\{\\rtf|^Content-Transfer-Encoding: *(?:quoted|base64)/im;
// eslint-disable-next-line no-control-regex -- no text has these, but for zeros at its end
const BINARY = /[\0-\x08][^\0]/;
const SAMPLE_BYTES = 4096;
/** Office files carry fonts and printer settings, which hold no words of the author's. */
const OFFICE_PARTS = /(?:\.(?:odttf|fntdata|[ot]tf|woff2?)|printerSettings\d*\.bin|layout-cache)$/i;
/** The parts of an office file that a reader sees first. */
const BODY = /^(?:word\/(?:document|header\d*)|content|ppt\/slides\/slide1)\.xml$/;
const TELLING_ATTRIBUTE = /(?:^|:)(?:alt|title|descr|href|src|target|content|author)$/i;
/** Any other tag may stand inside a word: Word splits one wherever it was corrected. */
const SPACING_TAG = /(?:^|:)(?:t[dh]|tab|s)$/;
const LINE_TAG = /(?:^|:)(?:p|h\d?|div|li|tr|br|si|line-break)$/;

export async function documentText(
  bytes: Buffer,
  name: string,
  { depth = 0, mostPages = Infinity } = {},
): Promise<DocumentText> {
  const format = formatOf({ head: bytes });
  if (format === 'zip' || format === 'gzip')
    return depth < MOST_NESTED_ARCHIVES ? archiveText(bytes, format, depth) : UNREAD;
  if (format === 'pdf') return (await import('./metadata/pdf.js')).pdfText(bytes, mostPages);
  // Guessing the encoding of a whole binary file would take minutes.
  if (BINARY.test(await decodeText(bytes.subarray(0, SAMPLE_BYTES)))) return UNREAD;
  const source = (await decodeText(bytes)).replace(/;base64,[\w+/=]*/g, '');
  const isMarkup = isHtml(name) || /^\s*</.test(source);
  const isXml = /^\s*<\?xml/.test(source) && !/\.x?html?$/i.test(name);
  // The markup of an office file names fonts and styles, such as Georgia.
  const written = isXml && depth > 0 ? '' : withoutEscapes(source);
  return { text: `${isMarkup ? markupText(source, isXml) : ''}\n${written}`, isWhole: !ENCODED.test(source) };
}

async function archiveText(bytes: Buffer, format: 'zip' | 'gzip', depth: number): Promise<DocumentText> {
  const all: DocumentText = { text: '', isWhole: true };
  try {
    for await (const { name, content, isWhole } of piecesIn(contentOf(bytes), format)) {
      if (isPictureOrRecording(name) || OFFICE_PARTS.test(name)) continue;
      const member = await documentText(content.read(0, content.size), name, { depth: depth + 1 });
      all.text = BODY.test(name) ? `${member.text}\n${all.text}` : `${all.text}\n${member.text}`;
      all.isWhole &&= isWhole && member.isWhole;
      if (all.text.length > MOST_LETTERS) return { ...all, isWhole: false };
    }
    return all;
  } catch {
    return { ...all, isWhole: false };
  }
}

/** JSON may write `ç` as `\u00e7`, and a line break as `\n`. */
function withoutEscapes(source: string): string {
  return source
    .replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\\[nrt]/g, '$& ');
}

/** The text as it is read, and then each piece alone, with the comments and links. */
function markupText(source: string, xmlMode: boolean): string {
  let [joined, apart] = ['', ''];
  const onTag = (name: string): void => {
    const gap = LINE_TAG.test(name) ? '\n' : SPACING_TAG.test(name) ? ' ' : '';
    joined += gap;
    apart += gap || ' ';
  };
  const parser = new Parser(
    {
      onopentagname: onTag,
      onclosetag: onTag,
      onattribute: (name, value) => (apart += TELLING_ATTRIBUTE.test(name) ? `${value} ` : ''),
      oncomment: (text) => (apart += ` ${text} `),
      ontext(written) {
        const text = written.replace(/\s+/g, ' ');
        joined += text;
        apart += text;
      },
    },
    { xmlMode },
  );
  parser.end(source);
  return `${joined}\n${apart}`.replace(/\s+/g, (gap) => (gap.includes('\n') ? '\n' : ' '));
}
