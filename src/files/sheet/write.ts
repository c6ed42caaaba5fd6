import { extname } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { type AddedColumn, headerOf } from '../../domain/columns.js';
import { type FieldName, FIELDS, fieldText } from '../../domain/fields.js';
import { positionIn } from '../../domain/geojson.js';
import { namesText } from '../../domain/lists.js';
import type { Locale } from '../../domain/locale.js';
import type { Fields, Saber } from '../../domain/saber.js';
import { replaceFile } from '../whole-file.js';
import { rowFingerprint } from './fingerprint.js';
import { guardCell } from './guard.js';

export type WrittenColumn = FieldName | AddedColumn | 'file' | 'latitude' | 'longitude';
export type WrittenRow = Partial<Record<WrittenColumn, string>>;

const FIELD_COLUMNS = FIELDS.map(({ name }) => name);

const ITEM_COLUMNS: WrittenColumn[] = [...FIELD_COLUMNS, 'ref', 'smid', 'link', 'uploader', 'created'];

/** For `search --csv`. */
export const EXPORT_COLUMNS: WrittenColumn[] = [
  ...ITEM_COLUMNS,
  'latitude',
  'longitude',
  'files',
  'fingerprint',
];
/** For a download's `index.csv`. */
export const INDEX_COLUMNS: WrittenColumn[] = ['file', ...ITEM_COLUMNS, 'file_caption', 'stored_name'];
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
  'fingerprint',
];

/** Other programs read these as dates, numbers and switches, and bbx knows them however a spreadsheet saves them. */
const DAY = /^\d{4}-\d\d(?:-\d\d(?:[T ][\d:.+Z-]+)?)?$/;
const [NUMBER, SWITCH] = [/^-?[\d.]+$/, /^(?:true|false)$/];
const UNGUARDED: Partial<Record<WrittenColumn, RegExp>> = {
  date: DAY,
  created: DAY,
  location: /^\d+\.\d+, ?-?\d+\.\d+$/,
  latitude: NUMBER,
  longitude: NUMBER,
  is_public: SWITCH,
  has_location: SWITCH,
};

export interface SheetLayout {
  columns: readonly WrittenColumn[];
  /** Excel expects semicolons wherever the decimal mark is a comma. */
  locale: Locale;
}

export function fieldsRow(fields: Saber | Fields): WrittenRow {
  return Object.assign(fieldCells(fields), { fingerprint: rowFingerprint(fields) });
}

function fieldCells(fields: Saber | Fields): WrittenRow {
  return Object.fromEntries(FIELD_COLUMNS.map((name) => [name, fieldText(fields, name)]));
}

export function saberRow(item: Saber, link?: string): WrittenRow {
  const { ref, smid, creator, created } = item;
  return { ref, smid, link, uploader: creator ?? '', created: created ?? '', ...fieldCells(item) };
}

/** For `search --csv`. */
export function exportRow(item: Saber, link: string): WrittenRow {
  const [longitude, latitude] = positionIn(item.location)?.map(String) ?? [];
  const files = namesText(item.content.flatMap(({ name }) => name ?? []));
  return Object.assign(saberRow(item, link), {
    latitude,
    longitude,
    files,
    fingerprint: rowFingerprint(item),
  });
}

/** A cell as CSV must hold it. */
export function csvCell(text: string, column: WrittenColumn | undefined): string {
  return column && UNGUARDED[column]?.test(text) ? text : guardCell(text);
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
    lines: (rows) =>
      Array.from(rows, (row) =>
        text([cellsOf(row, columns).map((cell, at) => csvCell(cell, columns[at]))]),
      ).join(''),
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
