import { ROOT_COMMAND } from '../../src/cli/commands/table.js';
import { parseCommandLine } from '../../src/cli/parse.js';

/** What people would type for a word in capitals, where the flag takes only some values. */
const CHOICES = { '--only': 'exposed', '--missing': 'author', '--as': 'porto' };
const AIM = /^(?:--demo |--(?:profile|server|galaxia) (?:'[^']*'|\S+) )*/;
const AIM_FLAG = /^--(demo|profile|server)\b/;

const wordsOf = (line) =>
  (line.match(/(?:'[^']*'|\\.|\S)+/g) ?? []).map((word) => word.replace(/'([^']*)'|\\(.)/g, '$1$2'));

/**
 * The commands in a text. One in quotes, or between a colon and a full stop, is taken whole.
 * One inside a sentence ends at the first plain word that is not a flag's value.
 */
export function adviceIn(text) {
  const starts = /(?<=^|\W)bbx (?=((?:'[^']*'|\\'|[:,.](?=[^\s”»])|(?<= )\.|[^”»\n,;:.)])*))/g;
  return [...text.matchAll(starts)].flatMap((match) => {
    const line = match[1].replace(/('[^']*'|\\')| [>|(].*/g, '$1');
    const [aim] = AIM.exec(line);
    const words = wordsOf(line.slice(aim.length));
    const before = text.slice(0, match.index);
    const isQuoted = /[“«]$/.test(before);
    const isSetOff = /(:\s+|→ )$/.test(before);
    let [command, depth] = [ROOT_COMMAND, 0];
    for (let child; (child = command.commands?.find(({ name }) => name === words[depth])); depth += 1)
      command = child;
    if (depth === 0 && !isQuoted && !words[0]?.startsWith('--')) return [];
    const takesValue = (flag) => command.options?.some(({ flags }) => flags.includes(`${flag} <`));
    const isProse = (word, at) => at >= depth && /^\p{Ll}/u.test(word) && !takesValue(words[at - 1]);
    const end = isQuoted || isSetOff ? -1 : words.findIndex(isProse);
    const own = (end < 0 ? words : words.slice(0, end)).map((word, at) =>
      /^\p{Lu}+$/u.test(word) ? (CHOICES[words[at - 1]] ?? word) : word,
    );
    return {
      argv: [...wordsOf(aim), ...own],
      name: words.slice(0, depth).join(' '),
      isWhole: isQuoted || isSetOff,
      // A sentence may speak of a command by its name alone.
      isName: !isSetOff && own.length === depth,
    };
  });
}

export function faultOf({ argv, isName }) {
  try {
    const { path, options } = parseCommandLine(ROOT_COMMAND, isName ? [...argv, '--help'] : argv);
    return path.at(-1).load || options.help ? undefined : 'needs a subcommand';
  } catch (error) {
    return error.kind;
  }
}

/** These need no mucua, name their own, or are for a neighbour. */
const NEEDS_NO_AIM = /^(|profiles.*|demo|completion|login|keys (show|add)|mucuas (link|compare)|sync)$/;

/** Every run of every test is held to this: what it advises parses, and goes to the mucua that it used. */
export function checkAdvice(typed, { stdout, stderr }) {
  if (stderr.startsWith('{') || !`${stdout}${stderr}`.includes('bbx ')) return;
  const isAimed = typed.some((word) => AIM_FLAG.test(word));
  const hints = stdout.match(/→ bbx .*/g) ?? [];
  for (const advice of adviceIn([stderr, ...hints].join('\n')).filter(({ isWhole }) => isWhole)) {
    const { argv, name } = advice;
    const strays =
      isAimed && !NEEDS_NO_AIM.test(name) && !argv.some((word) => AIM_FLAG.test(word) || word === '--help');
    const fault = strays ? 'goes to another mucua' : faultOf(advice);
    if (fault) throw new Error(`“bbx ${typed.join(' ')}” advises “bbx ${argv.join(' ')}”: ${fault}`);
  }
}

/** The arguments of the advice to run `name`, such as `midia edit`, in what a run has printed. */
export function advised({ stdout, stderr }, name) {
  const advice = adviceIn(`${stderr}\n${stdout}`).find((each) => each.name === name);
  if (!advice) throw new Error(`No advice to run ${name} in:\n${stdout}${stderr}`);
  return advice.argv;
}
