import {
  changedFields,
  cleanText,
  type FieldName,
  FIELDS,
  fieldText,
  readField,
} from '../../domain/fields.js';
import type { Fields, Saber } from '../../domain/saber.js';
import type { SheetProblem, SheetRow } from '../../files/sheet/sheet.js';
import { withoutControls } from '../../files/sheet/write.js';

export interface Difference {
  field: FieldName;
  before: string;
  after: string;
}

export interface Comparison {
  changes: Fields;
  differences: Difference[];
  problems: SheetProblem[];
  /** Empty cells over fields that hold something. They clear nothing. */
  blanks: number;
}

/** What the rows that name one item would change in it. `columns` are the sheet's fields that can be cleared. */
export function compareRows(item: Saber, rows: SheetRow[], columns: FieldName[]): Comparison {
  const stored = (name: FieldName): string => cleanText(withoutControls(fieldText(item, name)));
  // An export may hold values that bbx would refuse as input. Untouched, they are no fault.
  const problems = rows
    .flatMap((row) => row.problems)
    .filter((problem) => !('field' in problem && problem.value === stored(problem.field)));

  const wanted: Fields = {};
  for (const { name } of FIELDS) {
    const said = rows.filter(({ fields }) => fields[name] !== undefined);
    const edited = said.filter((row) => !isSame(row, name, stored(name)));
    const [first] = edited;
    if (!first) continue;
    const text = fieldText(first.fields, name);
    const other = said.find(({ fields }) => fieldText(fields, name) !== text);
    if (other)
      problems.push({ kind: 'rows_disagree', field: name, value: `${first.number}, ${other.number}` });
    Object.assign(wanted, { [name]: first.fields[name] });
  }
  if (wanted.title === '') problems.push({ kind: 'no_title' });

  const changes = changedFields(item, wanted);
  const differences = (Object.keys(changes) as FieldName[]).map((field) => ({
    field,
    before: fieldText(item, field),
    after: fieldText(changes, field),
  }));
  const blanks = columns.filter((name) => stored(name) && rows.every(({ cells }) => !cells[name])).length;
  return { changes, differences, problems, blanks };
}

/** The same text, or another spelling of it, as when Excel rewrites a date. */
function isSame({ cells, fields }: SheetRow, name: FieldName, stored: string): boolean {
  if (cells[name] === stored) return true;
  const isSpelledOneWay = name !== 'date' || /^\d{4}/.test(stored);
  const read = isSpelledOneWay ? readField(name, stored, 'day_first') : undefined;
  return read !== undefined && String(read) === String(fields[name]);
}
