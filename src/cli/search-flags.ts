import { MEDIA_TYPES } from '../domain/saber.js';
import { SORT_FIELDS, SORT_ORDERS } from '../domain/search.js';
import type { OptionList } from './options.js';

export const BLOG_OPTION = { flags: '--blog', help: 'option.blog' } as const;

export const OFFLINE_OPTION = { flags: '--offline', help: 'option.offline' } as const;

/** For every command that works on a search. `queryFrom` reads them. */
export const FILTER_OPTIONS = [
  BLOG_OPTION,
  { flags: '--type <type>', help: 'option.type_filter', choices: MEDIA_TYPES, conflicts: ['blog'] },
  { flags: '--tag <tag>', help: 'option.tag', repeatable: true },
  { flags: '--creator <username>', help: 'option.creator' },
  { flags: '--sort <field>', help: 'option.sort', choices: SORT_FIELDS },
  { flags: '--order <order>', help: 'option.order', choices: SORT_ORDERS },
] as const satisfies OptionList;
