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
