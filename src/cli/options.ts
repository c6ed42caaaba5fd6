import { Failure } from '../domain/failure.js';
import { wholeNumber } from '../domain/text.js';
import type { MessageKey } from '../present/message-keys.js';

const MAX_SECONDS = 30 * 24 * 3600;

export interface OptionDefinition {
  /** As commander spells it: `-o, --output <dir>`. A value named `file` or `dir` completes as a path. */
  flags: string;
  help: MessageKey;
  choices?: readonly string[];
  /** The choice that another word stands for, as `image` for `imagem`. */
  meaning?: (text: string) => string | undefined;
  /** Turns the typed text into the value, or throws. `name` is the flag to blame. */
  parse?: (text: string, name: string) => unknown;
  repeatable?: boolean;
  /** An empty value is allowed, and clears what it names. */
  clears?: boolean;
  hidden?: boolean;
  /** Long names, without dashes, that cannot be given with this one. */
  conflicts?: readonly string[];
}

export type OptionList = readonly OptionDefinition[];

/** The values of a list declared `as const`: `--per-page <n>` gives `perPage`, and `--no-slow` gives `noSlow`. */
export type OptionsOf<List extends OptionList> = {
  [Option in List[number] as KeyOf<Option['flags']>]?: ValueOf<Option>;
};

type KeyOf<Flags> = Flags extends `${string}--${infer Rest}`
  ? CamelCase<Rest extends `${infer Name} ${string}` ? Name : Rest>
  : never;

type CamelCase<Name extends string> = Name extends `${infer First}-${infer Rest}`
  ? `${First}${Capitalize<CamelCase<Rest>>}`
  : Name;

type ValueOf<Option> = Option extends { repeatable: true }
  ? string[]
  : Option extends { parse: (text: string, name: string) => infer Value }
    ? Value
    : Option extends { choices: readonly (infer Choice)[] }
      ? Choice
      : Option extends { flags: `${string}<${string}` }
        ? string
        : true;

export function integer(least: number, most: number): (text: string, name: string) => number {
  return (text, name) => wholeNumber(name, text, least, most);
}

/** Fractions are allowed. */
export function seconds(least: number): (text: string, name: string) => number {
  return (value, name) => {
    const number = /^\d+([.,]\d+)?$/.test(value) ? Number(value.replace(',', '.')) : NaN;
    if (number >= least && number <= MAX_SECONDS) return number;
    throw new Failure('bad_number', { name, value, least, most: MAX_SECONDS });
  };
}
