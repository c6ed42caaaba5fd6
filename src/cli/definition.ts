import type { ExitCode } from '../domain/exit.js';
import type { Words } from '../present/i18n.js';
import type { MessageKey } from '../present/message-keys.js';
import type { Invocation } from './invocation.js';
import type { OptionDefinition, OptionList } from './options.js';

/** Returning nothing means success. */
export type Action<List extends OptionList = []> = (
  invocation: Invocation<List>,
) => Promise<ExitCode | undefined> | Promise<void>;

type AnyAction = (invocation: never) => ReturnType<Action>;

export const COMMAND_GROUPS = ['browse', 'items', 'upload', 'directory', 'admin', 'setup'] as const;
export type CommandGroup = (typeof COMMAND_GROUPS)[number];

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
