/** What a spreadsheet would run as a formula or rewrite as a number, after any apostrophes of its own. */
const NOT_TEXT = /^'*(?:\s*[=+@-]|0\d+$|\d{12,}$)/;

/** A leading apostrophe keeps a cell as text. */
export function guardCell(text: string): string {
  return NOT_TEXT.test(text) ? `'${text}` : text;
}

export function unguardCell(text: string): string {
  return text.startsWith("'") && NOT_TEXT.test(text) ? text.slice(1) : text;
}
