import type { ExitCode } from '../domain/exit.js';
import type { MessageKey } from '../present/message-keys.js';
import type { Invocation } from './invocation.js';

/** Returning nothing means success. */
export type Action = (invocation: Invocation) => Promise<ExitCode | undefined> | Promise<void>;

export interface OptionDefinition {
  /** As commander spells it: `-o, --output <dir>`. A value named `file` or `dir` completes as a path. */
  flags: string;
  help: MessageKey;
  choices?: readonly string[];
  repeatable?: boolean;
  /** An empty value is allowed, and clears what it names. */
  clears?: boolean;
  hidden?: boolean;
  /** Long names, without dashes, that cannot be given with this one. */
  conflicts?: string[];
}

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
  options?: OptionDefinition[];
  /** Whole command lines. A parent without any shows its children's first. */
  examples?: string[];
  load?: () => Promise<Action>;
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
