import { parseAge } from '../../../domain/age.js';
import type { CommandDefinition } from '../../definition.js';
import type { OptionList } from '../../options.js';
import { FILTER_OPTIONS } from '../../search-flags.js';

export const PEDIDOS_ADD_OPTIONS = [
  { flags: '--search <words>', help: 'option.pedidos_search' },
  { flags: '--all', help: 'option.pedidos_all' },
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

const pedidos: CommandDefinition[] = [
  {
    name: 'list',
    summary: 'command.pedidos.list',
    examples: ['bbx pedidos list'],
    load: async () => (await import('./pedidos.js')).list,
  },
  {
    name: 'add',
    arguments: ['[ref...]'],
    summary: 'command.pedidos.add',
    options: PEDIDOS_ADD_OPTIONS,
    examples: ['bbx pedidos add --search jongo --type audio', 'bbx pedidos add --all'],
    load: async () => (await import('./pedidos.js')).add,
  },
  {
    name: 'remove',
    arguments: ['<id...>'],
    summary: 'command.pedidos.remove',
    examples: ['bbx pedidos remove Kq7vTz2mXw9Lp'],
    load: async () => (await import('./pedidos.js')).remove,
  },
  {
    name: 'process',
    summary: 'command.pedidos.process',
    examples: ['bbx pedidos process', 'bbx pedidos process --quiet --wait 240'],
    load: async () => (await import('./pedidos.js')).fetchFiles,
  },
];

const keys: CommandDefinition[] = [
  {
    name: 'show',
    summary: 'command.keys.show',
    examples: ['bbx keys show'],
    load: async () => (await import('./keys.js')).show,
  },
  {
    name: 'list',
    summary: 'command.keys.list',
    examples: ['bbx keys list'],
    load: async () => (await import('./keys.js')).list,
  },
  {
    name: 'add',
    arguments: ['<file>'],
    summary: 'command.keys.add',
    details: 'command.keys.add.details',
    examples: ['bbx keys add vizinha.pub', 'bbx keys add - --yes'],
    load: async () => (await import('./keys.js')).add,
  },
];

const rotas: CommandDefinition[] = [
  {
    name: 'list',
    summary: 'command.rotas.list',
    examples: ['bbx rotas list'],
    load: async () => (await import('./rotas.js')).list,
  },
  {
    name: 'add',
    arguments: ['<name>', '<uri>'],
    summary: 'command.rotas.add',
    examples: ['bbx rotas add vizinha ssh://bbx@vizinha.mucua.example/data/viveiro'],
    load: async () => (await import('./rotas.js')).add,
  },
  {
    name: 'remove',
    arguments: ['<name>'],
    summary: 'command.rotas.remove',
    examples: ['bbx rotas remove vizinha'],
    load: async () => (await import('./rotas.js')).remove,
  },
];

export const adminCommands: CommandDefinition[] = [
  {
    name: 'sync',
    arguments: ['[galaxia...]'],
    summary: 'command.sync',
    details: 'command.sync.details',
    options: SYNC_OPTIONS,
    examples: ['bbx sync', 'bbx sync --all --pedidos --quiet --wait 1500'],
    load: async () => (await import('./sync.js')).sync,
  },
  {
    name: 'pedidos',
    summary: 'command.pedidos',
    details: 'command.pedidos.details',
    commands: pedidos,
  },
  { name: 'keys', group: 'admin', summary: 'command.keys', commands: keys },
  { name: 'rotas', group: 'admin', summary: 'command.rotas', commands: rotas },
  {
    name: 'status',
    summary: 'command.status',
    options: STATUS_OPTIONS,
    examples: ['bbx status', 'bbx status --max-age 2h --quiet'],
    load: async () => (await import('./status.js')).status,
  },
  {
    name: 'doctor',
    summary: 'command.doctor',
    details: 'command.doctor.details',
    options: DOCTOR_OPTIONS,
    examples: ['bbx doctor', 'bbx doctor --json'],
    checksSettings: true,
    load: async () => (await import('./doctor.js')).doctor,
  },
  {
    name: 'api',
    arguments: ['<method>', '<endpoint>'],
    summary: 'command.api',
    details: 'command.api.details',
    options: API_OPTIONS,
    examples: [
      'bbx api GET /galaxia',
      'bbx api GET /acervo/find -f keywords=jongo -F pag_tamanho=5',
      "bbx api POST '/{galaxia}/mucua' -f name=Terreiro -F is_public=true",
    ],
    load: async () => (await import('./api.js')).api,
  },
];
