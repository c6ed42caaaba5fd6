import type { PastAction } from '../../../features/history/list.js';
import { subjectText } from '../../../present/history/history.js';
import type { Words } from '../../../present/i18n.js';
import { safeLine } from '../../../present/safe.js';

const DEEDS = ['upload', 'edit', 'delete', 'sync', 'undo'] as const;

/** The history names each entry by its command. The usual ones get a word that needs no knowledge of commands. */
export function deedText(action: PastAction, words: Words): string {
  const deed = DEEDS.find((each) => action.command.split(' ').at(-1) === each);
  const name = deed ? words.t(`history.deed.${deed}`) : safeLine(action.command);
  return [name, subjectText(action, words)].filter(Boolean).join(' · ');
}
