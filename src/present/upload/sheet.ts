import type { Sheet, SheetProblem } from '../../files/sheet/sheet.js';
import type { Warning } from '../explain.js';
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

/** All that was assumed or left out in reading a sheet. */
export function sheetWarnings({ unknownColumns, notes }: Pick<Sheet, 'unknownColumns' | 'notes'>): Warning[] {
  const [count, names] = [unknownColumns.length, unknownColumns.map(shortened).join(', ')];
  return [
    ...(count > 0 ? [{ kind: 'sheet_unknown_columns', count, names } as const] : []),
    ...notes.map((note): Warning => ({ ...note, kind: `sheet_${note.kind}`, value: shortened(note.value) })),
  ];
}

function shortened(value: string): string {
  return value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value;
}
