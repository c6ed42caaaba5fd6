/** What the gate said, in words: for one file, and for a whole upload. */

import { basename } from 'node:path';
import { groupBy } from '../../domain/lists.js';
import type { Verdict } from '../../engine/gate/verdict.js';
import { type Entry, verdictOf } from '../../features/upload/entry.js';
import { truncate } from '../columns.js';
import { someOf } from '../explain.js';
import type { Words } from '../i18n.js';

/** The files that share an answer and its reason. */
interface GateGroup {
  is: 'cleaned' | 'held';
  count: number;
  why: string;
  /** A few of their paths. */
  names: string;
}

export function cleanedText(cleaned: Verdict['cleaned'], { t }: Words): string {
  return cleaned.map((secret) => t(`gate.without.${secret}`)).join(', ');
}

/** Why an entry is private, or what its copy lacks. Empty for one that goes as it is. */
export function verdictText(entry: Entry, words: Words): string {
  const { t } = words;
  const verdict = verdictOf(entry);
  if (!verdict) return '';
  const why = verdict.whyPrivate.map((each) => t(`gate.why.${each}`)).join('; ');
  const cleaned = cleanedText(verdict.cleaned, words);
  return [why && t('gate.is_held', { why }), cleaned && t('gate.is_cleaned', { what: cleaned })]
    .filter(Boolean)
    .join(' ');
}

/** The cleaned files first. A held file counts under its first reason. */
function gateGroups(entries: readonly Entry[], words: Words): GateGroup[] {
  const groupsOf = (is: GateGroup['is'], whyOf: (verdict: Verdict) => string | undefined): GateGroup[] => {
    const texts = new Map<Verdict | undefined, string | undefined>();
    const keyOf = (entry: Entry): string | undefined => {
      const verdict = verdictOf(entry);
      if (verdict && !texts.has(verdict)) texts.set(verdict, whyOf(verdict) || undefined);
      return texts.get(verdict);
    };
    return Array.from(groupBy(entries, keyOf), ([why, alike]) => {
      return { is, why, count: alike.length, names: someOf(alike.map(({ path }) => path)) };
    });
  };
  return [
    ...groupsOf('cleaned', ({ cleaned }) => cleanedText(cleaned, words)),
    ...groupsOf('held', ({ whyPrivate: [first] }) => first && words.t(`gate.why.${first}`)),
  ];
}

/** A sentence for each group. */
export function gateLines(entries: readonly Entry[], words: Words): string[] {
  return gateGroups(entries, words).map(({ is, ...values }) => words.t(`gate.${is}`, values));
}

export function verdictLines(entries: readonly Entry[], words: Words): string[] {
  return [...gateLines(entries, words), ...(isAnyHeld(entries) ? [words.t('gate.private_means')] : [])];
}

/** The same, each time shorter: whole, a line for each group, and only the counts. */
export function gateForms(entries: readonly Entry[], words: Words, width: number): string[][] {
  const lines = verdictLines(entries, words);
  const means = words.t('gate.private_means');
  const cut = lines.map((line) => (line === means ? line : truncate(line, width)));
  return [lines, cut, lines.length > 0 ? [...gateTally(entries, words), words.t('gate.see_reasons')] : []];
}

/** For a new artigo. Its writer knows that a draft is private, and its text lies in a folder of bbx's own. */
export function artigoGateLines(entries: readonly Entry[], words: Words): string[] {
  const isNews = (entry: Entry): boolean =>
    !verdictOf(entry)?.whyPrivate.some((why) => why === 'draft' || why === 'asked');
  const named = entries.filter(isNews).map((entry) => ({ ...entry, path: basename(entry.path) }));
  return gateLines(named, words);
}

/** For a screen, whose table gives each file's reason. */
export function gateTally(entries: readonly Entry[], { t }: Words): string[] {
  const countOf = (test: (verdict: Verdict) => boolean): number =>
    entries.map(verdictOf).filter((verdict) => verdict && test(verdict)).length;
  const [cleaned, held] = [countOf(({ cleaned }) => cleaned.length > 0), countOf(({ is }) => is === 'held')];
  return [
    ...(cleaned > 0 ? [t('gate.tally_cleaned', { count: cleaned })] : []),
    ...(held > 0 ? [t('gate.tally_held', { count: held })] : []),
  ];
}

export function isAnyHeld(entries: readonly Entry[]): boolean {
  return entries.some((entry) => verdictOf(entry)?.is === 'held');
}
