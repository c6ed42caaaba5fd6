import type { CommandDefinition } from '../../definition.js';
import { BLOG_OPTION, FILTER_OPTIONS } from '../../search-flags.js';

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
    ],
    examples: [
      'bbx search jongo --type audio',
      'bbx search --blog --sort title',
      'bbx search --tag memória --all --json',
    ],
    load: async () => (await import('./search.js')).search,
  },
  {
    name: 'tags',
    group: 'browse',
    summary: 'command.tags',
    options: [BLOG_OPTION, { flags: '--limit <n>', help: 'option.tag_limit' }],
    examples: ['bbx tags', 'bbx tags --blog --limit 10'],
    load: async () => (await import('./tags.js')).tags,
  },
];
