/** What may mean "private" in a row, apart from its answer under a column of visibility. */
import { recogniseHeader } from '../../domain/columns.js';
import { questionsIn, readVisibility } from '../../domain/field-words.js';
import { saysNotToShow } from '../../domain/orders.js';
import type { Header } from './header.js';
import type { SheetRow } from './sheet.js';

export function markFinder(header: Header): (row: SheetRow, cells: string[]) => boolean {
  const read = new Set(
    [...header.positions].flatMap(([name, columns]) => (name === 'additions' ? [] : columns)),
  );
  const unread = header.cells.flatMap((heading, at) =>
    read.has(at) ? [] : { at, forbids: forbidsShowing(heading) },
  );
  return (row, cells) =>
    isDoubtful(row) || hasRemark(row) || unread.some(({ at, forbids }) => forbids(cells[at] ?? ''));
}

/** A cell that could not be read, or that fell off its row, may have said "private". */
function isDoubtful({ problems }: SheetRow): boolean {
  return problems.some(
    (problem) => !('field' in problem) || ['is_public', 'status'].includes(problem.field ?? ''),
  );
}

/** For a column that is not read: a remark such as "do not publish", or "no" to a question such as "May we show it?". */
function forbidsShowing(heading: string): (cell: string) => boolean {
  const name = recogniseHeader(heading)?.name;
  const questions =
    name === 'private'
      ? (['private'] as const)
      : name === 'is_public'
        ? (['public'] as const)
        : questionsIn(heading);
  // An answer may go on, as in "no, only for the family".
  const hides = (cell: string, question: 'public' | 'private'): boolean =>
    [cell, cell.replace(/(?:[,.;:!(–—]|\s-).*/s, '')].some(
      (text) => readVisibility(text, question) === false,
    );
  return (cell) =>
    cell !== '' && (saysNotToShow(cell) || questions.some((question) => hides(cell, question)));
}

/** In a row that answers "public?", such as those that bbx writes, these are only the item's own words. */
function hasRemark({ fields, cells: { title, description, rights } }: SheetRow): boolean {
  return (
    fields.is_public === undefined && [title, description, rights].some((text) => text && saysNotToShow(text))
  );
}
