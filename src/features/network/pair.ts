import { Failure, isFailure } from '../../domain/failure.js';
import type { Connection } from '../../engine/connection.js';

/** Two mucuas, each opened from a saved profile. */
export type Pair = readonly [a: Connection, b: Connection];

const profileByFailure = new WeakMap<Failure, string>();

export function profileOf({ target, site }: Connection): string {
  return target.name ?? site;
}

export function checkPair([a, b]: Pair): void {
  if (a.site === b.site) throw new Failure('same_mucua', { first: profileOf(a), second: profileOf(b) });
}

/** Runs `work` on both at once. */
export function onBoth<T>(
  [a, b]: Pair,
  work: (side: Connection, other: Connection) => Promise<T>,
): Promise<[T, T]> {
  const on = (side: Connection, other: Connection): Promise<T> =>
    work(side, other).catch((error: unknown) => {
      if (isFailure(error)) profileByFailure.set(error, profileOf(side));
      throw error;
    });
  return Promise.all([on(a, b), on(b, a)]);
}

/** The profile on which `onBoth` met this failure. */
export function profileThatFailed(failure: Failure): string | undefined {
  return profileByFailure.get(failure);
}
