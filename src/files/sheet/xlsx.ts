import readWorkbook from 'read-excel-file/node';
import { Failure } from '../../domain/failure.js';
import type { Grid } from './sheet.js';

const MAX_UNPACKED_BYTES = 300_000_000;
const ZIP_ENTRY = Buffer.from('PK\x01\x02', 'latin1');
const ZIP_ENTRY_BYTES = 46;

export interface Tab {
  name: string;
  grid: Grid;
}

export async function xlsxTabs(path: string, bytes: Buffer): Promise<Tab[]> {
  if (unpackedSize(bytes) > MAX_UNPACKED_BYTES) {
    throw new Failure('input_too_big', { path, limit: MAX_UNPACKED_BYTES });
  }
  const tabs = await readWorkbook(bytes).catch((cause: unknown) => {
    throw new Failure('sheet_format', { path }, { cause });
  });
  return tabs.map(({ sheet, data }) => ({ name: sheet, grid: data.map((cells) => cells.map(cellText)) }));
}

/** A date cell has no time zone; the library gives it as UTC. */
function cellText(cell: unknown): string {
  return cell instanceof Date ? (cell.toJSON()?.slice(0, 10) ?? '') : String(cell ?? '');
}

function unpackedSize(zip: Buffer): number {
  let total = 0;
  for (
    let at = zip.indexOf(ZIP_ENTRY);
    at >= 0 && at + ZIP_ENTRY_BYTES < zip.length;
    at = zip.indexOf(ZIP_ENTRY, at + 1)
  ) {
    const isSheetData = zip
      .toString('latin1', at + ZIP_ENTRY_BYTES, at + ZIP_ENTRY_BYTES + 5)
      .match(/^xl\/[ws]/);
    if (isSheetData) total += zip.readUInt32LE(at + 24);
  }
  return total;
}
