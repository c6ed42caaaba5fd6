/** Trimmed, without blanks or repeats. */
function tidy(entries: string[]): string[] {
  return [...new Set(entries.map((entry) => entry.trim().replace(/\s+/g, ' ')))].filter(Boolean);
}

const QUOTED = String.raw`"((?:[^"]|"")*)"`;
const TAG = new RegExp(String.raw`\s*${QUOTED}\s*(?=[,;|\n]|$)|[^,;|\n]+`, 'g');
/** Between semicolons or bars, `Campinas, SP` and `Zumbi, 1655-1695` are one tag each. */
const TAG_OR_HEADING = new RegExp(
  String.raw`${TAG.source}(?:, (?:[A-Z]{2}|\d{4}\??-(?:\d{4}\??)?)(?=\s*(?:[;|]|$)))?`,
  'g',
);
const NAME = new RegExp(String.raw`\s*${QUOTED}\s*(?=[;|\n]|$)|[^;|\n]+`, 'g');

/** Separated by commas, semicolons, bars or lines, or written as `#jongo #tambor`. A tag in quotes stays whole. */
export function parseTags(text: string): string[] {
  return split(text, /[;|]/.test(text) ? TAG_OR_HEADING : TAG, (entry) =>
    /^#\p{L}/u.test(entry) ? entry.split(/(?:^|\s)#/) : [entry],
  );
}

/** A comma does not separate people: catalogues write `Silva, Maria`. */
export function parseNames(text: string): string[] {
  return split(text, NAME, (entry) => [entry]);
}

function split(text: string, pattern: RegExp, parts: (unquoted: string) => string[]): string[] {
  return tidy(
    [...text.matchAll(pattern)].flatMap(
      ([whole, inQuotes]) => inQuotes?.replaceAll('""', '"') ?? parts(whole.trim()),
    ),
  );
}

/** As `parseTags` reads them back. */
export function tagsText(tags: string[]): string {
  const text = tags.map((tag) => (/[,;|\n]|^\s*["#]/.test(tag) ? quoted(tag) : tag)).join(', ');
  // A semicolon inside quotes must not make a heading of the last two.
  return /[;|]/.test(text) ? text.replace(/, ([A-Z]{2}|\d{4}[-?\d]*)$/, ', "$1"') : text;
}

/** As `parseNames` reads them back. */
export function namesText(names: string[]): string {
  return names.map((name) => (/[;|\n]|^\s*"/.test(name) ? quoted(name) : name)).join('; ');
}

export function quoted(entry: string): string {
  return `"${entry.replaceAll('"', '""')}"`;
}

/** An entry with no key is in no group. */
export function groupBy<T>(entries: readonly T[], keyOf: (entry: T) => string | undefined): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const entry of entries) {
    const key = keyOf(entry);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(entry);
    else groups.set(key, [entry]);
  }
  return groups;
}

/** Adds `value` to the set. False when it was there already. */
export function addIfNew<T>(set: Set<T>, value: T): boolean {
  if (set.has(value)) return false;
  set.add(value);
  return true;
}
