import { widthOf } from '../../present/columns.js';

// prettier-ignore
const LOOKALIKES: [string, string][] = [
  ['─━–—·•░', '-'], ['│┃▏', '|'], ['╭╮╰╯┌┐└┘├┤┬┴┼', '+'], ['▸›→»❯►', '>'], ['‹←«↵', '<'], ['↑▲', '^'], ['↓▼', 'v'],
  ['●■✓◆', '*'], ['○□◌', 'o'], ['✗×', 'x'], ['█▀▄▣', '#'], ['▤', '='], ['…♪', '~'], ['“”', '"'], ['‘’', "'"], ['¿', '?'], ['¡', '!'], ['º°', 'o'], ['ª', 'a'],
];

/** The same text in as many cells, for a terminal that knows only ASCII. */
export function toAscii(text: string): string {
  return text.replace(/[^\0-\x7f]/gu, (character) => {
    const lookalike = LOOKALIKES.find(([group]) => group.includes(character))?.[1];
    const letter = /^[ -~]/.exec(character.normalize('NFKD'))?.[0];
    return lookalike ?? letter ?? '?'.repeat(widthOf(character));
  });
}
