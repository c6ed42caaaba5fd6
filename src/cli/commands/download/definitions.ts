import type { CommandSpec } from '../../definition.js';
import type { OptionList } from '../../options.js';
import { FILTER_OPTIONS } from '../../search-flags.js';

export const DOWNLOAD_OPTIONS = [
  { flags: '-o, --output <dir>', help: 'option.download_output' },
  { flags: '--search <words>', help: 'option.download_search' },
  { flags: '--all', help: 'option.download_all' },
  ...FILTER_OPTIONS,
] as const satisfies OptionList;

export const downloadCommands: CommandSpec[] = [
  {
    name: 'download',
    arguments: ['[refs...]'],
    options: DOWNLOAD_OPTIONS,
    examples: [
      'bbx download --search jongo --type audio -o jongo',
      'bbx download roda-de-jongo_4kQ7xWm -o .',
      'bbx download --all --blog -o blog',
    ],
    load: async () => (await import('./download.js')).download,
  },
];
