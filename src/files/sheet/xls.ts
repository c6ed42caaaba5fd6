/** What hucre misses in an xls: what is hidden, and the formats of numbers. The records are those of [MS-XLS]. */
import CFB from 'cfb';
import type { Layout } from './sheet.js';

const RECORD = { tab: 0x85, format: 0x41e, style: 0xe0, row: 0x208, columns: 0x7d, run: 0xbd } as const;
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

export function xlsLayouts(bytes: Buffer): Layout[] {
  const stream = Buffer.from(CFB.find(CFB.read(bytes, { type: 'buffer' }), 'Workbook')?.content ?? []);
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
