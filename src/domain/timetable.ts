import { Failure } from './failure.js';

const SLOWEST_BYTES_PER_SECOND = 100;
const DAY_MINUTES = 24 * 60;
const DAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const RATE = /^(\d+(?:[.,]\d+)?)\s*([kmg]?)(?:b(?:\/s)?)?$/i;
const SLOT = /^(?:([a-z]+)-)?([01]?\d|2[0-3]):([0-5]\d),(.+)$/i;

export type Direction = 'up' | 'down';

/** Bytes a second from a minute of the week on, Sunday first. `null` is no limit. */
export interface Slot extends Record<Direction, number | null> {
  minute: number;
}

/** In order, and never empty. Plain JSON. */
export type Timetable = Slot[];

/** One rate (`200k`), or rclone's timetable: `07:00,50k 18:00,off`, `Sat-00:00,off`, `08:00,50k:1M` for up and down. */
export function parseTimetable(value: string): Timetable {
  const text = value.trim();
  if (!/\d:\d\d(?:,|\s|$)|^[a-z]+-/i.test(text)) {
    const rates = ratesIn(text);
    if (!rates) throw new Failure('bad_rate', { value });
    return [{ minute: 0, ...rates }];
  }
  const slots = text.split(/\s+/).flatMap((part) => {
    const [, day, hours, minutes, rate = ''] = SLOT.exec(part) ?? [];
    const rates = ratesIn(rate);
    const days = DAYS.flatMap((name, index) =>
      !day || [name, name.slice(0, 3)].includes(day.toLowerCase()) ? index : [],
    );
    if (!rates || days.length === 0) throw new Failure('bad_timetable', { value: part });
    return days.map((index) => ({
      minute: index * DAY_MINUTES + Number(hours) * 60 + Number(minutes),
      ...rates,
    }));
  });
  return slots.sort((first, second) => first.minute - second.minute);
}

/** By this computer's clock. Before the week's first slot, the last one still holds. */
export function rateAt(timetable: Timetable, direction: Direction, time: Date): number {
  const now = time.getDay() * DAY_MINUTES + time.getHours() * 60 + time.getMinutes();
  return (timetable.findLast(({ minute }) => minute <= now) ?? timetable.at(-1))?.[direction] ?? Infinity;
}

function ratesIn(text: string): Omit<Slot, 'minute'> | undefined {
  const rates = text.split(':').map(rateIn);
  const [up, down] = [rates[0], rates.at(-1)];
  return rates.length > 2 || up === undefined || down === undefined ? undefined : { up, down };
}

function rateIn(text: string): number | null | undefined {
  const [, amount = '', unit = ''] = RATE.exec(text) ?? [];
  const rate = parseFloat(amount.replace(',', '.')) * 1000 ** ['', 'k', 'm', 'g'].indexOf(unit.toLowerCase());
  if (rate === 0 || text.toLowerCase() === 'off') return null;
  return rate >= SLOWEST_BYTES_PER_SECOND && Number.isFinite(rate) ? rate : undefined;
}
