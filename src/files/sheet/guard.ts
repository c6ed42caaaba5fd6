/** What a spreadsheet would run as a formula. */
const FORMULA = /^\s*[=+@-]/;
/** A whole number that it shows as it was written. */
const PLAIN_NUMBER = /^(?:0|[1-9]\d{0,10})$/;
const SWITCH = /^(?:true|false|verdade[i]?ro|vero|falso)$/i;
/** The only letters in what it takes for a number, a sum of money, a date or a time. */
const NUMBER_WORDS =
  /(?<!\p{L})(?:(?:jan|ene|gen|fe[bv]|mar|a[bp]r|ma[giy]|ju[ln]|giu|lug|ago|aug|se[pt]|o[cut]t|nov|d[ei][cz])\p{L}{0,7}|de|[ap]m?|[etz]|r(?=\$))(?!\p{L})/giu;
const LONGEST_NUMBER = 40;

/** A leading apostrophe keeps a cell as text. */
export function guardCell(text: string): string {
  return isRewritten(text) ? `'${text}` : text;
}

export function unguardCell(text: string): string {
  return text.startsWith("'") && isRewritten(text) ? text.slice(1) : text;
}

/** Whether a spreadsheet would change it, after any apostrophes of its own: `=A1`, `007`, `3/4`, `1e5`, `Mar 3`. */
function isRewritten(written: string): boolean {
  const text = written.replace(/^'+/, '');
  if (FORMULA.test(text) || /^\d{12,}$/.test(text) || SWITCH.test(text)) return true;
  if (text.length > LONGEST_NUMBER || !/\d/.test(text) || PLAIN_NUMBER.test(text)) return false;
  return /^[\d\s.,:/()%$€£+-]+$/.test(text.replace(NUMBER_WORDS, ''));
}
