import { FINDING_KINDS, parseSample } from '../../../domain/audit.js';
import type { SaberKind } from '../../../domain/saber.js';
import type { CommandSpec, OptionList } from '../../definition.js';
import { COLUMN_OPTION, FIELD_OPTIONS } from '../../field-flags.js';
import { FILTER_OPTIONS, LIMIT_RATE_OPTION, OFFLINE_OPTION } from '../../search-flags.js';

const ARTIGO_FIELD_OPTIONS = FIELD_OPTIONS.filter(({ flags }) => !flags.startsWith('--type'));

export const MIDIA_SHOW_OPTIONS = [
  { flags: '--picture', help: 'option.picture', conflicts: ['json', 'offline'] },
  OFFLINE_OPTION,
] as const satisfies OptionList;

export const DRY_RUN_OPTION = { flags: '--dry-run', help: 'option.edit_dry_run' } as const;

export const TAG_OPTIONS = [
  { flags: '--add-tag <tag>', help: 'option.add_tag', repeatable: true },
  { flags: '--remove-tag <tag>', help: 'option.remove_tag', repeatable: true },
] as const satisfies OptionList;

export const KEEP_OPTIONS = [
  { flags: '--keep-files', help: 'option.keep_files', conflicts: ['no-keep'] },
  { flags: '--no-keep', help: 'option.no_keep' },
] as const satisfies OptionList;

export const DELETE_OPTIONS = [...KEEP_OPTIONS, DRY_RUN_OPTION] as const satisfies OptionList;

const KEEP_LOCATION_OPTION = {
  flags: '--keep-location',
  help: 'option.upload.keep_location',
  group: 'position',
} as const;

export const ATTACH_OPTIONS = [KEEP_LOCATION_OPTION] as const satisfies OptionList;

export const LOCATION_OPTIONS = [
  {
    flags: '--strip-location',
    help: 'option.edit_strip_location',
    group: 'position',
    conflicts: ['keep-location', 'use-gps'],
  },
  { flags: '--use-gps', help: 'option.edit_use_gps', group: 'position', conflicts: ['location'] },
  KEEP_LOCATION_OPTION,
] as const satisfies OptionList;

export const MIDIA_EDIT_OPTIONS = [
  ...FIELD_OPTIONS,
  ...TAG_OPTIONS,
  ...LOCATION_OPTIONS,
  { flags: '--sheet <file>', help: 'option.edit_sheet', group: 'sheet' },
  { flags: '--force', help: 'option.edit_sheet_force', group: 'sheet' },
  COLUMN_OPTION,
  { flags: '--encoding <name>', help: 'option.upload.encoding', group: 'sheet' },
  DRY_RUN_OPTION,
] as const satisfies OptionList;

export const ARTIGO_OPTIONS = [
  { flags: '--file <file>', help: 'option.text_file' },
  ...ARTIGO_FIELD_OPTIONS,
] as const satisfies OptionList;

export const ARTIGO_EDIT_OPTIONS = [
  ...ARTIGO_OPTIONS,
  ...TAG_OPTIONS,
  ...LOCATION_OPTIONS,
  DRY_RUN_OPTION,
] as const satisfies OptionList;

/** What midias and artigos have in common. */
function sharedCommands(kind: SaberKind, ref: string): CommandSpec[] {
  return [
    {
      name: 'delete',
      arguments: ['<ref...>'],
      details: 'command.item.delete.details',
      options: DELETE_OPTIONS,
      examples: [`bbx ${kind} delete ${ref}`, `bbx ${kind} delete - --dry-run < refs.txt`],
      load: async () => (await import('./delete.js')).remove(kind),
    },
    {
      name: 'attach',
      arguments: ['<ref>', '<paths...>'],
      options: ATTACH_OPTIONS,
      examples: [`bbx ${kind} attach ${ref} roda.jpg tambor.jpg`],
      load: async () => (await import('./attach.js')).attach(kind),
    },
    {
      name: 'detach',
      arguments: ['<ref>', '<name>'],
      summary: 'command.item.detach',
      details: 'command.item.which_file',
      options: KEEP_OPTIONS,
      examples: [`bbx ${kind} detach ${ref} roda.jpg`],
      load: async () => (await import('./delete.js')).detach(kind),
    },
    {
      name: 'caption',
      arguments: ['<ref>', '<name>', '<text>'],
      summary: 'command.item.caption',
      details: 'command.item.which_file',
      examples: [`bbx ${kind} caption ${ref} 2 "Dona Rosa no tambor"`],
      load: async () => (await import('./edit.js')).caption(kind),
    },
    {
      name: 'whereis',
      arguments: ['<ref>'],
      summary: 'command.item.whereis',
      examples: [`bbx ${kind} whereis ${ref}`],
      load: async () => (await import('./show.js')).whereis(kind),
    },
    {
      name: 'open',
      arguments: ['<ref>'],
      summary: 'command.item.open',
      examples: [`bbx ${kind} open ${ref}`],
      load: async () => (await import('./show.js')).open(kind),
    },
  ];
}

export const itemsCommands: CommandSpec[] = [
  {
    name: 'midia',
    details: 'command.item.which_item',
    commands: [
      {
        name: 'show',
        arguments: ['<ref>'],
        details: 'command.item.which_item',
        options: MIDIA_SHOW_OPTIONS,
        examples: ['bbx midia show k3hWZtWcj7r7b --picture'],
        load: async () => (await import('./show.js')).showMidia,
      },
      {
        name: 'edit',
        arguments: ['[ref...]'],
        options: MIDIA_EDIT_OPTIONS,
        examples: [
          'bbx midia edit k3hWZtWcj7r7b --author "Dona Rosa" --tags jongo,festa',
          'bbx search --tag jongo --all | bbx midia edit - --add-tag dança --yes',
          'bbx midia edit --sheet acervo.csv --dry-run',
        ],
        load: async () => (await import('./edit.js')).editMidia,
      },
      {
        name: 'cover',
        arguments: ['<ref>', '<name>'],
        details: 'command.item.which_file',
        examples: ['bbx midia cover k3hWZtWcj7r7b tambor.jpg'],
        load: async () => (await import('./edit.js')).cover,
      },
      ...sharedCommands('midia', 'k3hWZtWcj7r7b'),
    ],
  },
  {
    name: 'artigo',
    details: 'command.item.which_item',
    commands: [
      {
        name: 'show',
        arguments: ['<ref>'],
        details: 'command.item.which_item',
        options: [OFFLINE_OPTION],
        examples: ['bbx artigo show nsg5DdqgxxCEC'],
        load: async () => (await import('./show.js')).showArtigo,
      },
      {
        name: 'new',
        options: ARTIGO_OPTIONS,
        examples: ['bbx artigo new --title "A festa"', 'bbx artigo new --file festa.md --tags festa'],
        load: async () => (await import('./artigo.js')).newArtigo,
      },
      {
        name: 'edit',
        arguments: ['<ref...>'],
        options: ARTIGO_EDIT_OPTIONS,
        examples: ['bbx artigo edit nsg5DdqgxxCEC', 'bbx artigo edit nsg5DdqgxxCEC --status published'],
        load: async () => (await import('./artigo.js')).editArtigo,
      },
      ...sharedCommands('artigo', 'nsg5DdqgxxCEC'),
    ],
  },
];

export const AUDIT_OPTIONS = [
  { flags: '--files', help: 'option.audit.files', conflicts: ['offline'] },
  { flags: '--sample <share>', help: 'option.audit.sample', parse: parseSample },
  { flags: '--only <kind>', help: 'option.audit.only', choices: FINDING_KINDS },
  ...FILTER_OPTIONS,
  LIMIT_RATE_OPTION,
  OFFLINE_OPTION,
] as const satisfies OptionList;

export const auditCommand: CommandSpec = {
  name: 'audit',
  arguments: ['[refs...]'],
  options: AUDIT_OPTIONS,
  examples: ['bbx audit', 'bbx audit --files --sample 5%', 'bbx audit --files --only location'],
  load: async () => (await import('./audit.js')).audit,
};

export const WITHDRAW_OPTIONS = [
  { flags: '--delete', help: 'option.withdraw_delete' },
  { flags: '--no-keep', help: 'option.withdraw_no_keep' },
  DRY_RUN_OPTION,
] as const satisfies OptionList;

export const withdrawCommand: CommandSpec = {
  name: 'withdraw',
  arguments: ['<words-or-refs...>'],
  options: WITHDRAW_OPTIONS,
  examples: ['bbx withdraw Maria Conceição --dry-run', 'bbx withdraw k3hWZtWcj7r7b --delete --no-keep'],
  load: async () => (await import('./withdraw.js')).withdraw,
};
