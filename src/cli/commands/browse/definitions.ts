import type { CommandDefinition } from '../../definition.js';
import { BLOG_OPTION, FILTER_OPTIONS, OFFLINE_OPTION } from '../../search-flags.js';

export const browseCommands: CommandDefinition[] = [
  {
    name: 'search',
    group: 'browse',
    arguments: ['[words...]'],
    summary: 'command.search',
    options: [
      ...FILTER_OPTIONS,
      { flags: '--page <n>', help: 'option.page' },
      { flags: '--per-page <n>', help: 'option.per_page' },
      { flags: '--all', help: 'option.all_pages', conflicts: ['page'] },
      { flags: '--csv', help: 'option.search_csv', conflicts: ['json'] },
      OFFLINE_OPTION,
    ],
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
    group: 'browse',
    summary: 'command.tags',
    options: [BLOG_OPTION, { flags: '--limit <n>', help: 'option.tag_limit' }, OFFLINE_OPTION],
    examples: ['bbx tags', 'bbx tags --blog --limit 10'],
    load: async () => (await import('./tags.js')).tags,
  },
  {
    name: 'catalog',
    group: 'browse',
    summary: 'command.catalog',
    details: 'command.catalog.details',
    commands: [
      {
        name: 'update',
        summary: 'command.catalog.update',
        options: [{ flags: '--full', help: 'option.catalog_full' }],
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
