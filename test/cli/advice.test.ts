import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ROOT_COMMAND } from '../../src/cli/commands/table.js';
import { parseCommandLine } from '../../src/cli/parse.js';

const LANGUAGES = ['pt-BR', 'en-US', 'es-ES', 'it-IT'];
/** Placeholders that take only some values. Any other is filled with a plain word. */
const VALUES = {
  noun: ['midia', 'artigo'],
  kind: ['midia', 'artigo'],
  command: ['search'],
  since: ['7d'],
};
const CHOICES = { '--only': 'exposed', '--missing': 'author', '--as': 'porto' };

function messagesOf(language) {
  const folder = new URL(`../../locales/${language}/`, import.meta.url);
  const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
  return files.flatMap((name) => Object.entries(JSON.parse(readFileSync(new URL(name, folder), 'utf8'))));
}

function filled(text) {
  const [placeholder, name] = /\{\{-? ?(\w+)[^}]*\}\}/.exec(text) ?? [];
  if (!placeholder) return [text];
  return (VALUES[name] ?? ['X1']).flatMap((value) => filled(text.replaceAll(placeholder, value)));
}

/**
 * The commands in a message. One in quotes, or between a colon and a full stop, is taken whole.
 * One inside a sentence ends at the first plain word that is not a flag's value.
 */
function adviceIn(text) {
  return [...text.matchAll(/(?<=(“|«|: |^|\W))bbx (?=((?:'[^']*'|[^”»\n,;:)])*))/g)].flatMap((match) => {
    const line = match[2].split(/(?<! )\.(?: |$)| [>|(]/)[0];
    const words = (line.match(/'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^'|'$/g, ''));
    const isQuoted = /[“«]$/.test(text.slice(0, match.index));
    const isSetOff = text.slice(0, match.index).endsWith(': ');
    let [command, depth] = [ROOT_COMMAND, 0];
    for (let child; (child = command.commands?.find(({ name }) => name === words[depth])); depth += 1)
      command = child;
    if (depth === 0 && !isQuoted && !words[0]?.startsWith('--')) return [];
    const takesValue = (flag) => command.options?.some(({ flags }) => flags.includes(`${flag} <`));
    const isProse = (word, at) => at >= depth && /^\p{Ll}/u.test(word) && !takesValue(words[at - 1]);
    const end = isQuoted || isSetOff ? -1 : words.findIndex(isProse);
    const argv = (end < 0 ? words : words.slice(0, end)).map((word, at) =>
      /^\p{Lu}+$/u.test(word) ? (CHOICES[words[at - 1]] ?? word) : word,
    );
    // A sentence may speak of a command by its name alone.
    return [{ argv, depth, isName: !isSetOff && argv.length === depth }];
  });
}

const adviceOf = (language) =>
  messagesOf(language).flatMap(([key, text]) =>
    filled(text)
      .flatMap(adviceIn)
      .map((advice) => ({ key, ...advice })),
  );

function faultOf({ argv, isName }) {
  try {
    const { path, options } = parseCommandLine(ROOT_COMMAND, isName ? [...argv, '--help'] : argv);
    return path.at(-1).load || options.help ? undefined : 'needs a subcommand';
  } catch (error) {
    return error.kind;
  }
}

test.each([
  ['Run “bbx serach”.', 'mistyped'],
  ['Use bbx sync --everything, then wait.', 'unknown_option'],
  ['To hide it: bbx midia delete', 'missing_argument'],
  ['To see them: bbx rotas', 'needs a subcommand'],
  ['Use bbx search --type disco to find it.', 'bad_choice'],
])('bad advice is noticed: %s', (text, fault) => {
  expect(adviceIn(text).map(faultOf)).toEqual([fault]);
});

test.each(LANGUAGES)('every command that a message advises in %s is one that bbx takes', (language) => {
  const advice = adviceOf(language);
  expect(advice.length).toBeGreaterThan(150);
  const faults = advice.flatMap((each) => {
    const fault = faultOf(each);
    return fault ? `${each.key}: bbx ${each.argv.join(' ')} (${fault})` : [];
  });
  expect(faults).toEqual([]);
});

// A command whose name was translated would pass for prose above.
test.each(LANGUAGES.slice(1))('%s advises the same commands as pt-BR', (language) => {
  const namesIn = (each) =>
    new Set(adviceOf(each).map(({ key, argv, depth }) => `${key}: ${argv.slice(0, depth).join(' ')}`));
  const [ours, source] = [namesIn(language), namesIn('pt-BR')];
  expect([...ours, ...source].filter((name) => ours.has(name) !== source.has(name))).toEqual([]);
});
