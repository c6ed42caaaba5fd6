import type { CommandDefinition } from '../definition.js';
import { adminCommands } from './admin/definitions.js';
import { browseCommands } from './browse/definitions.js';
import { itemsCommands } from './items/definitions.js';
import { networkCommands } from './network/definitions.js';
import { publishCommands } from './publish/definitions.js';
import { openScreens, setupCommands } from './setup/definitions.js';

export const ROOT_COMMAND: CommandDefinition = {
  name: 'bbx',
  summary: 'command.bbx',
  details: 'command.bbx.details',
  options: [{ flags: '-V, --version', help: 'option.version' }],
  examples: [
    'bbx --demo',
    'bbx login mucua.example',
    'bbx search jongo --type audio',
    'bbx upload fotos --dry-run',
  ],
  load: openScreens,
  commands: [
    ...browseCommands,
    ...publishCommands,
    ...itemsCommands,
    ...networkCommands,
    ...adminCommands,
    ...setupCommands,
  ],
};
