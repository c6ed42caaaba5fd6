/** A PDF's title, author, date and text, from PDF.js, whose later versions need Node 22. It is given only the parts of the file that it asks for. */
import { getResolvedPDFJS } from 'unpdf';
import { isObject, type JsonObject, textOf } from '../../domain/json.js';
import { parseTags } from '../../domain/lists.js';
import { yieldToEventLoop } from '../yield.js';
import { type Facts, meaningful, pastDate } from './facts.js';
import type { Content } from './open-file.js';

/** Room for the index of a thick book. It asks for a whole file only to repair it, which takes minutes. */
const MOST_GIVEN_BYTES = 3 * 1024 * 1024;
/** What programs write when nobody gave a title: the name of the source file, or their own. */
const NO_TITLE =
  /^(?:microsoft \w+ - .*|.*\.(?:docx?|odt|rtf|txt|xlsx?|pptx?|pdf|cdr|indd|jpe?g|tiff?|dvi)|(?:document[oe]?|untitled|sem t[ií]tulo|slide|scan|digitalizar|scanned document|camscanner)[\d\s_.:-]*|(?:apresentação do )?powerpoint(?: presentation)?)$/i;

/** The package's own types do not resolve as ES modules. */
interface PdfJs {
  PDFDataRangeTransport: new (
    size: number,
    firstBytes: null,
  ) => {
    requestDataRange(start: number, end: number): void;
    onDataRange(start: number, bytes: Uint8Array): void;
  };
  getDocument: (options: object) => {
    promise: Promise<{
      numPages: number;
      getMetadata(): Promise<{ info: unknown }>;
      getPage(number: number): Promise<{
        getTextContent(): Promise<{ items: { str?: string; hasEOL?: boolean }[] }>;
        getAnnotations(): Promise<{ contentsObj?: { str: string }; fieldValue?: unknown }[]>;
      }>;
    }>;
    destroy(): Promise<void>;
  };
}

export async function readPdf(file: Content): Promise<Facts> {
  const info = await infoOf(file);
  const text = (name: string): string | undefined => meaningful(textOf(info[name]));
  return {
    title: NO_TITLE.test(text('Title') ?? '') ? undefined : text('Title'),
    description: text('Subject'),
    author: text('Author'),
    tags: parseTags(text('Keywords') ?? ''),
    fileDate: pastDate(/^(?:D:)?(\d{4,8})/.exec(textOf(info.CreationDate) ?? '')?.[1]),
    // The photos inside an encrypted one cannot be looked at.
    isUnread: Boolean(info.EncryptFilterName),
  };
}

/** With its notes and filled forms. One that is damaged, has a password or is only a scan is not whole. */
export async function pdfText(
  bytes: Buffer,
  mostPages = Infinity,
): Promise<{ text: string; isWhole: boolean }> {
  const { getDocument } = (await getResolvedPDFJS()) as PdfJs;
  const task = getDocument({ data: new Uint8Array(bytes), isEvalSupported: false, verbosity: 0 });
  const notes: unknown[] = [];
  let pages = '';
  let isWhole = false;
  try {
    const pdf = await task.promise;
    const { info } = await pdf.getMetadata();
    if (isObject(info)) notes.push(info.Title, info.Author, info.Subject, info.Keywords);
    for (let number = 1; number <= Math.min(pdf.numPages, mostPages); number++) {
      const page = await pdf.getPage(number);
      const { items } = await page.getTextContent();
      pages += `${items.map(({ str = '', hasEOL }) => (hasEOL ? `${str}\n` : str)).join('')}\n`;
      for (const note of await page.getAnnotations()) notes.push(note.contentsObj?.str, note.fieldValue);
      await yieldToEventLoop();
    }
    isWhole = /\S/.test(pages) && pdf.numPages <= mostPages;
  } catch {
    // What was read before the fault is still searched.
  } finally {
    await task.destroy();
  }
  // A word may be split at the end of a line. The hyphen stays, and is matched both ways.
  return { text: `${pages.replaceAll('-\n', '-')}${notes.join(' ')}`, isWhole };
}

/** Empty for a damaged file, whose bytes can still be searched for positions. */
async function infoOf(file: Content): Promise<JsonObject> {
  const { getDocument, PDFDataRangeTransport } = (await getResolvedPDFJS()) as PdfJs;
  const range = new PDFDataRangeTransport(file.size, null);
  const overRead = new Promise<undefined>((done) => {
    let room = MOST_GIVEN_BYTES;
    range.requestDataRange = (start, end) => {
      room -= end - start;
      if (room < 0) done(undefined);
      else queueMicrotask(() => range.onDataRange(start, new Uint8Array(file.read(start, end - start))));
    };
  });
  const task = getDocument({ range, disableAutoFetch: true, disableStream: true, verbosity: 0 });
  try {
    const metadata = await Promise.race([task.promise.then((pdf) => pdf.getMetadata()), overRead]);
    return isObject(metadata?.info) ? metadata.info : {};
  } catch (error) {
    return error instanceof Error && error.name === 'PasswordException'
      ? { EncryptFilterName: 'password' }
      : {};
  } finally {
    // It may never answer while it waits for bytes.
    task.destroy().catch(() => undefined);
  }
}
