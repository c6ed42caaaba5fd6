/** Many messages with one cause, as a count, three examples and the next step. */
import { groupBy } from '../domain/lists.js';
import { EXAMPLES, TO_DO, type Warning, warningText } from './explain.js';
import type { Words } from './i18n.js';

export interface Complaint {
  /** The same for those that one step would mend. */
  cause: string;
  text: string;
}

export function complaintIn(warning: Warning, words: Words): Complaint {
  return { cause: `${warning.kind} ${warning.cause}`, text: warningText(warning, words) };
}

/** One text for each cause. */
export function alikeTexts(complaints: readonly Complaint[], { t }: Words): string[] {
  return Array.from(groupBy(complaints, ({ cause }) => cause).values(), (alike) => {
    const texts = [...new Set(alike.map(({ text }) => text))];
    if (texts.length === 1) return texts.join('');
    const split = withOneCommand(texts.map((text) => text.split(/(?<=[.:])\s/)));
    const ending = sharedEnding(split);
    const examples = split
      .slice(0, EXAMPLES)
      .map((clauses) => clauses.slice(0, clauses.length - ending.length).join(' '))
      .map((example) => `  ${example.replace(/:$/, '')}`);
    const heading = t(texts.length > EXAMPLES ? 'output.alike_some' : 'output.alike', {
      total: texts.length,
    });
    return [heading, ...examples, ...(ending.length > 0 ? [ending.join(' ')] : [])].join('\n');
  });
}

const TAKES_MANY = /^bbx .*\b(?:(?:midia|artigo) (?:edit|delete)|pedidos add(?: --force)?) (?=[^-])/;

/** Where each ends in the same command for its own item, all get one command for all the items. */
function withOneCommand(texts: string[][]): string[][] {
  const commands = texts.flatMap((clauses) => {
    const last = clauses.at(-1) ?? '';
    const [head] = TAKES_MANY.exec(last) ?? [];
    const [ref, ...flags] = last.slice(head?.length).split(' ');
    return head ? { ref, around: (refs: string) => [head + refs, ...flags].join(' ') } : [];
  });
  const refs = new Set(commands.map(({ ref }) => ref));
  const [one, other] = new Set(commands.map(({ around }) => around([...refs].slice(0, TO_DO).join(' '))));
  if (!one || other || commands.length < texts.length || refs.size > TO_DO) return texts;
  return texts.map((clauses) => clauses.with(-1, one));
}

/** The last clauses that all have. Each keeps its first, which says what it is about. */
function sharedEnding(texts: string[][]): string[] {
  const [first = []] = texts;
  const isShared = (back: number): boolean =>
    texts.every((clauses) => clauses.length > back && clauses.at(-back) === first.at(-back));
  let length = 0;
  while (isShared(length + 1)) length += 1;
  return first.slice(first.length - length);
}
