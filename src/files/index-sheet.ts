import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import writeFileAtomic from 'write-file-atomic';
import { headerOf } from '../domain/columns.js';
import { isFailure } from '../domain/failure.js';
import type { Locale } from '../domain/locale.js';
import { nameKey, namesLike } from './safe-name.js';
import { csvGrid } from './sheet/csv.js';
import { guardCell, unguardCell } from './sheet/guard.js';
import {
  INDEX_COLUMNS,
  sheetText,
  withoutControls,
  type WrittenColumn,
  type WrittenRow,
} from './sheet/write.js';
import { readSmallFile } from './small-file.js';
import { decodeText } from './text.js';

const MAX_INDEX_BYTES = 100_000_000;
/** Only a download's index has all of these. */
const SIGNATURE: WrittenColumn[] = ['file', 'smid', 'uploader'];
/** Stands for a column that someone added: an index never fills it. */
const FOREIGN: WrittenColumn = 'reason';

export type IndexRow = WrittenRow & { file: string };

interface Written {
  text: string;
  delimiter: string | undefined;
  columns: WrittenColumn[];
  /** Every cell as it stands, the header's first. */
  grid: string[][];
  /** The smid beside each file, by `nameKey`. */
  owners: Map<string, string>;
}

/** A folder's `index.csv`. Whatever someone typed in it stays. */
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

  /** Adds the rows of new files. In the others, only a cell that still holds what bbx wrote `before` changes. */
  async list(rows: IndexRow[], before: IndexRow[], locale: Locale): Promise<void> {
    const fresh = rows.filter(({ file }) => this.ownerOf(file) === undefined);
    const refreshed = this.written && refreshedText(this.written, rows, before);
    if (fresh.length === 0 && !refreshed) return;
    const { columns = INDEX_COLUMNS, delimiter } = this.written ?? {};
    const text = refreshed ?? this.written?.text;
    const { header, lines } = sheetText({ columns, locale }, delimiter);
    const start = text === undefined ? header : `\uFEFF${text}${text.endsWith('\n') ? '' : '\r\n'}`;
    await writeFileAtomic(join(this.folder, this.name), start + lines(fresh));
  }
}

/** `undefined` when no cell changes, so that the sheet stays as it was saved. */
function refreshedText(
  { grid, columns, delimiter }: Written,
  rows: IndexRow[],
  before: IndexRow[],
): string | undefined {
  const byFile = (all: IndexRow[]): Map<string, IndexRow> => new Map(all.map((row) => [row.file, row]));
  const [latest, earlier] = [byFile(rows), byFile(before)];
  const plain = (text = ''): string => withoutControls(text).trim();
  let hasChanged = false;
  const refreshed = grid.map((cells) => {
    const file = unguardCell(cells[columns.indexOf('file')] ?? '');
    const [now, then] = [latest.get(file), earlier.get(file)];
    if (!now || !then || now.smid !== then.smid) return cells;
    return cells.map((cell, at) => {
      const column = columns[at] ?? FOREIGN;
      if (plain(now[column]) === plain(then[column]) || plain(unguardCell(cell)) !== plain(then[column]))
        return cell;
      hasChanged = true;
      return guardCell(plain(now[column]));
    });
  });
  return hasChanged
    ? stringify(refreshed, { delimiter, record_delimiter: 'windows', quoted_match: /[,;\t\r\n]/ })
    : undefined;
}

async function readIndex(path: string): Promise<Written | undefined> {
  try {
    const text = decodeText(await readSmallFile(path, MAX_INDEX_BYTES));
    const grid = csvGrid(path, text, (start) => start[0]?.length ?? 0);
    const [header = [], ...rows] = grid;
    const columns = header.map((cell) => INDEX_COLUMNS.find((name) => headerOf(name) === cell) ?? FOREIGN);
    if (!SIGNATURE.every((name) => columns.includes(name))) return undefined;
    const cell = (row: string[], name: WrittenColumn): string =>
      unguardCell(row[columns.indexOf(name)] ?? '');
    const owners = new Map(rows.map((row) => [nameKey(cell(row, 'file')), cell(row, 'smid')]));
    const delimiter = /[;,\t|](?="?smid)|(?<=smid"?)[;,\t|]/.exec(text)?.[0];
    return { text, delimiter, columns, grid, owners };
  } catch (error) {
    if (isFailure(error)) return undefined;
    throw error;
  }
}
