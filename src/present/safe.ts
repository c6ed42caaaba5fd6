/** Outside text is cleaned here on its way to a terminal. The data itself stays as it came. */

// eslint-disable-next-line no-control-regex -- these are the very characters to remove
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\x07\x1b]{0,4096}(?:\x07|\x1b\\))/g;
const LINE_BREAK = /\r\n?|[\u2028\u2029\u0085\v\f]/g;
const CONTROL_OR_BIDI = /[^\P{Cc}\n]|[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/gu;

/** Keeps line breaks. */
export function safeText(text: string): string {
  return text
    .replace(ESCAPE_SEQUENCE, '')
    .replace(LINE_BREAK, '\n')
    .replaceAll('\t', ' ')
    .replace(CONTROL_OR_BIDI, '')
    .normalize('NFC');
}

export function safeLine(text: string): string {
  return safeText(text).replace(/\n+/g, ' ');
}

/** JSON that a terminal cannot act on, with every value intact. */
export function safeJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** For outside text in a line that people paste into a shell. */
export function shellWord(word: string): string {
  return /^[\p{L}\p{N}_./=+:@%-]+$/u.test(word) ? word : `'${safeLine(word).replaceAll("'", "'\\''")}'`;
}
