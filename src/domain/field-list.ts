import { type Fields, MEDIA_TYPES } from './saber.js';

export type FieldName = keyof Fields;

export interface FieldDefinition {
  name: FieldName;
  /** Its header in a sheet, and the name of its flag. */
  column: string;
  label: `field.${Exclude<FieldName, 'is_public'> | 'visibility'}`;
  shape: 'line' | 'paragraphs' | 'list' | 'choice' | 'switch';
  choices?: readonly string[];
}

function field(
  name: Exclude<FieldName, 'is_public'>,
  shape: FieldDefinition['shape'] = 'line',
  choices?: readonly string[],
): FieldDefinition {
  return { name, column: name, label: `field.${name}`, shape, choices };
}

/** Every field, in the order of flags, columns and forms. */
export const FIELDS: readonly FieldDefinition[] = [
  field('title'),
  field('description', 'paragraphs'),
  field('tags', 'list'),
  field('type', 'choice', MEDIA_TYPES),
  field('author'),
  field('date'),
  field('rights'),
  field('publisher'),
  field('contributor', 'list'),
  field('relation'),
  field('location'),
  field('language'),
  field('mocambo'),
  field('status', 'choice', ['draft', 'published']),
  { name: 'is_public', column: 'public', label: 'field.visibility', shape: 'switch' },
];
