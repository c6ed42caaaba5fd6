/** Many messages with one cause, as a count, three examples and the next step. */
import { groupBy } from '../domain/lists.js';
import { EXAMPLES } from './explain.js';
import type { Words } from './i18n.js';

export interface Complaint {
  /** The same for those that one step would mend. */
  cause: string;
  text: string;
}

/** One text for each cause. */
export function alikeTexts(complaints: readonly Complaint[], { t }: Words): string[] {
  return Array.from(groupBy(complaints, ({ cause }) => cause).values(), (alike) => {
    const texts = [...new Set(alike.map(({ text }) => text))];
    if (texts.length === 1) return texts.join('');
    const split = texts.map((text) => text.split(/(?<=[.:]) /));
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

/** The last clauses that all have. Each keeps its first, which says what it is about. */
function sharedEnding(texts: string[][]): string[] {
  const [first = []] = texts;
  const isShared = (back: number): boolean =>
    texts.every((clauses) => clauses.length > back && clauses.at(-back) === first.at(-back));
  let length = 0;
  while (isShared(length + 1)) length += 1;
  return first.slice(first.length - length);
}
