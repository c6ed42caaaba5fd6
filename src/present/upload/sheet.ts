import type { Sheet, SheetNote, SheetProblem } from '../../files/sheet/sheet.js';
import type { Words } from '../i18n.js';

const LONGEST_VALUE = 120;

/** Why a row cannot be used, and what to do. It does not name the row: see `atRow`. */
export function problemText(problem: SheetProblem, { t }: Words): string {
  const value = 'value' in problem ? shortened(problem.value) : undefined;
  return t(`sheet.problem.${problem.kind}`, { ...problem, value });
}

export function atRow(row: number, text: string, { t }: Words): string {
  return t('sheet.at_row', { row, text });
}

/** All that was assumed or left out in reading a sheet, a sentence each. */
export function sheetWarnings(sheet: Pick<Sheet, 'unknownColumns' | 'notes'>, words: Words): string[] {
  const { unknownColumns, notes } = sheet;
  const unknown = { count: unknownColumns.length, names: unknownColumns.map(shortened).join(', ') };
  return [
    ...(unknown.count > 0 ? [words.t('sheet.unknown_columns', unknown)] : []),
    ...notes.map((note) => noteText(note, words)),
  ];
}

function noteText(note: SheetNote, words: Words): string {
  const text = words.t(`sheet.note.${note.kind}`, { ...note, value: shortened(note.value) });
  if (!('row' in note)) return text;
  if (note.count === 1) return atRow(note.row, text, words);
  return words.t('sheet.at_rows', { row: note.row, count: note.count - 1, text });
}

function shortened(value: string): string {
  return value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value;
}
