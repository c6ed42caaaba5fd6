import { Failure } from '../domain/failure.js';
import { fold, wholeNumber } from '../domain/text.js';

const MAX_SECONDS = 30 * 24 * 3600;

/** The flags of one run, by their long names without dashes: `flags.text('per-page')`. */
export class Flags {
  readonly #values = new Map<string, string[]>();

  add(name: string, value = ''): void {
    this.#values.set(name, [...this.list(name), value]);
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  /** The last value given. */
  text(name: string): string | undefined {
    return this.list(name).at(-1);
  }

  list(name: string): string[] {
    return this.#values.get(name) ?? [];
  }

  choice<T extends string>(name: string, choices: readonly T[]): T | undefined {
    const value = this.text(name);
    return value === undefined ? undefined : chosen(`--${name}`, value, choices);
  }

  integer(name: string, least: number, most: number): number | undefined {
    const value = this.text(name);
    return value === undefined ? undefined : wholeNumber(`--${name}`, value, least, most);
  }

  /** Fractions are allowed. */
  seconds(name: string, least: number): number | undefined {
    const value = this.text(name);
    if (value === undefined) return undefined;
    const seconds = /^\d+([.,]\d+)?$/.test(value) ? Number(value.replace(',', '.')) : NaN;
    if (seconds >= least && seconds <= MAX_SECONDS) return seconds;
    throw new Failure('bad_number', { name: `--${name}`, value, least, most: MAX_SECONDS });
  }
}

/** `Áudio` is taken for `audio`. `name` is the flag or argument to blame. */
export function chosen<T extends string>(name: string, value: string, choices: readonly T[]): T {
  const choice = choices.find((candidate) => fold(candidate) === fold(value));
  if (choice === undefined) throw new Failure('bad_choice', { name, value, choices: choices.join(', ') });
  return choice;
}
