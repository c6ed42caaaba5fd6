import { type ColumnChoices, type ColumnName, headerKey, recogniseHeader } from '../../domain/columns.js';
import { columnLetter, type Grid, type SheetKey, type SheetNote } from './sheet.js';

/** How far down a header is looked for. */
export const HEADER_ROWS = 50;

export const KEY_COLUMNS = { file: ['file'], item: ['ref', 'smid', 'link', 'file'] } as const;

/** Any of them can hide an item, so all are read, however many there are. */
export const VISIBILITY_COLUMNS: ColumnName[] = ['is_public', 'private', 'status'];

export interface Header {
  /** Its index in the grid. */
  index: number;
  cells: string[];
  /** Where each column is. Only a list or a visibility may be spread over several. */
  positions: Map<ColumnName, number[]>;
  unknown: string[];
  notes: SheetNote[];
  hasKey: boolean;
  /** Higher for a likelier header, and 0 for a row that names no column. */
  rating: number;
}

/** The row that names the most columns: a title or instructions may stand above it. */
export function findHeader(grid: Grid, key: SheetKey, choices: ColumnChoices): Header {
  const candidates = grid.slice(0, HEADER_ROWS).map((cells, index) => headerAt(index, cells, key, choices));
  return candidates.reduce(
    (best, each) => (outranks(each, best) ? each : best),
    candidates.find(({ cells }) => cells.some(Boolean)) ?? headerAt(0, [], key, choices),
  );
}

/** A row of data may hold column names too, such as the type `arquivo`: it must do clearly better to win. */
function outranks(later: Header, earlier: Header): boolean {
  const isComplete =
    earlier.hasKey && earlier.cells.filter(Boolean).length >= later.cells.filter(Boolean).length;
  return later.rating >= earlier.rating + (isComplete ? 2 : 1);
}

function headerAt(index: number, written: string[], key: SheetKey, choices: ColumnChoices): Header {
  const cells = written.map((cell) => cell.trim());
  const positions = new Map<ColumnName, number[]>();
  const notes: SheetNote[] = [];
  const named = cells.flatMap((cell, at) => (cell ? { cell, at, ...columnFor(cell, choices) } : []));
  for (const { cell, at, name } of named.toSorted((first, second) => first.rank - second.rank)) {
    if (!name) continue;
    const taken = positions.get(name) ?? [];
    const [first] = taken;
    if (first === undefined || isSpread(name, choices)) positions.set(name, [...taken, at]);
    else
      notes.push({
        kind: 'repeated_column',
        value: columnLabel(cell, at),
        used: columnLabel(cells[first], first),
      });
  }
  const hasKey = KEY_COLUMNS[key].some((name) => positions.has(name));
  const unknown = named.filter(({ name }) => !name).map(({ cell }) => cell);
  // Under the wrong separator a header is one cell; the last term settles that.
  const rating = positions.size && positions.size + Number(hasKey) + Math.min(cells.length, 2) / 10;
  return { index, cells, positions, unknown, notes, hasKey, rating };
}

function isSpread(name: ColumnName, choices: ColumnChoices): boolean {
  return (
    name === 'additions' || (['tags', 'contributor', ...VISIBILITY_COLUMNS].includes(name) && !choices[name])
  );
}

function columnLabel(cell: string | undefined, at: number): string {
  return `${cell} (${columnLetter(at)})`;
}

function columnFor(cell: string, choices: ColumnChoices): { name?: ColumnName; rank: number } {
  const chosen = (Object.keys(choices) as ColumnName[]).find((name) =>
    choices[name]?.split('\n').some((header) => isSameHeader(header, cell)),
  );
  const known = recogniseHeader(cell);
  const isOwnDescription = chosen === 'additions' && known?.name === 'description';
  return chosen && !isOwnDescription ? { name: chosen, rank: -1 } : (known ?? { rank: 0 });
}

export function isSameHeader(first: string, second: string): boolean {
  return (headerKey(first) || first) === (headerKey(second) || second);
}
