import { narrowWidth } from './narrow.js';

const BEFORE_COMMAND = /(?<=:) (?=bbx |--\w)/;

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
  const [first = '', ...rest] = [...prose.split(' '), ...(command ? [command] : [])];
  const lines: string[] = [];
  let current = first;
  for (const word of rest) {
    const longer = `${current} ${word}`;
    // A rough width will do: the terminal folds what is too long.
    const fits = (narrowWidth(longer) ?? longer.length) <= width;
    if (!fits) lines.push(current);
    current = fits ? longer : word;
  }
  return [...lines, current];
}
