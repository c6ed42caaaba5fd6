import readWorkbook from 'read-excel-file/node';
import { codeOf, Failure } from '../../domain/failure.js';
import type { Grid } from './sheet.js';
import { unzip, zip } from './zip.js';

const MAX_UNPACKED_BYTES = 300_000_000;
/** The library gives an error cell as empty, and moves an ISO date by our time zone. */
const MISREAD_CELL = /(<(?:\w+:)?c [^<>]*\bt=)"[ed]"/g;

export interface Tab {
  name: string;
  grid: Grid;
}

export async function xlsxTabs(path: string, bytes: Buffer): Promise<Tab[]> {
  try {
    const tabs = await readWorkbook(mended(bytes));
    return tabs.map(({ sheet, data }) => ({ name: sheet, grid: data.map((cells) => cells.map(cellText)) }));
  } catch (cause) {
    throw codeOf(cause) === 'ERR_BUFFER_TOO_LARGE'
      ? new Failure('input_too_big', { path, limit: MAX_UNPACKED_BYTES })
      : new Failure('sheet_format', { path }, { cause });
  }
}

/** The workbook with such cells as text. Unpacking it also proves its size. */
function mended(bytes: Buffer): Buffer {
  const files = unzip(bytes, /\.(xml|rels)$/i, MAX_UNPACKED_BYTES);
  const faulty = [...files].filter(([, xml]) => xml.includes(' t="e"') || xml.includes(' t="d"'));
  for (const [name, xml] of faulty)
    files.set(name, Buffer.from(xml.toString().replace(MISREAD_CELL, '$1"str"')));
  return faulty.length > 0 ? zip(files) : bytes;
}

/** A date cell has no time zone; the library gives it as UTC. */
function cellText(cell: unknown): string {
  return cell instanceof Date ? (cell.toJSON()?.slice(0, 10) ?? '') : String(cell ?? '');
}
