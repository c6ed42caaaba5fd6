/** What hucre misses in an xls: charts, what is hidden, and the formats of numbers. The records are those of [MS-XLS]. */
import CFB from 'cfb';
import { Failure } from '../../domain/failure.js';
import type { Layout } from './sheet.js';

const RECORD = { tab: 0x85, format: 0x41e, style: 0xe0, row: 0x208, columns: 0x7d, run: 0xbd } as const;
const [BEGIN, END, PASSWORD, TEXT_RESULT, TEXT, RICH_TEXT] = [0x809, 0x0a, 0x2f, 0x207, 0x204, 0xd6];
const CHART = 0x20;
/** A shared formula, an array formula, and a table. */
const FORMULA_PARTS = [0x4bc, 0x221, 0x236];
/** A number, a short number, and a formula. */
const NUMBERS = [0x203, 0x27e, 0x06];
const BUILT_IN_FORMATS = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  9: '0%',
  10: '0.00%',
  17: 'mmm-yy',
  20: 'h:mm',
  21: 'h:mm:ss',
};

export function mendXls(path: string, bytes: Buffer): { mended: Buffer; layouts: Layout[] } {
  const container = CFB.read(bytes, { type: 'buffer' });
  if (CFB.find(container, 'EncryptedPackage')) throw new Failure('sheet_password', { path });
  const stream = Buffer.from(CFB.find(container, 'Workbook')?.content ?? []);
  mendRecords(path, stream);
  const mended = CFB.utils.cfb_new();
  CFB.utils.cfb_add(mended, 'Workbook', stream);
  return { mended: Buffer.from(CFB.write(mended, { type: 'buffer' }) as Buffer), layouts: layoutsOf(stream) };
}

/** In place, since tabs are found by their offsets. */
function mendRecords(path: string, stream: Buffer): void {
  /** The kinds of the open parts: a chart may lie inside a tab. */
  const open: number[] = [];
  let previous = { id: 0, at: 0 };
  for (let at = 0; at + 4 <= stream.length;) {
    const id = stream.readUInt16LE(at);
    const end = at + 4 + stream.readUInt16LE(at + 2);
    if (id === PASSWORD) throw new Failure('sheet_password', { path });
    if (id === BEGIN) open.push(stream.readUInt16LE(at + 6));
    // hucre takes a chart's numbers for cells, and its end for the tab's.
    if (open.length > 1 || (open[0] === CHART && id !== BEGIN && id !== END)) stream.writeUInt16LE(0, at);
    else if (id === RICH_TEXT) stream.writeUInt16LE(TEXT, at);
    // It finds a formula's text only in the very next record.
    else if (id === TEXT_RESULT && FORMULA_PARTS.includes(previous.id))
      stream.set(Buffer.concat([stream.subarray(at, end), stream.subarray(previous.at, at)]), previous.at);
    if (id === END) open.pop();
    previous = { id, at };
    at = end;
  }
  // The rows that are missing could be any.
  if (open.length > 0) throw new Failure('sheet_format', { path });
}

function layoutsOf(stream: Buffer): Layout[] {
  const formats = new Map(Object.entries(BUILT_IN_FORMATS).map(([id, code]) => [Number(id), code]));
  const styles: number[] = [];
  /** By where each tab's records start. */
  const tabs = new Map<number, { layout: Layout; styleAt: Map<string, number> }>();
  let tab: ReturnType<typeof tabs.get>;

  for (let at = 0; at + 4 <= stream.length;) {
    tab = tabs.get(at) ?? tab;
    const id = stream.readUInt16LE(at);
    const data = stream.subarray(at + 4, (at += 4 + stream.readUInt16LE(at + 2)));
    const word = (index: number): number => data.readUInt16LE(index * 2);

    if (id === RECORD.style) styles.push(word(1));
    else if (id === RECORD.format)
      formats.set(word(0), data.toString(data.readUInt8(4) & 1 ? 'utf16le' : 'latin1', 5));
    else if (id === RECORD.tab) {
      const styleAt = new Map<string, number>();
      const layout: Layout = {
        isHidden: (data.readUInt8(4) & 3) !== 0,
        hiddenRows: new Set(),
        hiddenColumns: new Set(),
        formatAt: (row, column) => formats.get(styles[styleAt.get(`${row},${column}`) ?? -1] ?? -1),
      };
      tabs.set(data.readUInt32LE(0), { layout, styleAt });
    } else if (id === RECORD.row && word(6) & 0x20) tab?.layout.hiddenRows.add(word(0));
    else if (id === RECORD.columns && word(4) & 1) {
      for (let column = word(0); column <= Math.min(word(1), 255); column++)
        tab?.layout.hiddenColumns.add(column);
    } else if (NUMBERS.includes(id)) tab?.styleAt.set(`${word(0)},${word(1)}`, word(2));
    else if (id === RECORD.run) {
      for (let index = 0; index < (data.length - 6) / 6; index++)
        tab?.styleAt.set(`${word(0)},${word(1) + index}`, word(2 + index * 3));
    }
  }
  return [...tabs.values()].map(({ layout }) => layout);
}
