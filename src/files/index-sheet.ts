import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';
import writeFileAtomic from 'write-file-atomic';
import { headerOf } from '../domain/columns.js';
import { isFailure } from '../domain/failure.js';
import type { Locale } from '../domain/locale.js';
import { atPath } from './partial-file.js';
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

/** An earlier release's index gains these when a row first needs one. */
const LATER_COLUMNS: WrittenColumn[] = ['file_caption', 'file_name'];

export type IndexRow = WrittenRow & { file: string };

/** A row as the mucua now has it. */
export interface RowChange {
  row: IndexRow;
  /** The print of what bbx last wrote there. */
  before?: string;
  /** The name that the row is listed under, if that is no longer its file. */
  replaces?: string;
}

interface Written {
  text: string;
  delimiter: string | undefined;
  columns: WrittenColumn[];
  /** Every cell as it stands, the header's first. */
  grid: string[][];
}

/** Enough of a row to tell later whether each cell is still the same. */
export function printOf(row: WrittenRow): string {
  return INDEX_COLUMNS.map((column) => cellPrint(row[column]))
    .join()
    .replace(/,+$/, '');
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

  /** The smid beside each file, by `nameKey`. */
  owners(): Map<string, string> {
    const { grid = [], columns = [] } = this.written ?? {};
    const [file, smid] = [columns.indexOf('file'), columns.indexOf('smid')];
    return new Map(
      grid.slice(1).map((cells) => [nameKey(unguardCell(cells[file] ?? '')), unguardCell(cells[smid] ?? '')]),
    );
  }

  rows(): WrittenRow[] {
    const { grid = [], columns = [] } = this.written ?? {};
    return grid
      .slice(1)
      .map((cells) => Object.fromEntries(columns.map((name, at) => [name, unguardCell(cells[at] ?? '')])));
  }

  /** Adds the rows of new files. In the others, only a cell that still holds what bbx wrote before changes. */
  async list(changes: RowChange[], locale: Locale): Promise<void> {
    const owners = this.owners();
    const isListed = (name: string | undefined): boolean => name !== undefined && owners.has(nameKey(name));
    const fresh = changes.flatMap(({ row, replaces }) =>
      isListed(row.file) || isListed(replaces) ? [] : row,
    );
    const refreshed = this.written && refreshedSheet(this.written, changes);
    if (fresh.length === 0 && !refreshed) return;
    const { text, columns = INDEX_COLUMNS, delimiter } = refreshed ?? this.written ?? {};
    const { header, lines } = sheetText({ columns, locale }, delimiter);
    const start = text === undefined ? header : `\uFEFF${text}${text.endsWith('\n') ? '' : '\r\n'}`;
    const path = join(this.folder, this.name);
    await writeFileAtomic(path, start + lines(fresh)).catch((error: unknown) => {
      throw atPath(error, path);
    });
  }
}

/** `undefined` when no cell changes, so that the sheet stays as it was saved. */
function refreshedSheet(written: Written, changes: RowChange[]): Written | undefined {
  const added = LATER_COLUMNS.filter(
    (name) => !written.columns.includes(name) && changes.some(({ row }) => row[name]),
  );
  const width = written.grid.reduce((most, { length }) => Math.max(most, length), 0);
  const columns = [...Array.from({ length: width }, (_, at) => written.columns[at] ?? FOREIGN), ...added];
  const byFile = new Map(changes.map((change) => [change.replaces ?? change.row.file, change]));
  const changed = new Set<number>();
  const grid = written.grid.map((cells, number) => {
    const change = number > 0 ? byFile.get(unguardCell(cells[columns.indexOf('file')] ?? '')) : undefined;
    const isOwn = change && change.row.smid === unguardCell(cells[columns.indexOf('smid')] ?? '');
    if (!isOwn && added.length === 0) return cells;
    const before = change?.before?.split(',');
    return columns.map((column, at) => {
      const cell = cells[at] ?? '';
      const isAsWritten = (): boolean =>
        cellPrint(unguardCell(cell)) === (before?.[INDEX_COLUMNS.indexOf(column)] ?? '');
      const follows =
        isOwn &&
        column !== FOREIGN &&
        (column === 'file' || at >= width || (before !== undefined && isAsWritten()));
      const now = follows
        ? plain(change.row[column])
        : number === 0 && at >= width
          ? headerOf(column)
          : undefined;
      if (now === undefined || now === plain(unguardCell(cell))) return cell;
      changed.add(number);
      return guardCell(now);
    });
  });
  const { delimiter } = written;
  const options = { delimiter, record_delimiter: 'windows', quoted_match: /[,;\t\r\n]/ };
  return changed.size > 0 ? { text: stringify(grid, options), delimiter, columns, grid } : undefined;
}

function plain(text = ''): string {
  return withoutControls(text).trim();
}

function cellPrint(text: string | undefined): string {
  return text && plain(text) ? crc32(plain(text)).toString(36) : '';
}

async function readIndex(path: string): Promise<Written | undefined> {
  try {
    const text = decodeText(await readSmallFile(path, MAX_INDEX_BYTES));
    const grid = csvGrid(path, text, (start) => start[0]?.length ?? 0);
    const [header = []] = grid;
    const columns = header.map((cell) => INDEX_COLUMNS.find((name) => headerOf(name) === cell) ?? FOREIGN);
    if (!SIGNATURE.every((name) => columns.includes(name))) return undefined;
    const delimiter = /[;,\t|](?="?smid)|(?<=smid"?)[;,\t|]/.exec(text)?.[0];
    return { text, delimiter, columns, grid };
  } catch (error) {
    if (isFailure(error)) return undefined;
    throw error;
  }
}
