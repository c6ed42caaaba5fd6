/** One cell to a field's value. Only doubt about who may see the item is a problem: all else is kept, or noted. */
import { dateOrderOfHeaders } from '../../domain/columns.js';
import { type DateOrder, orderShownBy, readOrKeepDate } from '../../domain/dates.js';
import type { FieldName } from '../../domain/field-list.js';
import { readField } from '../../domain/fields.js';
import type { Fields } from '../../domain/saber.js';
import { fold } from '../../domain/text.js';
import { VISIBILITY_COLUMNS } from './header.js';
import { NOT_CALCULATED, type RowNoteKind, type SheetProblem } from './sheet.js';

/** Written in a cell to say "none", since an empty cell says nothing. */
const NONE = '-';

const UNKNOWN =
  /^(?:[?–—-]+|n[/.]?[ad]\.?|null|none|nan|s[/.] ?(?:[dlf]\.?|data|local|fecha)|sem (?:data|local|informacao)|nao (?:informad[ao]|consta|identificad[ao])|no date|0+(?:[/-]0+){2}|sin fecha|senza data|unknown|undated|desconhecid[ao]|desconocid[ao]|sconosciut[ao])$/;
const FORMULA_ERROR =
  /^Err:\d{3}$|^#(?:NULL!|SPILL!|NAME\?|NOME\?|¿NOMBRE\?|REF!|RIF!|VALUE!|VALORE?!|¡\w+!|DIV\/0!|N\/[AD]|NUM!|ERROR!|#{3,})$/;
/** Typed into a cell formatted as a date, 1987 becomes the 1987th day since 1900. */
const YEAR_AS_DAY = /^1905-0[3-7]-/;
const GARBLED = /\uFFFD|Ã[\u00a1-\u00bf]|â€/;

/** How a column's dates are read where they could be read two ways. */
export interface DateColumn {
  order?: DateOrder;
  basis: 'values' | 'headers' | 'mixed';
}

export interface CellReading {
  value?: Fields[FieldName];
  problem?: SheetProblem;
  notes?: RowNoteKind[];
}

/** By its own values, else by the language of the headers. */
export function dateColumnOf(texts: Iterable<string>, headers: string[]): DateColumn {
  const shown = new Set([...new Set(texts)].map(orderShownBy));
  const [order, other] = (['day_first', 'month_first'] as const).filter((each) => shown.has(each));
  if (other) return { basis: 'mixed' };
  return order ? { order, basis: 'values' } : { order: dateOrderOfHeaders(headers), basis: 'headers' };
}

/** `text` is clean and not empty. */
export function readCell(field: FieldName, text: string, dates: DateColumn): CellReading {
  const fault = text === NOT_CALCULATED ? 'not_calculated' : FORMULA_ERROR.test(text) && 'formula_error';
  if (fault)
    return VISIBILITY_COLUMNS.includes(field)
      ? { problem: { kind: fault, field, value: text } }
      : { notes: [fault] };
  if (text === NONE) return { value: readField(field, '', 'day_first') };
  if ((field === 'date' || field === 'location') && UNKNOWN.test(fold(text))) return {};
  if (field === 'date') return readDateCell(text, dates);
  const value = readField(field, text, 'day_first');
  if (value !== undefined) return GARBLED.test(text) ? { value, notes: ['garbled'] } : { value };
  if (field === 'type') return fold(text) === 'artigo' ? {} : { notes: ['foreign_type'] };
  if (field === 'status') return { notes: ['foreign_status'] };
  if (field === 'location') return { value: text, notes: ['odd_location'] };
  return { problem: { kind: 'bad_visibility', field, value: text } };
}

function readDateCell(text: string, { order, basis }: DateColumn): CellReading {
  const { value, doubt } = readOrKeepDate(text, order);
  const notes: RowNoteKind[] = doubt ? [doubt] : [];
  if (basis === 'headers' && order && orderShownBy(text) === 'either') notes.push('day_first');
  if (YEAR_AS_DAY.test(value)) notes.push('year_as_day');
  return { value, notes };
}
