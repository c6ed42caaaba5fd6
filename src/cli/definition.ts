import type { ExitCode } from '../domain/exit.js';
import { Failure } from '../domain/failure.js';
import { wholeNumber } from '../domain/text.js';
import type { MessageKey, Words } from '../present/i18n.js';
import type { Invocation } from './invocation.js';

/** Returning nothing means success. */
export type Action<List extends OptionList = []> = (
  invocation: Invocation<List>,
) => Promise<ExitCode | undefined> | Promise<void>;

type AnyAction = (invocation: never) => ReturnType<Action>;

export const COMMAND_GROUPS = ['browse', 'items', 'upload', 'directory', 'admin', 'setup'] as const;
export type CommandGroup = (typeof COMMAND_GROUPS)[number];

/** The headings of a command's help, after its usual flags. */
export const OPTION_GROUPS = [
  'fields',
  'filters',
  'files',
  'sheet',
  'position',
  'sending',
  'connection',
] as const;

/** A command as data. Help, completion and the manual all derive from it; its code loads only when it runs. */
export interface CommandDefinition {
  name: string;
  /** `<ref>`, `[words...]`. */
  arguments?: string[];
  summary: MessageKey;
  /** More for `--help`, below the summary: its key plus `.details` unless given. */
  details?: MessageKey;
  options?: OptionList;
  /** Whole command lines. A parent without any shows its children's first. */
  examples?: string[];
  load?: () => Promise<AnyAction>;
  /** It runs with no settings when they cannot be read, and reports that itself. */
  checksSettings?: boolean;
  commands?: CommandDefinition[];
  /** Its heading in the top-level help. */
  group?: CommandGroup;
}

/** A command as it is written. Its summary is `command.PATH`, and one that takes nothing is its own example. */
export interface CommandSpec extends Omit<CommandDefinition, 'summary' | 'commands'> {
  summary?: MessageKey;
  commands?: CommandSpec[];
}

export function defined({ commands, ...spec }: CommandSpec, parents: string[] = []): CommandDefinition {
  const path = [...parents, spec.name];
  return {
    summary: `command.${path.join('.')}` as MessageKey,
    examples: commands || spec.arguments ? undefined : [`bbx ${path.join(' ')}`],
    commands: commands?.map((child) => defined(child, path)),
    ...spec,
  };
}

/** Commands whose actions are one module's exports, under the commands' own names. */
export function actionsIn<Module extends Record<Name, AnyAction>, Name extends string>(
  load: () => Promise<Module>,
  specs: (CommandSpec & { name: Name })[],
): CommandSpec[] {
  return specs.map((spec) => ({ ...spec, load: async () => (await load())[spec.name] }));
}

export function detailsOf({ summary, details }: CommandDefinition, { t, has }: Words): string {
  const key = details ?? `${summary}.details`;
  return has(key) ? t(key) : '';
}

/** `per-page` for `--per-page <n>`. */
export function longName(option: OptionDefinition): string {
  return /--([\w-]+)/.exec(option.flags)?.[1] ?? option.flags;
}

export function examplesOf(command: CommandDefinition): string[] {
  return command.examples ?? command.commands?.flatMap((child) => examplesOf(child).slice(0, 1)) ?? [];
}

/** `run.ts` then runs the command once for each profile. Its table's columns are in `all-profiles.ts`. */
export const ALL_PROFILES_OPTION = {
  flags: '--all-profiles',
  help: 'option.all_profiles',
  conflicts: ['server', 'profile', 'demo', 'trust'],
} as const;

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
  /** Its heading in the help. The usual flags have none, and come first. */
  group?: (typeof OPTION_GROUPS)[number];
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
