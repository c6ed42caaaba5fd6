import type { ColumnName } from '../../domain/columns.js';
import type { DateDoubt, DateOrder } from '../../domain/dates.js';
import type { FieldName, FieldTexts } from '../../domain/fields.js';
import type { Fields } from '../../domain/saber.js';

/** Cells by row, blank rows included, so that row 1 is at index 0. */
export type Grid = string[][];

/** The column that tells what a row is about: `file`, or for `item` one of `ref`, `smid` and `link`. */
export type SheetKey = 'file' | 'item';

/** Why a row cannot be used. */
export type SheetProblem =
  | { kind: 'no_file' | 'no_item' | 'no_title' }
  | { kind: 'extra_cells' | 'missing_file'; value: string }
  | { kind: 'ambiguous_file'; value: string; candidates: string }
  | {
      kind:
        'bad_date' | 'mixed_dates' | 'bad_location' | 'bad_visibility' | 'formula_error' | 'rows_disagree';
      field: FieldName;
      value: string;
    };

export type RowNoteKind =
  DateDoubt | DateOrder | 'year_as_day' | 'foreign_type' | 'foreign_status' | 'place_dropped' | 'garbled';

/** What was assumed or left out. A note about rows gives the first of them and their count. */
export type SheetNote =
  | { kind: RowNoteKind; row: number; count: number; value: string; read?: string }
  | { kind: 'repeated_column' | 'other_tab'; value: string; used: string }
  | { kind: 'unnamed_column'; value: string };

export interface SheetRow {
  /** As the spreadsheet shows it. */
  number: number;
  /** A path or a URL, as written. */
  file?: string;
  /** The first of the `ref`, `smid` and `link` cells that is filled. */
  ref?: string;
  /** In an upload's report, what became of the row. */
  result?: string;
  /** An empty cell says nothing, and `-` gives an empty value. */
  fields: Fields;
  /** The filled cells of the fields, as written. */
  cells: FieldTexts;
  problems: SheetProblem[];
}

export interface Sheet {
  path: string;
  columns: ColumnName[];
  /** Their headers, as written. */
  unknownColumns: string[];
  rows: SheetRow[];
  notes: SheetNote[];
}

/** `A` for 0, `AA` for 26. */
export function columnLetter(index: number): string {
  return (
    (index >= 26 ? columnLetter(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26))
  );
}
