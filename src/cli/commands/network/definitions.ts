import { parseAge } from '../../../domain/age.js';
import {
  actionsIn,
  ALL_PROFILES_OPTION,
  type CommandSpec,
  integer,
  type OptionList,
} from '../../definition.js';
import { FILTER_OPTIONS } from '../../search-flags.js';

const MOST_COPIES = 1000;

export const COPIES_OPTIONS = [
  { flags: '--fewer-than <n>', help: 'option.copies_fewer', parse: integer(1, MOST_COPIES) },
  { flags: '--only-here', help: 'option.copies_here' },
  { flags: '--search <words>', help: 'option.copies_search' },
  ...FILTER_OPTIONS,
] as const satisfies OptionList;

export const LINK_OPTIONS = [
  { flags: '--uri <uri>', help: 'option.link_uri' },
  { flags: '--back-uri <uri>', help: 'option.link_back_uri' },
  { flags: '--all', help: 'option.link_all', conflicts: ['galaxia'] },
  { flags: '--dry-run', help: 'option.admin_dry_run' },
] as const satisfies OptionList;

export const PEDIDOS_ADD_OPTIONS = [
  { flags: '--search <words>', help: 'option.pedidos_search' },
  { flags: '--all', help: 'option.pedidos_all' },
  { flags: '--fewer-than <n>', help: 'option.pedidos_fewer', parse: integer(1, MOST_COPIES) },
  { flags: '--force', help: 'option.pedidos_force' },
  { flags: '--dry-run', help: 'option.admin_dry_run' },
  ...FILTER_OPTIONS,
] as const satisfies OptionList;

export const SYNC_OPTIONS = [
  { flags: '--all', help: 'option.sync_all' },
  { flags: '--pedidos', help: 'option.sync_pedidos' },
  ALL_PROFILES_OPTION,
] as const satisfies OptionList;

export const STATUS_OPTIONS = [
  { flags: '--max-age <age>', help: 'option.max_age', parse: parseAge },
  { flags: '--max-pedido-age <age>', help: 'option.max_pedido_age', parse: parseAge },
  { flags: '--max-backup-age <age>', help: 'option.max_backup_age', parse: parseAge },
  {
    flags: '--format <format>',
    help: 'option.status_format',
    choices: ['prometheus', 'nagios'],
    conflicts: ['json'],
  },
  ALL_PROFILES_OPTION,
] as const satisfies OptionList;

const pedidos: CommandSpec[] = actionsIn(
  () => import('./pedidos.js'),
  [
    { name: 'list' },
    {
      name: 'add',
      arguments: ['[ref...]'],
      options: PEDIDOS_ADD_OPTIONS,
      examples: [
        'bbx pedidos add --search jongo --type audio',
        'bbx pedidos add --all',
        'bbx pedidos add --fewer-than 2 --dry-run',
      ],
    },
    { name: 'remove', arguments: ['<id...>'], examples: ['bbx pedidos remove Kq7vTz2mXw9Lp'] },
    {
      name: 'process',
      options: [ALL_PROFILES_OPTION],
      examples: ['bbx pedidos process', 'bbx pedidos process --quiet --wait 240'],
    },
  ],
);

const keys: CommandSpec[] = actionsIn(
  () => import('./keys.js'),
  [
    { name: 'show' },
    { name: 'list' },
    { name: 'add', arguments: ['<file>'], examples: ['bbx keys add vizinha.pub', 'bbx keys add - --yes'] },
  ],
);

const rotas: CommandSpec[] = actionsIn(
  () => import('./rotas.js'),
  [
    { name: 'list' },
    {
      name: 'add',
      arguments: ['<name>', '<uri>'],
      examples: ['bbx rotas add vizinha ssh://bbx@vizinha.mucua.example/data/viveiro'],
    },
    { name: 'remove', arguments: ['<name>'], examples: ['bbx rotas remove vizinha'] },
  ],
);

/** The subcommands of `mucuas` that work on two profiles. */
export const pairCommands: CommandSpec[] = actionsIn(
  () => import('./link.js'),
  [
    {
      name: 'link',
      arguments: ['<profile-a>', '<profile-b>'],
      options: LINK_OPTIONS,
      examples: [
        'bbx mucuas link ipe rio --uri ssh://bbx@rio.example/data/viveiro --back-uri ssh://bbx@ipe.example/data/viveiro',
      ],
    },
    { name: 'compare', arguments: ['<profile-a>', '<profile-b>'], examples: ['bbx mucuas compare ipe rio'] },
  ],
);

export const networkCommands: CommandSpec[] = [
  {
    name: 'sync',
    arguments: ['[galaxia...]'],
    options: SYNC_OPTIONS,
    examples: ['bbx sync', 'bbx sync --all --pedidos --quiet --wait 1500'],
    load: async () => (await import('./sync.js')).sync,
  },
  {
    name: 'copies',
    arguments: ['[ref...]'],
    options: COPIES_OPTIONS,
    examples: [
      'bbx copies --fewer-than 2',
      'bbx copies --only-here --profile ipe | bbx pedidos add - --profile rio',
    ],
    load: async () => (await import('./copies.js')).copies,
  },
  { name: 'pedidos', commands: pedidos },
  { name: 'keys', commands: keys },
  { name: 'rotas', commands: rotas },
  {
    name: 'status',
    options: STATUS_OPTIONS,
    examples: [
      'bbx status',
      'bbx status --max-age 2h --quiet',
      'bbx status --all-profiles',
      'bbx status --format nagios --max-age 3h --max-pedido-age 1d',
    ],
    load: async () => (await import('./status.js')).status,
  },
];
