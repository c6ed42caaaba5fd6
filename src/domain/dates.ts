import { DAY_MS } from './day.js';
import type { Locale } from './locale.js';
import { fold } from './text.js';

export type DateOrder = 'day_first' | 'month_first';

/** What had to be assumed to read a date. Whoever shows it must say so. */
export type DateDoubt = 'century' | 'serial' | 'approximate' | 'odd_date' | 'either_order';

export interface ReadDate {
  /** `2019-04-03`, `2019-04`, `1987`, or any other date as it was written. */
  value: string;
  doubt?: DateDoubt;
}

const MONTHS = [
  'janeiro january enero gennaio',
  'fevereiro february febrero febbraio',
  'marco march marzo',
  'abril april aprile',
  'maio may mayo maggio',
  'junho june junio giugno',
  'julho july julio luglio',
  'agosto august',
  'setembro september septiembre settembre',
  'outubro october octubre ottobre',
  'novembro november noviembre novembre',
  'dezembro december diciembre dicembre',
].map((names) => names.split(' '));

const LONGEST_DATE = 100;
const TIME =
  /(?:t|,? (?:as |at |alle |a las )?)\d\d?[:h]\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)? ?(?:z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$/;
const WEEKDAY =
  /^(?:(?:seg|ter|qua|qui|sex|sab|dom|mon|tue|wed|thu|fri|sat|sun|lun|mie|mer|jue|gio|vie|ven)[a-z-]*\.?|marte(?:s|di)|mar\.?(?=,)),? /;
const PERIOD = /\b(?:anos|anni|decada|seculo|sec|siglo|secolo|century|\d0'?s)\b/;
const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);

export function dateOrderOf(locale: Locale): DateOrder {
  return locale === 'en-US' ? 'month_first' : 'day_first';
}

/** `undefined` for what is no date, or a day that never was. A time of day is dropped. */
export function readDate(text: string, order: DateOrder): ReadDate | undefined {
  if (text.length > LONGEST_DATE) return undefined;
  const plain = plainDate(text);
  if (/^[1-5]\d{4}([.,]\d+)?$/.test(plain)) return fromSerial(parseInt(plain));
  const parts = partsOf(plain, order);
  if (parts) return fromParts(parts);
  return isApproximate(plain) ? { value: text.trim(), doubt: 'approximate' } : undefined;
}

/** What a date says about its own order: `20/11/2019` can be read one way only, `03/04/2019` either way. */
export function orderShownBy(text: string): DateOrder | 'either' | undefined {
  const dayFirst = readDate(text, 'day_first')?.value;
  const monthFirst = readDate(text, 'month_first')?.value;
  if (dayFirst === monthFirst) return undefined;
  if (dayFirst && monthFirst) return 'either';
  return dayFirst ? 'day_first' : 'month_first';
}

/** Never fails: what is no date, or could be two of them, stays as it was typed. `order` is for those that could be two. */
export function readOrKeepDate(text: string, order: DateOrder | undefined): ReadDate {
  const shown = orderShownBy(text);
  const used = shown === 'either' ? order : (shown ?? 'day_first');
  if (!used) return { value: text, doubt: 'either_order' };
  return readDate(text, used) ?? { value: text, doubt: 'odd_date' };
}

/** Whether `text` is how a spreadsheet may show `stored`: with a short year, as `abr/19`, or as the first of its month. */
export function isShownDate(text: string, stored: string, order: DateOrder | undefined): boolean {
  const [, year, month, day] = /^(\d{4})-(\d\d)(?:-(\d\d))?(?![\d-])/.exec(stored) ?? [];
  if (!year || text.length > LONGEST_DATE || /^\d{4}/.test(text)) return false;
  const plain = day ? plainDate(text) : plainDate(text).replace(/^([a-z]+)\W+(\d\d)$/, '1 $1 $2');
  return (order ? [order] : (['day_first', 'month_first'] as const)).some((each) => {
    const [shownYear = '?', shownMonth, shownDay = '1'] = partsOf(plain, each) ?? [];
    return (
      year.endsWith(shownYear) &&
      Number(shownMonth) === Number(month) &&
      Number(shownDay) === Number(day ?? 1)
    );
  });
}

function plainDate(text: string): string {
  return fold(text).trim().replace(/\s+/g, ' ').replace(/[‐-―]/g, '-').replace(TIME, '').replace(WEEKDAY, '');
}

type Parts = [year: string, month?: string, day?: string];

function partsOf(plain: string, order: DateOrder): Parts | undefined {
  const compact = /^(\d{4})(\d\d)(\d\d)$/.exec(plain) ?? /^(\d{4})(?:[.,]0+)?$/.exec(plain);
  if (compact) return compact.slice(1) as Parts;
  const tokens = plain
    .replace(/(\d)(?:st|nd|rd|th|[oº°])(?![a-z])/g, '$1')
    .split(/[ /.,:-]+/)
    .filter((token) => !/^(?:de|del|of|)$/.test(token));
  const numbers = tokens.filter((token) => /^\d+$/.test(token));
  const [word, ...otherWords] = tokens.filter((token) => !numbers.includes(token));
  if (word === undefined) return numericParts(numbers, order);
  const month = MONTHS.findIndex((names) => word.length >= 3 && names.some((name) => name.startsWith(word)));
  return month < 0 || otherWords.length > 0 ? undefined : namedParts(numbers, String(month + 1));
}

function numericParts(numbers: string[], order: DateOrder): Parts | undefined {
  const [first, second, third] = numbers;
  if (!first || !second || numbers.length > 3) return undefined;
  if (first.length === 4) return second.length <= 2 ? [first, second, third] : undefined;
  if (!third) return second.length === 4 ? [second, first] : undefined;
  return order === 'day_first' ? [third, second, first] : [third, first, second];
}

function namedParts(numbers: string[], month: string): Parts | undefined {
  const [first, second] = numbers;
  if (!first || numbers.length > 2) return undefined;
  if (first.length === 4) return [first, month, second];
  // `abr-19` may be a day or a year.
  return second ? [second, month, first] : undefined;
}

function fromParts([written, month, day]: Parts): ReadDate | undefined {
  const year = written.length === 2 ? latestYearEndingIn(Number(written)) : Number(written);
  if (year < 1000 || year > 2200) return undefined;
  const given = [month, day].flatMap((part) => part?.padStart(2, '0') ?? []);
  const value = [year, ...given].join('-');
  const real = new Date(Date.UTC(year, Number(month ?? 1) - 1, Number(day ?? 1)));
  if (!real.toJSON()?.startsWith(value)) return undefined;
  return written.length === 2 ? { value, doubt: 'century' } : { value };
}

function latestYearEndingIn(digits: number): number {
  const now = new Date().getFullYear();
  return now - ((now - digits) % 100);
}

/** A date cell that lost its format shows the days since 1900. */
function fromSerial(days: number): ReadDate {
  return { value: new Date(SPREADSHEET_EPOCH + days * DAY_MS).toISOString().slice(0, 10), doubt: 'serial' };
}

/** `c. 1950`, `1980-1985`, `198?`, `anos 80`: memory is seldom exact. */
function isApproximate(plain: string): boolean {
  const years = plain.match(/(?<!\d)(?:1\d|20)\d[\d?x](?!\d)/g) ?? [];
  if (years.length > 1 || PERIOD.test(plain)) return true;
  return years.length === 1 && /[a-z?~[]/.test(plain) && !/\d[/.-]\d+[/.-]\d/.test(plain);
}
