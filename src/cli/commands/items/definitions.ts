import type { CommandDefinition } from '../../definition.js';

export const itemsCommands: CommandDefinition[] = [];
