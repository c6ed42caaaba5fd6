import { type CommandDefinition, type CommandGroup, type CommandSpec, defined } from '../definition.js';
import { backupCommands } from './backup/definitions.js';
import { directoryCommands } from './directory/definitions.js';
import { downloadCommands } from './download/definitions.js';
import { historyCommands } from './history/definitions.js';
import { auditCommand, itemsCommands, withdrawCommand } from './items/definitions.js';
import { mapCommands } from './map/definitions.js';
import { networkCommands } from './network/definitions.js';
import { searchCommands } from './search/definitions.js';
import { diagnosisCommands, openScreens, screensCommand, setupCommands } from './setup/definitions.js';
import { uploadCommands } from './upload/definitions.js';

/** The headings of the help, each with its commands in order. */
const GROUPS: [CommandGroup, CommandSpec[]][] = [
  ['browse', [screensCommand, ...searchCommands, ...mapCommands]],
  ['items', [...downloadCommands, ...itemsCommands, auditCommand, withdrawCommand, ...historyCommands]],
  ['upload', uploadCommands],
  ['directory', directoryCommands],
  ['admin', [...networkCommands, ...diagnosisCommands, ...backupCommands]],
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
