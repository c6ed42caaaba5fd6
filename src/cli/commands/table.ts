import { type CommandDefinition, type CommandGroup, type CommandSpec, defined } from '../definition.js';
import { adminCommands } from './admin/definitions.js';
import { backupCommands } from './backup/definitions.js';
import { browseCommands, openScreens } from './browse/definitions.js';
import { downloadCommands } from './download/definitions.js';
import { historyCommands } from './history/definitions.js';
import { itemsCommands } from './items/definitions.js';
import { networkCommands } from './network/definitions.js';
import { publishCommands } from './publish/definitions.js';
import { setupCommands } from './setup/definitions.js';

/** Each folder's commands, in the order of the help. */
const GROUPS: [CommandGroup, CommandSpec[]][] = [
  ['browse', browseCommands],
  ['items', [...downloadCommands, ...itemsCommands, ...historyCommands]],
  ['publish', publishCommands],
  ['network', networkCommands],
  ['admin', [...adminCommands, ...backupCommands]],
  ['setup', setupCommands],
];

export const ROOT_COMMAND: CommandDefinition = {
  name: 'bbx',
  summary: 'command.bbx',
  options: [{ flags: '-V, --version', help: 'option.version' }],
  examples: [
    'bbx --demo',
    'bbx login mucua.example',
    'bbx search jongo --type audio',
    'bbx upload fotos --dry-run',
  ],
  load: openScreens,
  commands: GROUPS.flatMap(([group, commands]) => commands.map((command) => defined({ ...command, group }))),
};
