import { COUNTED_FIELDS, MAX_PER_PAGE } from '../../../domain/search.js';
import {
  actionsIn,
  ALL_PROFILES_OPTION,
  type CommandSpec,
  integer,
  type OptionList,
} from '../../definition.js';
import { BLOG_OPTION, FILTER_OPTIONS, NARROWING_OPTIONS, OFFLINE_OPTION } from '../../search-flags.js';
import { DRY_RUN_OPTION } from '../items/definitions.js';

const MAX_PAGE = 1_000_000;

export const SEARCH_OPTIONS = [
  ...FILTER_OPTIONS,
  { flags: '--page <n>', help: 'option.page', parse: integer(1, MAX_PAGE) },
  { flags: '--per-page <n>', help: 'option.per_page', parse: integer(0, MAX_PER_PAGE) },
  { flags: '--all', help: 'option.all_pages', conflicts: ['page'] },
  { flags: '--csv', help: 'option.search_csv', conflicts: ['json'] },
  { flags: '--dublin-core', help: 'option.search_dublin_core', conflicts: ['json', 'csv'] },
  { flags: '--quick', help: 'option.search_quick', conflicts: ['offline'] },
  OFFLINE_OPTION,
] as const satisfies OptionList;

export const STATS_OPTIONS = [
  { flags: '--by <field>', help: 'option.stats_by', choices: COUNTED_FIELDS, repeatable: true },
  ...NARROWING_OPTIONS,
  OFFLINE_OPTION,
] as const satisfies OptionList;

export const TAGS_OPTIONS = [
  BLOG_OPTION,
  { flags: '--limit <n>', help: 'option.tag_limit', parse: integer(1, MAX_PER_PAGE) },
  OFFLINE_OPTION,
] as const satisfies OptionList;

export const RENAME_OPTIONS = [
  { flags: '--to <tag>', help: 'option.rename_to' },
  DRY_RUN_OPTION,
] as const satisfies OptionList;

export const CATALOG_UPDATE_OPTIONS = [
  { flags: '--full', help: 'option.catalog_full' },
  ALL_PROFILES_OPTION,
] as const satisfies OptionList;

export const searchCommands: CommandSpec[] = [
  {
    name: 'search',
    arguments: ['[words...]'],
    options: SEARCH_OPTIONS,
    examples: [
      'bbx search jongo --type audio',
      'bbx search --blog --sort title',
      'bbx search --tag memória --all --json',
      'bbx search festa --year 1980..1989 --sort date',
      'bbx search --csv > acervo.csv',
    ],
    load: async () => (await import('./search.js')).search,
  },
  {
    name: 'stats',
    options: STATS_OPTIONS,
    examples: ['bbx stats', 'bbx stats --since 2025 --by type', 'bbx stats --tag jongo --by year'],
    load: async () => (await import('./stats.js')).stats,
  },
  {
    name: 'tags',
    commands: [
      {
        name: 'rename',
        arguments: ['<old-tags...>'],
        options: RENAME_OPTIONS,
        examples: ['bbx tags rename Jongo jongos --to jongo'],
        load: async () => (await import('./tags.js')).rename,
      },
    ],
    options: TAGS_OPTIONS,
    examples: ['bbx tags', 'bbx tags --blog --limit 10'],
    load: async () => (await import('./tags.js')).list,
  },
  {
    name: 'catalog',
    commands: actionsIn(
      () => import('./catalog.js'),
      [
        {
          name: 'update',
          options: CATALOG_UPDATE_OPTIONS,
          examples: ['bbx catalog update', 'bbx catalog update --full --quiet'],
        },
        { name: 'status' },
        { name: 'clear' },
      ],
    ),
  },
];
