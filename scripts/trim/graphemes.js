import { narrowWidth } from '../../src/present/narrow.js';

/** An `Intl.Segmenter` that is made only when a text has a character of more than one code point or cell. */
export function graphemes() {
  let segmenter;
  return {
    segment: (text) =>
      narrowWidth(text) === undefined
        ? (segmenter ??= new Intl.Segmenter()).segment(text)
        : Array.from(text, (segment, index) => ({ segment, index })),
  };
}
