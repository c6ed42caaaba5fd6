import type { CommandDefinition } from '../../definition.js';

export const networkCommands: CommandDefinition[] = [];
