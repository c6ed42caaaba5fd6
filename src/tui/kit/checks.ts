import { isFailure } from '../../domain/failure.js';
import { explain } from '../../present/explain.js';
import type { Words } from '../../present/i18n.js';

/** Turns a rule that throws a failure into a form field's `check`. */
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
      return explain(error, words).message;
    }
  };
}
