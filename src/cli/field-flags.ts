import { FIELDS } from '../domain/field-list.js';
import type { OptionDefinition } from './definition.js';

const VALUE_NAMES: Record<string, string> = {
  tags: 'a,b',
  date: 'date',
  location: 'lat,long',
  type: 'type',
  status: 'status',
};

/** As in baobaxia-publica. */
export const FIELD_ALIASES = { title: 'titulo', description: 'descricao' } as const;

/** For every command that takes fields. `fieldsFromFlags` reads them. */
export const FIELD_OPTIONS: OptionDefinition[] = [
  ...FIELDS.flatMap(({ name, shape, choices }): OptionDefinition[] =>
    name === 'is_public'
      ? []
      : [
          {
            flags: `--${name} <${VALUE_NAMES[name] ?? 'text'}>`,
            help: `option.field.${name}`,
            choices,
            clears: !choices,
            repeatable: shape === 'list',
          },
        ],
  ),
  { flags: '--private', help: 'option.field.private', conflicts: ['public'] },
  { flags: '--public', help: 'option.field.public' },
  {
    flags: `--${FIELD_ALIASES.title} <text>`,
    help: 'option.field.title',
    hidden: true,
    clears: true,
    conflicts: ['title'],
  },
  {
    flags: `--${FIELD_ALIASES.description} <text>`,
    help: 'option.field.description',
    hidden: true,
    clears: true,
    conflicts: ['description'],
  },
];

export const COLUMN_OPTION: OptionDefinition = {
  flags: '--column <field=header>',
  help: 'option.field.column',
  repeatable: true,
};
