import type { CommandDefinition } from '../../definition.js';

export const publishCommands: CommandDefinition[] = [];
