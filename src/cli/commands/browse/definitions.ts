import { MAX_PER_PAGE } from '../../../domain/search.js';
import type { Action, CommandDefinition } from '../../definition.js';
import { integer, type OptionList } from '../../options.js';
import { BLOG_OPTION, FILTER_OPTIONS, OFFLINE_OPTION } from '../../search-flags.js';

const MAX_PAGE = 1_000_000;

export const openScreens = async (): Promise<Action> => (await import('./screens.js')).screens;

export const SEARCH_OPTIONS = [
  ...FILTER_OPTIONS,
  { flags: '--page <n>', help: 'option.page', parse: integer(1, MAX_PAGE) },
  { flags: '--per-page <n>', help: 'option.per_page', parse: integer(0, MAX_PER_PAGE) },
  { flags: '--all', help: 'option.all_pages', conflicts: ['page'] },
  { flags: '--csv', help: 'option.search_csv', conflicts: ['json'] },
  OFFLINE_OPTION,
] as const satisfies OptionList;

export const TAGS_OPTIONS = [
  BLOG_OPTION,
  { flags: '--limit <n>', help: 'option.tag_limit', parse: integer(1, MAX_PER_PAGE) },
  OFFLINE_OPTION,
] as const satisfies OptionList;

export const MAP_SHOW_OPTIONS = [
  { flags: '--feature <name>', help: 'map.option.feature' },
  { flags: '--zoom <levels>', help: 'map.option.zoom' },
  { flags: '--center <lat,long>', help: 'map.option.center' },
  { flags: '--ascii', help: 'map.option.ascii' },
  OFFLINE_OPTION,
] as const satisfies OptionList;

export const CATALOG_UPDATE_OPTIONS = [
  { flags: '--full', help: 'option.catalog_full' },
] as const satisfies OptionList;

export const browseCommands: CommandDefinition[] = [
  {
    name: 'tui',
    arguments: ['[route]'],
    summary: 'command.tui',
    details: 'command.tui.details',
    options: [OFFLINE_OPTION],
    examples: ['bbx tui archive/jongo', 'bbx tui mapa'],
    load: openScreens,
  },
  {
    name: 'search',
    arguments: ['[words...]'],
    summary: 'command.search',
    options: SEARCH_OPTIONS,
    examples: [
      'bbx search jongo --type audio',
      'bbx search --blog --sort title',
      'bbx search --tag memória --all --json',
      'bbx search --all --csv > acervo.csv',
      'bbx search cancao --offline',
    ],
    load: async () => (await import('./search.js')).search,
  },
  {
    name: 'tags',
    summary: 'command.tags',
    options: TAGS_OPTIONS,
    examples: ['bbx tags', 'bbx tags --blog --limit 10'],
    load: async () => (await import('./tags.js')).tags,
  },
  {
    name: 'map',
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
        options: MAP_SHOW_OPTIONS,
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
  },
  {
    name: 'catalog',
    summary: 'command.catalog',
    details: 'command.catalog.details',
    commands: [
      {
        name: 'update',
        summary: 'command.catalog.update',
        options: CATALOG_UPDATE_OPTIONS,
        examples: ['bbx catalog update', 'bbx catalog update --full --quiet'],
        load: async () => (await import('./catalog.js')).update,
      },
      {
        name: 'status',
        summary: 'command.catalog.status',
        examples: ['bbx catalog status'],
        load: async () => (await import('./catalog.js')).status,
      },
      {
        name: 'clear',
        summary: 'command.catalog.clear',
        examples: ['bbx catalog clear'],
        load: async () => (await import('./catalog.js')).clear,
      },
    ],
  },
];
