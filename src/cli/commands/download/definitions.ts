import type { CommandSpec, OptionList } from '../../definition.js';
import { FILTER_OPTIONS, LIMIT_RATE_OPTION } from '../../search-flags.js';

export const DOWNLOAD_OPTIONS = [
  { flags: '-o, --output <dir>', help: 'option.download_output' },
  { flags: '--search <words>', help: 'option.download_search' },
  { flags: '--all', help: 'option.download_all' },
  ...FILTER_OPTIONS,
  { flags: '--site', help: 'option.download_site' },
  { flags: '--keep-location', help: 'option.upload.keep_location' },
  LIMIT_RATE_OPTION,
  { flags: '--dry-run', help: 'option.download_dry_run' },
] as const satisfies OptionList;

export const downloadCommands: CommandSpec[] = [
  {
    name: 'download',
    arguments: ['[refs...]'],
    options: DOWNLOAD_OPTIONS,
    examples: [
      'bbx download --search jongo --type audio -o jongo',
      'bbx download k3hWZtWcj7r7b -o .',
      'bbx download --all --blog -o blog',
      'bbx download --tag jongo --site -o pendrive',
    ],
    load: async () => (await import('./download.js')).download,
  },
];
