import { isFailure } from '../../domain/failure.js';
import type { Words } from '../../present/i18n.js';
import { advise } from './advice.js';

/** Turns a rule that throws a failure into a form field's `check`: what is wrong, and the rule. */
export function checkedBy<Args extends unknown[]>(
  words: Words,
  rule: (...args: Args) => unknown,
): (...args: Args) => string | undefined {
  return (...args) => {
    try {
      rule(...args);
      return undefined;
    } catch (error) {
      if (!isFailure(error)) throw error;
      const { message, next } = advise(error, words);
      return `${message} ${next}`.trim();
    }
  };
}
