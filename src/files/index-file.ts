import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { CsvError, type Options, parse } from 'csv-parse/sync';
import { headerOf } from '../domain/columns.js';
import { codeOf } from '../domain/failure.js';
import { nameKey } from './safe-name.js';
import { unguardCell } from './sheet/guard.js';
import { INDEX_COLUMNS, type WrittenColumn } from './sheet/write.js';
import { decodeText } from './text.js';

/** Only a download's index has all of these. */
const SIGNATURE: WrittenColumn[] = ['file', 'smid', 'uploader'];
const HEADER_BYTES = 100_000;
/** Stands for a column that someone added: an index never fills it. */
export const FOREIGN: WrittenColumn = 'reason';

/** An index as it was saved. Its rows stay bytes, since there may be 50,000 of them. */
export interface IndexFile {
  /** UTF-8, with no byte order mark. */
  bytes: Buffer;
  delimiter: string;
  header: string[];
  /** As many as the longest row has cells. */
  columns: WrittenColumn[];
  /** The smid beside each file, by `nameKey`. */
  owners: Map<string, string>;
}

/** `undefined` for a file that is not a download's index, or cannot be read as one. */
export async function readIndexFile(path: string): Promise<IndexFile | undefined> {
  try {
    const saved = await readFile(path);
    const text = isUtf8(saved) && !saved.includes(0) ? saved : Buffer.from(await decodeText(saved));
    const start = text.toString('utf8', 0, HEADER_BYTES);
    const bytes = text.subarray(Buffer.byteLength(/^\uFEFF*(?:"?sep=.*\r?\n)?/.exec(start)?.[0] ?? ''));
    const delimiter = /[;,\t|](?="?smid)|(?<=smid"?)[;,\t|]/.exec(start)?.[0];
    return delimiter ? surveyed(bytes, delimiter) : undefined;
  } catch (error) {
    if (error instanceof CsvError || codeOf(error)) return undefined;
    throw error;
  }
}

/** Every row below the header, with its cells as they stand. */
export function eachRow(file: Pick<IndexFile, 'bytes' | 'delimiter'>, take: (cells: string[]) => void): void {
  parse(file.bytes, {
    ...optionsFor(file.delimiter),
    from: 2,
    on_record: (cells: string[]) => void take(cells),
  });
}

function surveyed(bytes: Buffer, delimiter: string): IndexFile | undefined {
  const [header = []] = parse(bytes, { ...optionsFor(delimiter), to: 1 });
  const columns = header.map(
    (cell) => INDEX_COLUMNS.find((name) => headerOf(name) === cell.trim()) ?? FOREIGN,
  );
  if (!SIGNATURE.every((name) => columns.includes(name))) return undefined;
  const owners = new Map<string, string>();
  const swallowed: string[] = [];
  eachRow({ bytes, delimiter }, (cells) => {
    while (columns.length < cells.length) columns.push(FOREIGN);
    owners.set(nameKey(cellOf(cells, columns, 'file')), cellOf(cells, columns, 'smid'));
    // A quote that was left open has taken in the rows below.
    swallowed.push(...cells.filter((cell) => cell.startsWith('"') && /[\r\n]/.test(cell)));
  });
  return swallowed.length > 0 ? undefined : { bytes, delimiter, header, columns, owners };
}

export function cellOf(cells: string[], columns: WrittenColumn[], name: WrittenColumn): string {
  return unguardCell(cells[columns.indexOf(name)]?.trim() ?? '');
}

function optionsFor(delimiter: string): Options {
  return {
    delimiter,
    record_delimiter: ['\r\r\n', '\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
  };
}
