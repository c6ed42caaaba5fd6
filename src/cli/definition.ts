import type { ExitCode } from '../domain/exit.js';
import type { MessageKey } from '../present/message-keys.js';
import type { Invocation } from './invocation.js';
import type { OptionDefinition, OptionList } from './options.js';

/** Returning nothing means success. */
export type Action<List extends OptionList = []> = (
  invocation: Invocation<List>,
) => Promise<ExitCode | undefined> | Promise<void>;

export const COMMAND_GROUPS = ['browse', 'items', 'publish', 'network', 'admin', 'setup'] as const;
export type CommandGroup = (typeof COMMAND_GROUPS)[number];

/** A command as data. Help, completion and the manual all derive from it; its code loads only when it runs. */
export interface CommandDefinition {
  name: string;
  /** `<ref>`, `[words...]`. */
  arguments?: string[];
  summary: MessageKey;
  /** More for `--help`, below the summary. */
  details?: MessageKey;
  options?: OptionList;
  /** Whole command lines. A parent without any shows its children's first. */
  examples?: string[];
  load?: () => Promise<(invocation: never) => ReturnType<Action>>;
  /** It runs with no settings when they cannot be read, and reports that itself. */
  checksSettings?: boolean;
  commands?: CommandDefinition[];
  /** Its heading in the top-level help. */
  group?: CommandGroup;
}

/** `per-page` for `--per-page <n>`. */
export function longName(option: OptionDefinition): string {
  return /--([\w-]+)/.exec(option.flags)?.[1] ?? option.flags;
}

export function examplesOf(command: CommandDefinition): string[] {
  return command.examples ?? command.commands?.flatMap((child) => examplesOf(child).slice(0, 1)) ?? [];
}
