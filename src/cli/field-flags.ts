import { type FieldName, FIELDS } from '../domain/field-list.js';
import type { OptionDefinition, OptionList } from './definition.js';

const VALUE_NAMES: Record<string, string> = {
  tags: 'a,b',
  date: 'date',
  location: 'lat,long',
  type: 'type',
  status: 'status',
};

const USUAL_FIELDS: FieldName[] = ['title', 'description', 'tags', 'author', 'date'];

type ListField = 'tags' | 'contributor';
type FieldOption = OptionDefinition &
  (
    | { flags: `--${ListField} <text>`; repeatable: true }
    | { flags: `--${Exclude<FieldName, ListField | 'is_public'>} <text>` }
  );

/** For every command that takes fields. `fieldsFromFlags` reads them. */
export const FIELD_OPTIONS = [
  ...(FIELDS.filter(({ name }) => name !== 'is_public').map(({ name, shape, choices }) => ({
    flags: `--${name} <${VALUE_NAMES[name] ?? 'text'}>`,
    help: `option.field.${name}`,
    group: USUAL_FIELDS.includes(name) ? undefined : 'fields',
    choices,
    clears: !choices,
    repeatable: shape === 'list',
  })) as FieldOption[]),
  { flags: '--private', help: 'option.field.private', conflicts: ['public'] },
  { flags: '--public', help: 'option.field.public' },
  // As in baobaxia-publica.
  { flags: '--titulo <text>', help: 'option.field.title', hidden: true, clears: true, conflicts: ['title'] },
  {
    flags: '--descricao <text>',
    help: 'option.field.description',
    hidden: true,
    clears: true,
    conflicts: ['description'],
  },
] as const satisfies OptionList;

export const COLUMN_OPTION = {
  flags: '--column <field=header>',
  help: 'option.field.column',
  group: 'sheet',
  repeatable: true,
} as const;
