import type { ExitCode } from '../exit.js';

export type Facts = Record<string, string | number | undefined>;

export interface Kind<F extends Facts> {
  readonly exit: ExitCode;
  /** Never set: it only carries the type of the facts. */
  readonly facts?: F;
}

export function kind<F extends Facts = Record<string, never>>(exit: ExitCode): Kind<F> {
  return { exit };
}
