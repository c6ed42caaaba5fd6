/** Trimmed, without blanks or repeats. */
function tidy(entries: string[]): string[] {
  return [...new Set(entries.map((entry) => entry.trim().replace(/\s+/g, ' ')))].filter(Boolean);
}

/** Separated by commas, semicolons, bars or lines, or written as `#jongo #tambor`. */
export function parseTags(text: string): string[] {
  const entries = text.split(/[,;|\n]/).map((entry) => entry.trim());
  return tidy(entries.flatMap((entry) => (/^#\p{L}/u.test(entry) ? entry.split(/(?:^|\s)#/) : entry)));
}

/** A comma does not separate people: catalogues write `Silva, Maria`. */
export function parseNames(text: string): string[] {
  return tidy(text.split(/[;|\n]/));
}

/** An entry with no key is in no group. */
export function groupBy<T>(entries: T[], keyOf: (entry: T) => string | undefined): Map<string, T[]> {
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
