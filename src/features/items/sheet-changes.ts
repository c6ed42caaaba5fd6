/** What the rows that name one item would change in it. */
import { isShownDate } from '../../domain/dates.js';
import { cleanText, type FieldName, FIELDS, fieldText, readField, withLines } from '../../domain/fields.js';
import { positionIn } from '../../domain/geojson.js';
import { parseTags, quoted } from '../../domain/lists.js';
import type { Fields, Saber } from '../../domain/saber.js';
import { catalogRecords, catalogStatus, SABER_KINDS } from '../../engine/catalog/catalog.js';
import type { Connection } from '../../engine/connection.js';
import { changedSince } from '../../files/sheet/fingerprint.js';
import type { Sheet, SheetProblem, SheetRow } from '../../files/sheet/sheet.js';
import { withoutControls } from '../../files/sheet/write.js';
import type { Entry } from '../upload/entry.js';
import { type ItemEdit, planEdit } from './edit-many.js';

export type SheetChanges = Pick<ItemEdit, 'changes' | 'differences'> & { problems: SheetProblem[] };

export function storedText(item: Saber, name: FieldName): string {
  return cleanText(withoutControls(fieldText(item, name)));
}

export function changesByRows(item: Saber, rows: SheetRow[], sheet: Pick<Sheet, 'dateOrder'>): SheetChanges {
  const problems = rows.flatMap((row) => row.problems);
  const wanted: Fields = {};
  for (const { name } of FIELDS) {
    const said = rows.flatMap((row) => {
      const value = valueIn(row, name, item, sheet);
      return value === undefined ? [] : { row: row.number, value, text: fieldText({ [name]: value }, name) };
    });
    const edited = said.find(({ text }) => text !== fieldText(item, name));
    if (!edited) continue;
    const other = said.find(({ text }) => text !== edited.text);
    if (other) problems.push({ kind: 'rows_disagree', field: name, value: `${edited.row}, ${other.row}` });
    Object.assign(wanted, { [name]: edited.value });
  }
  const additions = [...new Set(rows.flatMap((row) => row.additions ?? []))];
  if (additions.length > 0) wanted.description = withLines(wanted.description ?? item.description, additions);
  if (wanted.title === '') problems.push({ kind: 'no_title' });
  const { changes, differences } = planEdit(item, wanted);
  return { changes, differences, problems };
}

/** The item's own value where the cell is another spelling of it, as when Excel rewrites a date. */
function valueIn(
  row: SheetRow,
  name: FieldName,
  item: Saber,
  sheet: Pick<Sheet, 'dateOrder'>,
): Fields[FieldName] {
  const [cell = '', value] = [row.cells[name], row.fields[name]];
  // As in an upload. A row that names its item by a ref came from bbx, and its words are the item's own.
  if (name === 'is_public' && value === undefined && row.hasMark && !row.ref) return false;
  if (value === undefined) return undefined;
  const stored = storedText(item, name);
  const own = (item[name] ?? '') as Fields[FieldName];
  if (name === 'tags' && cell !== stored && cell !== '-') {
    const tags = parseTags(withWholeTags(cell, item.tags));
    return cleanText(fieldText({ tags }, name)) === stored ? own : tags;
  }
  const read = name !== 'date' || /^\d{4}/.test(stored) ? readField(name, stored, 'day_first') : undefined;
  const isSame =
    cell === stored ||
    (read !== undefined && String(read) === String(value)) ||
    (name === 'date' && isShownDate(cell, stored, sheet.dateOrder));
  if (!isSame) return value;
  return name === 'location' && row.coordinates && hasMoved(row.coordinates, stored) ? row.coordinates : own;
}

/** A tag that the item has stays whole, also where the sheet has no quotes around it. */
function withWholeTags(cell: string, tags: string[]): string {
  return tags
    .filter((tag) => parseTags(tag).join('\n') !== tag && !cell.includes(quoted(tag)))
    .reduce((text, tag) => text.replace(tag, () => quoted(tag)), cell);
}

/** A spreadsheet may round the coordinates, or take their points for thousands. */
function hasMoved(coordinates: string, stored: string): boolean {
  const [longitude = NaN, latitude = NaN] = positionIn(stored) ?? [];
  const digits = (number: unknown): string =>
    String(number)
      .replace(/\D/g, '')
      .replace(/^0+|0+$/g, '');
  return coordinates.split(',').some((text, at) => {
    const was = at === 0 ? latitude : longitude;
    const decimals = text.split('.')[1]?.length ?? 0;
    const isUngrouped = Number.isInteger(Number(text)) && digits(text) === digits(was);
    return !isUngrouped && !(Math.abs(Number(text) - was) <= 0.51 * 10 ** -Math.max(2, decimals));
  });
}

/** Why rows that would change their item may be older than it. `savedAt` is when their sheet was last saved. */
export function staleness(
  item: Saber,
  rows: SheetRow[],
  changes: Fields,
  { columns }: Sheet,
  savedAt: number,
): SheetProblem | undefined {
  const [row] = rows;
  const changed = changedSince(row?.fingerprint, item);
  if (changed) {
    // What an earlier run of this sheet changed is nobody else's edit.
    const foreign = changed.filter((name) => name in changes || row?.fields[name] === undefined);
    const names = FIELDS.flatMap(({ name, column }) => (foreign.includes(name) ? column : []));
    return names.length > 0 ? { kind: 'changed_since', value: names.join(', ') } : undefined;
  }
  // With no fingerprint, nothing tells a "yes" that was typed today from one that is older than the hiding.
  const isFromBbx = columns.includes('uploader') || columns.includes('result');
  if (changes.is_public && (isFromBbx || !row?.ref)) return { kind: 'would_publish' };
  return isFromBbx && Date.parse(item.last_update ?? '') > savedAt ? { kind: 'older_than_item' } : undefined;
}

/** How many rows of an upload were skipped, and say something that their item lacks. It asks only the catalogue. */
export async function countUnapplied(
  connection: Connection,
  entries: readonly Entry[],
  sheet: Pick<Sheet, 'dateOrder'>,
): Promise<number> {
  const rows = new Map<string, SheetRow>();
  for (const { row, item, reason, part } of entries)
    if (row && item && reason?.is === 'stored' && !row.member && !part?.lead) rows.set(item.smid, row);
  if (rows.size === 0) return 0;
  let count = 0;
  const status = catalogStatus(connection);
  for (const kind of SABER_KINDS.filter((each) => status[each]?.isOwn)) {
    for await (const item of catalogRecords(connection, kind)) {
      const row = rows.get(item.smid);
      if (row && changesByRows(item, [row], sheet).differences.some(({ field }) => field !== 'is_public'))
        count++;
    }
  }
  return count;
}
