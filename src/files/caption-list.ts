/** A text may list files as a sheet does: `DSC00046 - o velório do vô`. */
import { typeByName } from './media-type.js';

/** What is said of some files: the line that names them, and the next few that name none. */
export interface Caption {
  /** Every way to read the names, with or without their endings. */
  names: string[];
  text: string;
}

const MOST_LINES = 5;
const MOST_WORDS_IN_NAME = 8;
/** As cameras and recorders name files. A bare number or word is too common to count. */
const NUMBERED = /^\p{L}[\p{L}\d_-]*\d\d[\p{L}\d_-]*$/u;

export function captionsIn(text: string): Caption[] {
  const captions: Caption[] = [];
  let room = 0;
  for (const line of text.split(/[\r\n]+/).filter((each) => each.trim())) {
    const [names, last] = [namesIn(line), captions.at(-1)];
    if (names.length > 0) {
      captions.push({ names, text: line });
      room = MOST_LINES;
    } else if (last && --room > 0) last.text += `\n${line}`;
  }
  return captions;
}

function namesIn(line: string): string[] {
  const words = line.split(/[\s,;:"“”()]+/).map((word) => word.replace(/\.$/, ''));
  return words.flatMap((word, at) => {
    if (!typeByName(word)) return NUMBERED.test(word) ? word : [];
    const before = words.slice(Math.max(0, at + 1 - MOST_WORDS_IN_NAME), at + 1);
    return before.map((_, start) => before.slice(start).join(' '));
  });
}
