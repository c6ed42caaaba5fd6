import type { CommandDefinition } from '../../definition.js';
import { OFFLINE_OPTION } from '../../search-flags.js';
import { mocambolasCommand, namedCommand } from './directory-definitions.js';

const mapCommand: CommandDefinition = {
  name: 'map',
  group: 'browse',
  summary: 'command.map',
  details: 'command.map.details',
  commands: [
    {
      name: 'list',
      summary: 'command.map.list',
      options: [OFFLINE_OPTION],
      examples: ['bbx map list'],
      load: async () => (await import('./map.js')).list,
    },
    {
      name: 'show',
      arguments: ['[layers...]'],
      summary: 'command.map.show',
      details: 'command.map.show.details',
      options: [
        { flags: '--feature <name>', help: 'map.option.feature' },
        { flags: '--zoom <levels>', help: 'map.option.zoom' },
        { flags: '--center <lat,long>', help: 'map.option.center' },
        { flags: '--ascii', help: 'map.option.ascii' },
        OFFLINE_OPTION,
      ],
      examples: [
        'bbx map show',
        'bbx map show midias --center -22.9,-47.1 --zoom 2',
        'bbx map show --feature jongo',
      ],
      load: async () => (await import('./map-show.js')).show,
    },
    {
      name: 'export',
      arguments: ['<layer>'],
      summary: 'command.map.export',
      options: [OFFLINE_OPTION],
      examples: ['bbx map export midias > midias.geojson'],
      load: async () => (await import('./map.js')).exportLayer,
    },
  ],
};

const apiCommand: CommandDefinition = {
  name: 'api',
  group: 'admin',
  arguments: ['<method>', '<endpoint>'],
  summary: 'command.api',
  details: 'command.api.details',
  options: [
    { flags: '-f, --raw-field <name=value>', help: 'call.option.raw_field', repeatable: true },
    { flags: '-F, --field <name=value>', help: 'call.option.field', repeatable: true },
    { flags: '--form', help: 'call.option.form', conflicts: ['input', 'upload'] },
    { flags: '--input <file>', help: 'call.option.input', conflicts: ['upload'] },
    { flags: '--upload <file>', help: 'call.option.upload' },
    { flags: '-H, --header <name:value>', help: 'call.option.header', repeatable: true },
    { flags: '-i, --include', help: 'call.option.include' },
  ],
  examples: [
    'bbx api GET /galaxia',
    'bbx api GET /acervo/find -f keywords=jongo -F pag_tamanho=5',
    "bbx api POST '/{galaxia}/mucua' -f name=Terreiro -F is_public=true",
  ],
  load: async () => (await import('./api.js')).api,
};

const completionCommand: CommandDefinition = {
  name: 'completion',
  group: 'setup',
  arguments: ['<bash|zsh|fish>'],
  summary: 'command.completion',
  details: 'command.completion.details',
  examples: [
    'bbx completion bash > ~/.local/share/bash-completion/completions/bbx',
    'bbx completion zsh > "${fpath[1]}/_bbx"',
    'bbx completion fish > ~/.config/fish/completions/bbx.fish',
  ],
  load: async () => (await import('./completion.js')).completion,
};

export const networkCommands: CommandDefinition[] = [
  mapCommand,
  namedCommand('galaxia', 'Viveiro', 'Sementes'),
  namedCommand('mucua', "'Porto Imaginário'", 'Terreiro'),
  mocambolasCommand,
  apiCommand,
  completionCommand,
];
