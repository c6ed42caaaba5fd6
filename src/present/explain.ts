import type { Failure } from '../domain/failure.js';
import type { MessageKey, MessageValues, Words } from './i18n.js';
import { safeLine } from './safe.js';

export interface Explanation {
  message: string;
  next: string;
}

/** One sentence and a next step. The compiler holds that every kind has both. */
export function explain({ kind, facts }: Failure, { t }: Words): Explanation {
  if (kind === 'local_fault' && 'code' in facts && facts.code === 'EROFS')
    return { message: t('output.read_only', facts), next: t('output.read_only.next') };
  return { message: t(`failure.${kind}`, facts), next: t(`failure.${kind}.next`, facts) };
}

/** A failure in a JSON document. */
export function errorOf(failure: Failure, words: Words): Explanation & { kind: string } {
  return { kind: failure.kind, ...explain(failure, words) };
}

type KindIn<Key> = Key extends `warning.${infer Kind}` ? Kind : never;

/** Something to know that did not stop the work. The compiler holds that every kind has its message. */
export interface Warning extends MessageValues {
  kind: KindIn<MessageKey>;
  /** The first row of a sheet that it is about. `count` then says how many rows there are. */
  row?: number;
  count?: number;
  /** Tells apart those of one kind that need different steps. */
  cause?: string;
}

export function warningText(warning: Warning, { t }: Words): string {
  const { kind, row, count = 1 } = warning;
  const text = t(`warning.${kind}`, warning);
  if (row === undefined) return text;
  return count === 1 ? t('sheet.at_row', { row, text }) : t('sheet.at_rows', { row, count: count - 1, text });
}

export const EXAMPLES = 3;
/** For names that somebody must act on one by one, and that no other output lists. */
export const TO_DO = 10;
/** More smids or paths than this, in a command to paste, would bury the message. */
export const MOST_IN_A_COMMAND = 200;

/** Enough names for a sentence. */
export function someOf(names: string[], most = EXAMPLES): string {
  const rest = names.length - most;
  return names.slice(0, most).map(safeLine).join(', ') + (rest > 0 ? ` (+${rest})` : '');
}
