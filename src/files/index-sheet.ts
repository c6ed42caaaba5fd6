import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { headerOf } from '../domain/columns.js';
import { isFailure } from '../domain/failure.js';
import type { Locale } from '../domain/locale.js';
import { nameKey, namesLike } from './safe-name.js';
import { csvGrid } from './sheet/csv.js';
import { unguardCell } from './sheet/guard.js';
import { INDEX_COLUMNS, sheetText, type WrittenColumn, type WrittenRow } from './sheet/write.js';
import { readSmallFile } from './small-file.js';
import { decodeText } from './text.js';

const MAX_INDEX_BYTES = 100_000_000;
/** Only a download's index has all of these. */
const SIGNATURE: WrittenColumn[] = ['file', 'smid', 'uploader'];
/** Stands for a column that someone added: an index never fills it. */
const FOREIGN: WrittenColumn = 'reason';

interface Written {
  text: string;
  delimiter: string | undefined;
  columns: WrittenColumn[];
  /** The smid beside each file, by `nameKey`. */
  owners: Map<string, string>;
}

/** A folder's `index.csv`. Rows are only ever added, so that whatever someone typed in it stays. */
export class IndexSheet {
  private constructor(
    private readonly folder: string,
    readonly name: string,
    private readonly written: Written | undefined,
  ) {}

  /** Beside an `index.csv` that is not ours, it is `index-2.csv`. */
  static async open(folder: string): Promise<IndexSheet> {
    const names = namesLike('index.csv');
    for (;;) {
      const name = names.next().value;
      const stats = await lstat(join(folder, name)).catch(() => undefined);
      const written = stats?.isFile() ? await readIndex(join(folder, name)) : undefined;
      if (!stats || written) return new IndexSheet(folder, name, written);
    }
  }

  /** The smid of the item that a name is listed for. */
  ownerOf(name: string): string | undefined {
    return this.written?.owners.get(nameKey(name));
  }

  /** Adds the rows whose files are not listed yet. */
  async add(rows: (WrittenRow & { file: string })[], locale: Locale): Promise<void> {
    const fresh = rows.filter(({ file }) => this.ownerOf(file) === undefined);
    if (fresh.length === 0) return;
    const { columns = INDEX_COLUMNS, delimiter, text } = this.written ?? {};
    const { header, lines } = sheetText({ columns, locale }, delimiter);
    const start = text === undefined ? header : `\uFEFF${text}${text.endsWith('\n') ? '' : '\r\n'}`;
    await writeFileAtomic(join(this.folder, this.name), start + lines(fresh));
  }
}

async function readIndex(path: string): Promise<Written | undefined> {
  try {
    const text = decodeText(await readSmallFile(path, MAX_INDEX_BYTES));
    const [header = [], ...rows] = csvGrid(path, text, (start) => start[0]?.length ?? 0);
    const columns = header.map((cell) => INDEX_COLUMNS.find((name) => headerOf(name) === cell) ?? FOREIGN);
    if (!SIGNATURE.every((name) => columns.includes(name))) return undefined;
    const cell = (row: string[], name: WrittenColumn): string =>
      unguardCell(row[columns.indexOf(name)] ?? '');
    const owners = new Map(rows.map((row) => [nameKey(cell(row, 'file')), cell(row, 'smid')]));
    const delimiter = /[;,\t|](?="?smid)|(?<=smid"?)[;,\t|]/.exec(text)?.[0];
    return { text, delimiter, columns, owners };
  } catch (error) {
    if (isFailure(error)) return undefined;
    throw error;
  }
}
