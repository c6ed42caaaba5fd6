import type { CommandDefinition } from '../../definition.js';

export const adminCommands: CommandDefinition[] = [];
