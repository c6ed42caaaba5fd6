import { fold, wordsOf } from '../../domain/text.js';
import type { Style } from '../../present/style.js';
import type { Option } from '../state/dialogs.js';

/** The options with a label, or another name, that holds every typed word, whatever the accents. The closest come first. */
export function matching<T>(options: Option<T>[], typed: string): Option<T>[] {
  const words = wordsOf(fold(typed));
  const [first] = words;
  if (first === undefined) return options;
  function distanceOf(name: string): number {
    if (!words.every((word) => name.includes(word))) return Infinity;
    return name === words.join(' ')
      ? 0
      : name.startsWith(first ?? '')
        ? 1
        : name.includes(` ${first}`)
          ? 2
          : 3;
  }
  return options
    .filter(({ isUnfiltered }) => !isUnfiltered)
    .map((option) => {
      // What is on view counts for a little more than a name that is not.
      const others = (option.names ?? []).map((name) => distanceOf(fold(name)) + 0.5);
      return { option, distance: Math.min(distanceOf(fold(option.label)), ...others) };
    })
    .filter(({ distance }) => distance < Infinity)
    .sort((one, other) => one.distance - other.distance)
    .map(({ option }) => option);
}

/** A clean line with the searched words underlined, which shows without colour and inside the bar too. */
export function highlighted(line: string, searched: string | undefined, { bold, underline }: Style): string {
  const words = wordsOf(fold(searched ?? ''));
  if (words.length === 0) return line;
  // Letter by letter, so that a place in `folded` is the same place in `line`.
  const folded = line.replace(/./gsu, (letter) =>
    fold(letter).length === letter.length ? fold(letter) : letter,
  );
  let flags = ' '.repeat(line.length);
  for (const word of words)
    for (let at = folded.indexOf(word); at >= 0; at = folded.indexOf(word, at + 1))
      flags = flags.slice(0, at) + 'x'.repeat(word.length) + flags.slice(at + word.length);
  return flags.replace(/x+| +/g, (run, at: number) => {
    const part = line.slice(at, at + run.length);
    return run[0] === 'x' ? bold(underline(part)) : part;
  });
}

/** What would finish the last of some comma-separated values: the first of `known` that begins like it. */
export function completion(value: string, known: string[]): { rest: string; whole: string } | undefined {
  const values = value.split(/[,;]/).map((each) => fold(each.trimStart()));
  const begun = values.pop();
  if (!begun || known.some((each) => fold(each) === begun)) return undefined;
  const found = known.find((each) => fold(each).startsWith(begun) && !values.includes(fold(each)));
  const before = value.replace(/[^,;\s][^,;]*$/, '');
  return found ? { rest: found.slice(begun.length), whole: before + found } : undefined;
}
