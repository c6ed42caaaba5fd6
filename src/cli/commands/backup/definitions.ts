import type { CommandSpec } from '../../definition.js';

export const backupCommands: CommandSpec[] = [];
