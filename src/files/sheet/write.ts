import { extname } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { type AddedColumn, headerOf } from '../../domain/columns.js';
import { type FieldName, FIELDS, fieldText } from '../../domain/fields.js';
import type { Locale } from '../../domain/locale.js';
import type { Fields, Saber } from '../../domain/saber.js';
import { replaceFile } from '../whole-file.js';
import { guardCell } from './guard.js';

export type WrittenColumn = FieldName | AddedColumn | 'file';
export type WrittenRow = Partial<Record<WrittenColumn, string>>;

const FIELD_COLUMNS = FIELDS.map(({ name }) => name);

/** For `search --csv`. */
export const EXPORT_COLUMNS: WrittenColumn[] = [
  ...FIELD_COLUMNS,
  'ref',
  'smid',
  'link',
  'uploader',
  'created',
];
/** For a download's `index.csv`. */
export const INDEX_COLUMNS: WrittenColumn[] = ['file', ...EXPORT_COLUMNS, 'file_caption', 'stored_name'];
/** For an upload's report. */
export const REPORT_COLUMNS: WrittenColumn[] = [
  'file',
  ...FIELD_COLUMNS,
  'result',
  'reason',
  'ref',
  'smid',
  'link',
  'has_location',
];

export interface SheetLayout {
  columns: readonly WrittenColumn[];
  /** Excel expects semicolons wherever the decimal mark is a comma. */
  locale: Locale;
}

export function fieldsRow(fields: Saber | Fields): WrittenRow {
  return Object.fromEntries(FIELD_COLUMNS.map((name) => [name, fieldText(fields, name)]));
}

export function saberRow(item: Saber, link?: string): WrittenRow {
  const { ref, smid, creator, created } = item;
  return { ref, smid, link, uploader: creator ?? '', created: created ?? '', ...fieldsRow(item) };
}

/** CSV in pieces: `header` once, then `lines` for each batch of rows. */
export function sheetText(
  { columns, locale }: SheetLayout,
  delimiter = locale === 'en-US' ? ',' : ';',
): { header: string; lines(rows: Iterable<WrittenRow>): string } {
  const text = (records: string[][]): string =>
    stringify(records, { delimiter, record_delimiter: 'windows', quoted_match: /[,;\t\r\n]/ });
  return {
    // Without the mark, Excel takes UTF-8 for Windows-1252.
    header: `\uFEFF${text([columns.map(headerOf)])}`,
    lines: (rows) => Array.from(rows, (row) => text([cellsOf(row, columns).map(guardCell)])).join(''),
  };
}

/** Replaces the file whole or not at all. `.xlsx` and `.tsv` are written as such, anything else as CSV. */
export async function writeSheet(
  path: string,
  rows: Iterable<WrittenRow>,
  layout: SheetLayout,
): Promise<void> {
  const extension = extname(path).toLowerCase();
  if (extension === '.xlsx') {
    const { workbookOf } = await import('./workbook.js');
    const cells = Array.from(rows, (row) => cellsOf(row, layout.columns));
    return replaceFile(path, await workbookOf([layout.columns.map(headerOf), ...cells]));
  }
  const { header, lines } = sheetText(layout, extension === '.tsv' ? '\t' : undefined);
  return replaceFile(path, header + lines(rows));
}

function cellsOf(row: WrittenRow, columns: readonly WrittenColumn[]): string[] {
  return columns.map((name) => withoutControls(row[name] ?? ''));
}

/** A sheet may be printed on a terminal, and XML cannot hold them. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\t\r\n]/gu, '');
}
