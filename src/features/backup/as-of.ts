/** The times that `backup log` prints and `--as-of` takes. */
import { parseSince } from '../../domain/age.js';

const EXACT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+(Z|[+-]\d\d:\d\d)$/;
const PERIOD = /^\d{4}(-\d\d)?(-\d\d)?([T ]\d\d:\d\d)?(:\d\d)?(Z|[+-]\d\d:\d\d)?$/;

/** The last instant of the year, month, day, minute or second that `value` names, so that its own runs count. */
export function parseAsOf(value: string, now: number = Date.now()): string {
  const text = value.trim();
  if (EXACT.test(text) && Date.parse(text)) return new Date(text).toISOString();
  const end = new Date(parseSince(text, now));
  const [isPeriod, month, day, minute, second] = PERIOD.exec(text) ?? [];
  if (!isPeriod) return end.toISOString();
  if (minute) end.setTime(end.getTime() + (second ? 1000 : 60_000));
  else if (day) end.setDate(end.getDate() + 1);
  else end.setMonth(end.getMonth() + (month ? 1 : 12));
  return new Date(end.getTime() - 1).toISOString();
}

/** In this computer's time zone, and with no space, so that it can be pasted after `--as-of`. */
export function localTime(at: string): string {
  const time = new Date(at);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}
