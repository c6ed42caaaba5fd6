/** The gate's answer. Every write that could show something to visitors takes one. */

import { Failure } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';

/** What stays out of a public copy. These words are in the JSON. */
export const SECRETS = ['position', 'people', 'comments', 'front_matter'] as const;
export type Secret = (typeof SECRETS)[number];

/** What somebody said or did to keep a file from visitors. These words are in the JSON. */
export type Mark =
  | 'asked'
  | 'draft'
  | 'galaxia'
  | 'folder'
  | 'name'
  | 'tag'
  | 'text'
  | 'coordinates'
  | 'sidecar'
  | 'sheet'
  | 'note'
  | 'notice'
  | 'personal'
  | 'describes'
  | 'copy'
  | 'lookalike'
  | 'was_private'
  | 'deleted'
  | 'hidden'
  | 'withdrawn'
  | 'withdrawn_words'
  | 'unreadable';

/** A secret is a reason too, when it cannot be taken out. */
export type WhyPrivate = Mark | Secret;

declare const FROM_THE_GATE: unique symbol;

export interface Verdict {
  readonly [FROM_THE_GATE]: true;
  readonly is: 'as_it_is' | 'cleaned' | 'held';
  /** Empty unless it is held. */
  readonly whyPrivate: readonly WhyPrivate[];
  /** What is taken out. A held file goes as it is, so it has none unless somebody asked. */
  readonly cleaned: readonly Secret[];
}

/** What is known of a file, or of the files of one item. */
export interface Findings {
  marks?: readonly WhyPrivate[];
  /** What a copy can leave out. */
  removable?: readonly Secret[];
  /** Cleans a held file too. */
  alwaysCleans?: boolean;
}

/** Equal verdicts are one object: a plan may hold 100,000. */
const made = new Map<string, Verdict>();

/** The only way to make a verdict. */
export function decide({ marks = [], removable = [], alwaysCleans }: Findings): Verdict {
  const whyPrivate = [...new Set(marks)];
  const cleaned = marks.length === 0 || alwaysCleans ? [...new Set(removable)] : [];
  const is = marks.length > 0 ? 'held' : cleaned.length > 0 ? 'cleaned' : 'as_it_is';
  const key = `${whyPrivate.join()} ${cleaned.join()}`;
  const verdict = made.get(key) ?? ({ is, whyPrivate, cleaned } as unknown as Verdict);
  made.set(key, verdict);
  return verdict;
}

/** For a write that is not meant to show anything. */
export const STAYS_PRIVATE = decide({ marks: ['asked'] });

/** The last check before bytes go into an item. */
export function requireFit(verdict: Verdict, item: { is_public: boolean }, path: string): void {
  if (verdict.is === 'held' && item.is_public) throw new Failure('not_kept_private', { path });
}

/** The last check before a private item becomes public. */
export function requirePublishable({ is, whyPrivate }: Verdict, { title, kind, ref }: Saber): void {
  if (is !== 'held') return;
  const facts = { title, noun: kind, ref };
  if (SECRETS.some((secret) => whyPrivate.includes(secret))) throw new Failure('stays_private', facts);
  if (whyPrivate.includes('unreadable')) throw new Failure('stays_private_unread', facts);
  throw new Failure('changed_meanwhile', { title, fields: 'public' });
}
