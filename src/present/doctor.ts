import { Failure } from '../domain/failure.js';
import type { Check } from '../usecases/doctor/check.js';
import { explain } from './explain.js';
import type { Words } from './i18n.js';

export interface WordedCheck extends Pick<Check, 'name' | 'status'> {
  message: string;
  next?: string;
}

export function wordCheck(check: Check, words: Words): WordedCheck {
  const { name, status } = check;
  if ('failure' in check) return { name, status, ...explain(check.failure, words) };
  const message = words.t(`doctor.${check.finding}`, check.facts);
  if (check.status === 'ok' || check.finding === 'skipped') return { name, status, message };
  return { name, status, message, next: words.t(`doctor.${check.finding}.next`, check.facts) };
}

/** For a bug report: a path names the user, and what a mucua or a person wrote may repeat a secret. */
export function withoutPrivateFacts(check: Check): Check {
  if (!('failure' in check)) return check;
  const facts = Object.entries(check.failure.facts).map(([name, value]): [string, unknown] => [
    name,
    ['path', 'detail', 'value'].includes(name) ? '…' : value,
  ]);
  return {
    ...check,
    failure: new Failure(check.failure.kind, Object.fromEntries(facts) as Failure['facts']),
  };
}
