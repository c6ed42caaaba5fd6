import { parseAge } from '../../../domain/age.js';
import { actionsIn, type CommandSpec } from '../../definition.js';
import type { OptionList } from '../../options.js';
import { FILTER_OPTIONS } from '../../search-flags.js';

export const PEDIDOS_ADD_OPTIONS = [
  { flags: '--search <words>', help: 'option.pedidos_search' },
  { flags: '--all', help: 'option.pedidos_all' },
  { flags: '--force', help: 'option.pedidos_force' },
  ...FILTER_OPTIONS,
] as const satisfies OptionList;

export const SYNC_OPTIONS = [
  { flags: '--all', help: 'option.sync_all' },
  { flags: '--pedidos', help: 'option.sync_pedidos' },
] as const satisfies OptionList;

export const STATUS_OPTIONS = [
  { flags: '--max-age <age>', help: 'option.max_age', parse: parseAge },
] as const satisfies OptionList;

export const DOCTOR_OPTIONS = [{ flags: '--all', help: 'option.doctor_all' }] as const satisfies OptionList;

export const API_OPTIONS = [
  { flags: '-f, --raw-field <name=value>', help: 'call.option.raw_field', repeatable: true },
  { flags: '-F, --field <name=value>', help: 'call.option.field', repeatable: true },
  { flags: '--form', help: 'call.option.form', conflicts: ['input', 'upload'] },
  { flags: '--input <file>', help: 'call.option.input', conflicts: ['upload'] },
  { flags: '--upload <file>', help: 'call.option.upload' },
  { flags: '-H, --header <name:value>', help: 'call.option.header', repeatable: true },
  { flags: '-i, --include', help: 'call.option.include' },
] as const satisfies OptionList;

const pedidos: CommandSpec[] = actionsIn(
  () => import('./pedidos.js'),
  [
    { name: 'list' },
    {
      name: 'add',
      arguments: ['[ref...]'],
      options: PEDIDOS_ADD_OPTIONS,
      examples: ['bbx pedidos add --search jongo --type audio', 'bbx pedidos add --all'],
    },
    { name: 'remove', arguments: ['<id...>'], examples: ['bbx pedidos remove Kq7vTz2mXw9Lp'] },
    { name: 'process', examples: ['bbx pedidos process', 'bbx pedidos process --quiet --wait 240'] },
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

export const adminCommands: CommandSpec[] = [
  {
    name: 'sync',
    arguments: ['[galaxia...]'],
    options: SYNC_OPTIONS,
    examples: ['bbx sync', 'bbx sync --all --pedidos --quiet --wait 1500'],
    load: async () => (await import('./sync.js')).sync,
  },
  { name: 'pedidos', commands: pedidos },
  { name: 'keys', commands: keys },
  { name: 'rotas', commands: rotas },
  {
    name: 'status',
    options: STATUS_OPTIONS,
    examples: ['bbx status', 'bbx status --max-age 2h --quiet'],
    load: async () => (await import('./status.js')).status,
  },
  {
    name: 'doctor',
    options: DOCTOR_OPTIONS,
    examples: ['bbx doctor', 'bbx doctor --json'],
    checksSettings: true,
    load: async () => (await import('./doctor.js')).doctor,
  },
  {
    name: 'api',
    arguments: ['<method>', '<endpoint>'],
    options: API_OPTIONS,
    examples: [
      'bbx api GET /galaxia',
      'bbx api GET /acervo/find -f keywords=jongo -F pag_tamanho=5',
      "bbx api POST '/{galaxia}/mucua' -f name=Terreiro -F is_public=true",
    ],
    load: async () => (await import('./api.js')).api,
  },
];
