// Latin letters, punctuation, arrows, box drawing, small shapes, ticks, braille and a picture's placeholders.
const NARROW =
  /^[\x20-\x7e\u00a0-\u00ac\u00ae-\u017f\u2010-\u2027\u2039\u203a\u2190-\u21ff\u2500-\u25fc\u266a\u2713\u2717\u276f\u2800-\u28ff\ufdd0\ufdd1]*$/;
// eslint-disable-next-line no-control-regex -- styles take no room
const STYLE = /\x1b\[[\d;]*m/g;

/** The width of a text whose every character takes one cell, or else `undefined`. Measuring properly is slow. */
export function narrowWidth(text: string): number | undefined {
  const plain = text.replace(STYLE, '');
  return NARROW.test(plain) ? plain.length : undefined;
}
