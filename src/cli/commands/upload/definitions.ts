import { parseAge } from '../../../domain/age.js';
import { Failure } from '../../../domain/failure.js';
import { GROUPINGS } from '../../../domain/import-request.js';
import { actionsIn, type CommandSpec, type OptionList } from '../../definition.js';
import { COLUMN_OPTION, FIELD_OPTIONS } from '../../field-flags.js';
import { KEEP_OPTIONS } from '../items/definitions.js';

/** For an option of baobaxia-publica that bbx spells otherwise. */
function pointingTo(ours: string): (value: string, flag: string) => never {
  return (_value, flag) => {
    throw new Failure('publica_flag', { flag, ours });
  };
}

export const UPLOAD_OPTIONS = [
  { flags: '--dry-run', help: 'option.upload.dry_run' },
  { flags: '--sheet <file>', help: 'option.upload.sheet', group: 'sheet' },
  COLUMN_OPTION,
  { flags: '--encoding <name>', help: 'option.upload.encoding', group: 'sheet' },
  { flags: '--group <by>', help: 'option.upload.group', group: 'files', choices: GROUPINGS },
  { flags: '--exclude <glob>', help: 'option.upload.exclude', group: 'files', repeatable: true },
  { flags: '--folder-tags', help: 'option.upload.folder_tags', group: 'files' },
  { flags: '--min-age <age>', help: 'option.upload.min_age', group: 'files', parse: parseAge },
  { flags: '--resend', help: 'option.upload.resend', group: 'files', conflicts: ['no-resend'] },
  { flags: '--no-resend', help: 'option.upload.no_resend', group: 'files' },
  { flags: '--quick', help: 'option.upload.quick', group: 'sending' },
  { flags: '--web-copy', help: 'option.upload.web_copy', group: 'sending' },
  { flags: '--yt-dlp', help: 'option.upload.yt_dlp', group: 'sending' },
  { flags: '--report <file>', help: 'option.upload.report', group: 'sheet' },
  { flags: '--limit-rate <rate>', help: 'option.upload.limit_rate', group: 'sending' },
  { flags: '--use-gps', help: 'option.upload.use_gps', group: 'position' },
  {
    flags: '--strip-location',
    help: 'option.upload.strip_location',
    group: 'position',
    conflicts: ['use-gps', 'keep-location'],
  },
  { flags: '--keep-location', help: 'option.upload.keep_location', group: 'position' },
  ...FIELD_OPTIONS,
  { flags: '--url <address>', help: 'option.upload.publica', hidden: true, parse: pointingTo('--server') },
  {
    flags: '--usuario <name>',
    help: 'option.upload.publica',
    hidden: true,
    parse: pointingTo('BBX_USERNAME (bbx login)'),
  },
  {
    flags: '--senha <password>',
    help: 'option.upload.publica',
    hidden: true,
    parse: pointingTo('BBX_PASSWORD_FILE (bbx login)'),
  },
] as const satisfies OptionList;

export const VERIFY_OPTIONS = [
  { flags: '--download', help: 'option.imports.download', hidden: true },
  { flags: '--no-download', help: 'option.imports.no_download' },
] as const satisfies OptionList;

export const UNDO_OPTIONS = [
  ...KEEP_OPTIONS,
  { flags: '--force', help: 'option.imports.force' },
] as const satisfies OptionList;

export const uploadCommands: CommandSpec[] = [
  {
    name: 'upload',
    arguments: ['[paths...]'],
    options: UPLOAD_OPTIONS,
    examples: [
      'bbx upload fotos --tags jongo,festa',
      'bbx upload fotos --dry-run --report acervo.csv',
      'bbx upload disco --group name --folder-tags --exclude "*.tmp"',
      'bbx upload --sheet acervo.csv --limit-rate 200k',
      'bbx upload roda --group folder --title "Roda de sábado" --private',
    ],
    load: async () => (await import('./upload.js')).upload,
  },
  {
    name: 'imports',
    commands: actionsIn(
      () => import('./imports.js'),
      [
        { name: 'list' },
        { name: 'show', arguments: ['[id]'], examples: ['bbx imports show', 'bbx imports show --json'] },
        {
          name: 'verify',
          arguments: ['[id]'],
          options: VERIFY_OPTIONS,
          examples: ['bbx imports verify', 'bbx imports verify --no-download'],
        },
        { name: 'forget', arguments: ['<id>'], examples: ['bbx imports forget 3f2a'] },
        {
          name: 'undo',
          arguments: ['[id]'],
          options: UNDO_OPTIONS,
          examples: ['bbx imports undo', 'bbx imports undo --yes'],
        },
      ],
    ),
  },
];
