import { basename } from 'node:path';
import { Failure, isFailure } from '../../domain/failure.js';
import type { Check } from '../../features/setup/doctor.js';
import type { HabitName } from '../../features/setup/habits.js';
import { explain } from '../explain.js';
import type { Words } from '../i18n.js';

/** The texts that name nobody's file, item or secret. Any other is hidden, so that a new fact is safe. */
const PUBLIC_FACTS = [
  'server',
  'host',
  'location',
  'code',
  'call',
  'operation',
  'fingerprint',
  'flag',
  'since',
];

export interface WordedCheck extends Pick<Check, 'name' | 'status'> {
  message: string;
  next?: string;
}

export function wordCheck(check: Check, words: Words): WordedCheck {
  const { name, status } = check;
  if ('failure' in check) return { name, status, ...explain(check.failure, words) };
  const names =
    check.finding === 'habits_seen' ? (String(check.facts?.habits).split(', ') as HabitName[]) : [];
  const habits = names.map((habit) => words.t(`doctor.habit.${habit}`)).join('; ');
  const message = words.t(`doctor.${check.finding}`, { ...check.facts, habits });
  if (check.status === 'ok' || check.finding === 'skipped') return { name, status, message };
  return { name, status, message, next: words.t(`doctor.${check.finding}.next`, check.facts) };
}

/** For a bug report: a path names the user, and what a mucua or a person wrote may hold a secret or a private title. */
export function withoutPrivateFacts(check: Check): Check {
  // A galaxia may be private too.
  if (!('failure' in check))
    return check.facts?.names ? { ...check, facts: { ...check.facts, names: '…' } } : check;
  const { failure } = check;
  const hidden = Object.entries(failure.facts).flatMap(([name, value]) =>
    typeof value === 'string' && !PUBLIC_FACTS.includes(name) ? name : [],
  );
  const facts = {
    ...failure.facts,
    ...Object.fromEntries(hidden.map((name) => [name, '…'])),
    // bbx chose the names of its own files.
    ...(isFailure(failure, 'store_damaged', 'store_too_new') && { path: basename(failure.facts.path) }),
  };
  return { ...check, failure: new Failure(failure.kind, facts as Failure['facts']) };
}
