import { narrowWidth } from './narrow.js';

const BEFORE_COMMAND = /(?<=:) (?=bbx |--\w)/;
/** Not inside a command in quotation marks, nor inside a command's quoted value. */
const BETWEEN_WORDS = /(?<![“«]bbx[^”»]{0,500}|bbx [^']{1,200} '[^']{0,500}) /;

/** A sentence, and the command that it ends with, if any. */
export function splitCommand(sentence: string): { prose: string; command?: string } {
  const at = sentence.search(BEFORE_COMMAND);
  return at < 0 ? { prose: sentence } : { prose: sentence.slice(0, at), command: sentence.slice(at + 1) };
}

/** Breaks lines between words only, so that an address, a fingerprint or a closing command can be copied whole. */
export function wrapProse(text: string, width: number): string {
  return text
    .split('\n')
    .flatMap((line) => wrapLine(line, width))
    .join('\n');
}

function wrapLine(line: string, width: number): string[] {
  const { prose, command } = splitCommand(line);
  const [first = '', ...rest] = [...prose.trimStart().split(BETWEEN_WORDS), ...(command ? [command] : [])];
  const lines: string[] = [];
  const indent = /^ */.exec(line)?.[0] ?? '';
  let current = indent + first;
  for (const word of rest) {
    const longer = `${current} ${word}`;
    // A rough width will do: the terminal folds what is too long.
    const fits = (narrowWidth(longer) ?? longer.length) <= width;
    if (!fits) lines.push(current);
    current = fits ? longer : indent + word;
  }
  return [...lines, current];
}
