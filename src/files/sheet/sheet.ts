import type { ColumnName } from '../../domain/columns.js';
import type { DateDoubt, DateOrder } from '../../domain/dates.js';
import type { FieldName, FieldTexts } from '../../domain/fields.js';
import type { Fields } from '../../domain/saber.js';

/** Cells by row, blank rows included, so that row 1 is at index 0. */
export type Grid = string[][];

/** Stands in a grid for a formula that was saved without its result. */
export const NOT_CALCULATED = '#NOT_CALCULATED';

/** What a workbook hides in one tab, and how it shows its numbers. Indexes start at 0. */
export interface Layout {
  isHidden: boolean;
  hiddenRows: Set<number>;
  hiddenColumns: Set<number>;
  formatAt?: (row: number, column: number) => string | undefined;
}

export interface Tab extends Partial<Pick<Layout, 'isHidden' | 'hiddenRows' | 'hiddenColumns'>> {
  name: string;
  grid: Grid;
  merges?: { startRow: number; endRow: number; startCol: number; endCol: number }[];
  /** The code page that was assumed. */
  guessed?: string;
  /** The row in which a quote was left open. */
  openQuote?: number;
  /** The file stops in the middle of its last row. */
  isCut?: boolean;
}

/** The column that tells what a row is about: `file`, or for `item` also `ref`, `smid` or `link`. */
export type SheetKey = 'file' | 'item';

/** Why a row cannot be used. */
export type SheetProblem =
  | {
      kind:
        | 'no_file'
        | 'no_item'
        | 'no_title'
        | 'no_text'
        | 'cut_short'
        | 'not_uploaded'
        | 'would_publish'
        | 'older_than_item';
    }
  | { kind: 'extra_cells' | 'missing_file' | 'changed_since'; value: string }
  | { kind: 'ambiguous_file'; value: string; candidates: string }
  | {
      kind:
        // Only journals hold these three: such a cell no longer fails its row.
        | 'bad_date'
        | 'mixed_dates'
        | 'bad_location'
        | 'bad_visibility'
        | 'formula_error'
        | 'not_calculated'
        | 'rows_disagree';
      field: FieldName;
      value: string;
    };

export type RowNoteKind =
  | DateDoubt
  | 'day_first'
  | 'odd_location'
  | 'formula_error'
  | 'not_calculated'
  | 'cut_short'
  | 'year_as_day'
  | 'foreign_type'
  | 'foreign_status'
  | 'place_moved'
  | 'garbled'
  | 'hidden_row';

/** What was assumed or left out. A note about rows gives the first of them and their count. */
export type SheetNote =
  | { kind: RowNoteKind; row: number; count: number; value: string; read?: string }
  | { kind: 'repeated_column' | 'other_tab'; value: string; used: string }
  | { kind: 'unnamed_column' | 'hidden_column' | 'encoding'; value: string };

export interface SheetRow {
  /** As the spreadsheet shows it. */
  number: number;
  /** A path or a URL, as written. */
  file?: string;
  /** The first of the `ref`, `smid` and `link` cells that is filled. */
  ref?: string;
  /** Its item's fields when bbx wrote the row. */
  fingerprint?: string;
  /** In an upload's report, what became of the row. */
  result?: string;
  /** The row is hidden in its workbook. */
  isHidden?: boolean;
  /** A faulty cell, a remark, or a column that is not read may mean "private". */
  hasMark?: true;
  /** The item that its file belongs to, and how. `isIndexed` in a download's index, which is the whole record. */
  member?: { smid: string; isIndexed: boolean; caption?: string; name?: string };
  /** An empty cell says nothing, and `-` gives an empty value. */
  fields: Fields;
  /** The filled cells of the fields, as written. */
  cells: FieldTexts;
  /** The filled cells of the columns that are not read. */
  unread?: string[];
  /** Lines for the end of the description, each `Header: value`. */
  additions?: string[];
  /** From latitude and longitude, where the `location` cell is filled too. */
  coordinates?: string;
  problems: SheetProblem[];
}

export interface Sheet {
  path: string;
  columns: ColumnName[];
  /** Their headers, as written. */
  unknownColumns: string[];
  /** As the dates themselves show it, if they do. */
  dateOrder?: DateOrder;
  rows: SheetRow[];
  notes: SheetNote[];
}

/** `A` for 0, `AA` for 26. */
export function columnLetter(index: number): string {
  return (
    (index >= 26 ? columnLetter(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26))
  );
}
