import { FIELDS } from '../../domain/fields.js';
import type { FieldChange } from '../../domain/versions.js';
import type { RowEdit } from '../../features/items/edit-sheet.js';
import { truncate, wrap } from '../columns.js';
import { explain } from '../explain.js';
import type { Words } from '../i18n.js';
import { safeLine, safeText } from '../safe.js';
import type { Style } from '../style.js';
import { atRow, problemText } from '../upload/sheet.js';
import { titleOf } from './saber.js';

const INDENT = '    ';

type FieldName = FieldChange['name'];

interface Difference {
  field: FieldName;
  before: string;
  after: string;
}

/** Why a row failed; empty for any other. */
export function editReason({ problems, failure, unstored }: RowEdit, words: Words): string {
  if (unstored)
    return words.t('sheet.edit.unstored', {
      fields: unstored.map((name) => fieldLabel(name, words)).join(', '),
    });
  if (failure) return explain(failure, words).message;
  return problems.map((problem) => problemText(problem, words)).join(' ');
}

/** A row's changes in full, each value before and after. */
export function differenceLines(edit: RowEdit, width: number, style: Style, words: Words): string[] {
  const heading = atRow(edit.row, edit.item ? titleOf(edit.item, words) : edit.ref, words);
  return changeLines(heading, edit.differences, width, style, words);
}

/** What `compareVersions` found, under a heading. */
export function versionLines(
  heading: string,
  changes: FieldChange[],
  width: number,
  style: Style,
  words: Words,
): string[] {
  const differences = changes.map(({ name, before, after }) => {
    const text = (value: FieldChange['after']): string =>
      Array.isArray(value) ? value.join(name === 'tags' ? ', ' : '; ') : String(value ?? '');
    return { field: name, before: text(before), after: text(after) };
  });
  return changeLines(heading, differences, width, style, words);
}

export function changeLines(
  heading: string,
  differences: Difference[],
  width: number,
  style: Style,
  words: Words,
): string[] {
  const marked = (mark: string, field: FieldName, text: string): string[] =>
    wrap(safeText(shown(field, text, words)), width - INDENT.length - 2).map(
      (line) => `${INDENT}${mark} ${line}`,
    );
  const linesOf = ({ field, before, after }: Difference): string[] => [
    `  ${fieldLabel(field, words)}`,
    ...(before ? marked('-', field, before).map(style.bad) : []),
    ...marked('+', field, after).map(style.good),
  ];
  return [style.bold(truncate(safeLine(heading), width)), ...differences.flatMap(linesOf)];
}

function shown(field: FieldName, text: string, { t }: Words): string {
  if (field === 'is_public') return t(text === 'true' ? 'saber.public' : 'saber.private');
  return text || t('sheet.edit.cleared');
}

function fieldLabel(name: FieldName, { t }: Words): string {
  if (name === 'captions') return t('history.part.caption');
  return t(FIELDS.find((each) => each.name === name)?.label ?? 'field.files');
}
