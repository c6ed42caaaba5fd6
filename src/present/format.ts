const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

/** Numbers, sizes and times in a language's own style. */
export interface Formats {
  number(value: number): string;
  bytes(value: number): string;
  /** `45 s`, `3 min 20 s`, `2 h 05 min`. */
  duration(seconds: number): string;
  /** The day of an ISO 8601 time. */
  date(iso: string): string;
  dateTime(iso: string): string;
  /** `3 hours ago`. */
  ago(iso: string): string;
}

export function formatsFor(language: string): Formats {
  const day = { year: 'numeric', month: '2-digit', day: '2-digit' } as const;
  // Building an Intl format is slow, so each is made on first use and kept.
  let numbers: Intl.NumberFormat | undefined;
  let days: Intl.DateTimeFormat | undefined;
  let times: Intl.DateTimeFormat | undefined;
  const number = (value: number): string =>
    (numbers ??= new Intl.NumberFormat(language, { maximumFractionDigits: 1 })).format(value);

  return {
    number,
    bytes(value) {
      const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log10(Math.max(1, value)) / 3));
      const scaled = value / 1000 ** power;
      return `${number(scaled >= 100 || power === 0 ? Math.round(scaled) : scaled)} ${BYTE_UNITS[power]}`;
    },
    duration(seconds) {
      const whole = Math.max(0, Math.round(seconds));
      const twoDigits = (value: number): string => String(Math.floor(value)).padStart(2, '0');
      if (whole < 60) return `${whole} s`;
      if (whole < 3600) return `${Math.floor(whole / 60)} min ${twoDigits(whole % 60)} s`;
      return `${Math.floor(whole / 3600)} h ${twoDigits((whole % 3600) / 60)} min`;
    },
    date: (iso) => formatTime(iso, () => (days ??= new Intl.DateTimeFormat(language, day))),
    dateTime: (iso) =>
      formatTime(
        iso,
        () => (times ??= new Intl.DateTimeFormat(language, { ...day, hour: '2-digit', minute: '2-digit' })),
      ),
    ago(iso) {
      const minutes = (Date.parse(iso) - Date.now()) / 60_000;
      if (Number.isNaN(minutes)) return iso;
      const relative = new Intl.RelativeTimeFormat(language, { numeric: 'auto' });
      if (Math.abs(minutes) < 1) return relative.format(0, 'second');
      if (Math.abs(minutes) < 120) return relative.format(Math.trunc(minutes), 'minute');
      if (Math.abs(minutes) < 48 * 60) return relative.format(Math.trunc(minutes / 60), 'hour');
      return relative.format(Math.trunc(minutes / 1440), 'day');
    },
  };
}

/** A time without a zone is shown as written. Anything that is not ISO 8601 passes through. */
function formatTime(iso: string, format: () => Intl.DateTimeFormat): string {
  const isIso = /^\d{4}-\d\d-\d\d($|[T ])/.test(iso);
  const time = isIso ? Date.parse(iso.length === 10 ? `${iso}T00:00` : iso) : NaN;
  return Number.isNaN(time) ? iso : format().format(time);
}
