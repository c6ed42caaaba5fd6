import type { Failure } from '../domain/failure.js';
import type { Words } from './i18n.js';

export interface Explanation {
  message: string;
  next: string;
}

/** One sentence and a next step. The compiler holds that every kind has both. */
export function explain({ kind, facts }: Failure, { t }: Words): Explanation {
  return { message: t(`failure.${kind}`, facts), next: t(`failure.${kind}.next`, facts) };
}

/** A failure in a JSON document. */
export function errorOf(failure: Failure, words: Words): Explanation & { kind: string } {
  return { kind: failure.kind, ...explain(failure, words) };
}
