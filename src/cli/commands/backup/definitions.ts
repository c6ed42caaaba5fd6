import { ALL_PROFILES_OPTION, type CommandSpec, type OptionList } from '../../definition.js';
import { FILTER_OPTIONS, LIMIT_RATE_OPTION } from '../../search-flags.js';

export const CREATE_OPTIONS = [
  { flags: '--prune', help: 'option.backup.prune' },
  { flags: '--dry-run', help: 'option.backup.dry_run' },
  LIMIT_RATE_OPTION,
  ALL_PROFILES_OPTION,
  ...FILTER_OPTIONS.filter(({ flags }) => !/^--(sort|order) /.test(flags)),
] as const satisfies OptionList;

export const RESTORE_OPTIONS = [
  { flags: '--as-of <when>', help: 'option.backup.as_of' },
  { flags: '--keep-visibility', help: 'option.backup.keep_visibility' },
  { flags: '--force', help: 'option.backup.force' },
  { flags: '--include-deleted', help: 'option.backup.include_deleted' },
  { flags: '--report <file>', help: 'option.backup.report' },
  { flags: '--dry-run', help: 'option.backup.dry_run' },
] as const satisfies OptionList;

export const backupCommands: CommandSpec[] = [
  {
    name: 'backup',
    commands: [
      {
        name: 'create',
        arguments: ['[dir]'],
        options: CREATE_OPTIONS,
        examples: [
          'bbx backup create copia',
          "bbx backup create copia --limit-rate '07:00,50k 18:00,off'",
          'bbx backup create --all-profiles',
        ],
        load: async () => (await import('./create.js')).create,
      },
      {
        name: 'verify',
        arguments: ['[dir]'],
        examples: ['bbx backup verify copia'],
        load: async () => (await import('./verify.js')).verify,
      },
      {
        name: 'log',
        arguments: ['[dir]', '[ref]'],
        examples: ['bbx backup log copia', 'bbx backup log copia k3hWZtWcj7r7b'],
        load: async () => (await import('./log.js')).log,
      },
      {
        name: 'restore',
        arguments: ['[dir]', '[refs...]'],
        options: RESTORE_OPTIONS,
        examples: [
          'bbx backup restore copia --as-of 2d --dry-run',
          'bbx backup restore copia --report links.csv --yes',
          'bbx backup restore copia k3hWZtWcj7r7b',
        ],
        load: async () => (await import('./restore.js')).restore,
      },
    ],
  },
];
