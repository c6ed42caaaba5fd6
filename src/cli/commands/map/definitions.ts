import { VISIBILITIES } from '../../../domain/search.js';
import type { CommandSpec, OptionList } from '../../definition.js';
import { OFFLINE_OPTION } from '../../search-flags.js';

export const MAP_SHOW_OPTIONS = [
  { flags: '--feature <name>', help: 'map.option.feature' },
  { flags: '--zoom <levels>', help: 'map.option.zoom' },
  { flags: '--center <lat,long>', help: 'map.option.center' },
  { flags: '--ascii', help: 'map.option.ascii' },
  OFFLINE_OPTION,
] as const satisfies OptionList;

export const MAP_EXPORT_OPTIONS = [
  { flags: '--visibility <who>', help: 'map.option.visibility', choices: VISIBILITIES },
  OFFLINE_OPTION,
] as const satisfies OptionList;

export const mapCommands: CommandSpec[] = [
  {
    name: 'map',
    commands: [
      {
        name: 'list',
        options: [OFFLINE_OPTION],
        examples: ['bbx map list'],
        load: async () => (await import('./map.js')).list,
      },
      {
        name: 'show',
        arguments: ['[layers...]'],
        options: MAP_SHOW_OPTIONS,
        examples: [
          'bbx map show',
          'bbx map show midias --center -22.9,-47.1 --zoom 2',
          'bbx map show --feature jongo',
        ],
        load: async () => (await import('./show.js')).show,
      },
      {
        name: 'export',
        arguments: ['<layer>'],
        options: MAP_EXPORT_OPTIONS,
        examples: ['bbx map export midias > midias.geojson'],
        load: async () => (await import('./map.js')).exportLayer,
      },
    ],
  },
];
