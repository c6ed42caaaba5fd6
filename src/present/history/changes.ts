import type { FoundChange } from '../../features/history/changes.js';
import type { Words } from '../i18n.js';
import { versionLines } from '../items/edit.js';
import type { Style } from '../style.js';

export function changeKindText({ kind }: FoundChange, { t }: Words): string {
  return t(`changes.kind.${kind}`);
}

/** A heading, and an edit's values before and after. With `isReversed`, as an undo would change them. */
export function changeLines(
  change: FoundChange,
  width: number,
  style: Style,
  words: Words,
  isReversed = false,
): string[] {
  const { id, title, kind, fields } = change;
  const heading = `${id}  ${changeKindText(change, words)}  ${title || words.t('saber.untitled')}`;
  const shown = fields.map((field) =>
    isReversed ? { ...field, before: field.after, after: field.before } : field,
  );
  return versionLines(heading, kind === 'edited' ? shown : [], width, style, words);
}
