import { type DateOrder, orderShownBy, readDate } from '../../domain/dates.js';
import { type FieldName, readField } from '../../domain/fields.js';
import type { Fields } from '../../domain/saber.js';
import { fold } from '../../domain/text.js';
import { NOT_CALCULATED, type RowNoteKind, type SheetProblem } from './sheet.js';

/** Written in a cell to say "none", since an empty cell says nothing. */
const NONE = '-';

const UNKNOWN =
  /^(?:[?–—-]+|n[/.]?[ad]\.?|null|none|nan|s[/.] ?[dlf]\.?|sem (?:data|local)|sin fecha|senza data|unknown|undated|desconhecid[ao]|desconocid[ao]|sconosciut[ao])$/;
const FORMULA_ERROR =
  /^Err:\d{3}$|^#(?:NULL!|SPILL!|NAME\?|NOME\?|¿NOMBRE\?|REF!|RIF!|VALUE!|VALORE?!|¡\w+!|DIV\/0!|N\/[AD]|NUM!|ERROR!|#{3,})$/;
/** Typed into a cell formatted as a date, 1987 becomes the 1987th day since 1900. */
const YEAR_AS_DAY = /^1905-0[3-7]-/;
const GARBLED = /\uFFFD|Ã[\u00a1-\u00bf]|â€/;

/** How a column's dates are read: as its own values show, else as the locale has it. */
export interface DateColumn {
  order: DateOrder;
  basis: 'values' | 'locale' | 'mixed';
}

export interface CellReading {
  value?: Fields[FieldName];
  problem?: SheetProblem;
  notes?: RowNoteKind[];
}

export function dateColumnOf(texts: Iterable<string>, usual: DateOrder): DateColumn {
  const shown = new Set([...new Set(texts)].map(orderShownBy));
  const [order, other] = (['day_first', 'month_first'] as const).filter((each) => shown.has(each));
  return order ? { order, basis: other ? 'mixed' : 'values' } : { order: usual, basis: 'locale' };
}

/** `text` is clean and not empty. */
export function readCell(field: FieldName, text: string, dates: DateColumn): CellReading {
  if (text === NOT_CALCULATED) return { problem: { kind: 'not_calculated', field, value: text } };
  if (FORMULA_ERROR.test(text)) return { problem: { kind: 'formula_error', field, value: text } };
  if (text === NONE) return { value: readField(field, '', dates.order) };
  if ((field === 'date' || field === 'location') && UNKNOWN.test(fold(text))) return {};
  if (field === 'date') return readDateCell(text, dates);
  const value = readField(field, text, dates.order);
  if (value !== undefined) return GARBLED.test(text) ? { value, notes: ['garbled'] } : { value };
  if (field === 'type') return fold(text) === 'artigo' ? {} : { notes: ['foreign_type'] };
  if (field === 'status') return { notes: ['foreign_status'] };
  return { problem: { kind: field === 'location' ? 'bad_location' : 'bad_visibility', field, value: text } };
}

function readDateCell(text: string, { order, basis }: DateColumn): CellReading {
  const shown = basis === 'values' ? undefined : orderShownBy(text);
  if (shown === 'either' && basis === 'mixed')
    return { problem: { kind: 'mixed_dates', field: 'date', value: text } };
  const date = readDate(text, shown && shown !== 'either' ? shown : order);
  if (!date) return { problem: { kind: 'bad_date', field: 'date', value: text } };
  const notes: RowNoteKind[] = date.doubt ? [date.doubt] : [];
  if (shown === 'either') notes.push(order);
  if (YEAR_AS_DAY.test(date.value)) notes.push('year_as_day');
  return { value: date.value, notes };
}
