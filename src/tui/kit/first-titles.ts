import type { Saber } from '../../domain/saber.js';
import { truncate } from '../../present/columns.js';
import type { Words } from '../../present/i18n.js';
import { titleOf } from '../../present/items/saber.js';

const TITLES_NAMED = 3;
const MOST_TITLE_WIDTH = 50;

/** Names what a question is about, a title a line: marked items may be out of sight. */
export function firstTitles(items: Pick<Saber, 'title'>[], words: Words): string {
  const named = items.slice(0, items.length > TITLES_NAMED + 1 ? TITLES_NAMED : undefined);
  const more = items.length - named.length;
  const lines = named.map((item) => `• ${truncate(titleOf(item, words), MOST_TITLE_WIDTH)}`);
  return [...lines, ...(more > 0 ? [`  ${words.t('marks.more', { more })}`] : [])].join('\n');
}
