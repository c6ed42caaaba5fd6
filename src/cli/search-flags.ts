import { parseSince, parseUntil } from '../domain/age.js';
import { readStatus, readType } from '../domain/field-words.js';
import { MEDIA_TYPES } from '../domain/saber.js';
import {
  COPY_STATES,
  MISSABLE_FIELDS,
  parseYears,
  SORT_FIELDS,
  SORT_ORDERS,
  STATUSES,
  VISIBILITIES,
} from '../domain/search.js';
import { parseTimetable } from '../domain/timetable.js';
import type { OptionList } from './definition.js';

export const BLOG_OPTION = { flags: '--blog', help: 'option.blog' } as const;

export const OFFLINE_OPTION = { flags: '--offline', help: 'option.offline' } as const;

/** For what receives files. Give its value to `limitReads`. */
export const LIMIT_RATE_OPTION = {
  flags: '--limit-rate <rate>',
  help: 'option.limit_reads',
  parse: parseTimetable,
} as const;

/** What narrows a search. `queryFrom` reads them. */
export const NARROWING_OPTIONS = [
  BLOG_OPTION,
  {
    flags: '--type <type>',
    help: 'option.type_filter',
    choices: MEDIA_TYPES,
    meaning: readType,
    conflicts: ['blog'],
  },
  { flags: '--tag <tag>', help: 'option.tag', repeatable: true },
  { flags: '--creator <username>', help: 'option.creator', group: 'filters' },
  { flags: '--author <text>', help: 'option.filter.author' },
  { flags: '--year <years>', help: 'option.filter.year', parse: parseYears },
  { flags: '--place <text>', help: 'option.filter.place', group: 'filters' },
  {
    flags: '--missing <field>',
    help: 'option.filter.missing',
    group: 'filters',
    choices: MISSABLE_FIELDS,
    repeatable: true,
  },
  { flags: '--visibility <who>', help: 'option.filter.visibility', group: 'filters', choices: VISIBILITIES },
  {
    flags: '--status <status>',
    help: 'option.filter.status',
    group: 'filters',
    choices: STATUSES,
    meaning: readStatus,
  },
  { flags: '--copy <where>', help: 'option.filter.copy', group: 'filters', choices: COPY_STATES },
  {
    flags: '--since <when>',
    help: 'option.filter.since',
    group: 'filters',
    parse: (text: string) => parseSince(text),
  },
  { flags: '--until <when>', help: 'option.filter.until', group: 'filters', parse: parseUntil },
] as const satisfies OptionList;

/** For every command that lists a search's items. */
export const FILTER_OPTIONS = [
  ...NARROWING_OPTIONS,
  { flags: '--sort <field>', help: 'option.sort', group: 'filters', choices: SORT_FIELDS },
  { flags: '--order <order>', help: 'option.order', group: 'filters', choices: SORT_ORDERS },
] as const satisfies OptionList;
