import type { CommandSpec } from '../../definition.js';

export const historyCommands: CommandSpec[] = [];

/** The subcommands of `tags`. */
export const tagCommands: CommandSpec[] | undefined = undefined;
