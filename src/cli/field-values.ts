import { type ColumnChoices, MAPPABLE_COLUMNS, recogniseHeader } from '../domain/columns.js';
import { Failure } from '../domain/failure.js';
import { FIELDS, fieldsFrom, type FieldTexts } from '../domain/fields.js';
import type { Locale } from '../domain/locale.js';
import type { Fields } from '../domain/saber.js';
import type { OptionsOf } from './definition.js';
import type { FIELD_OPTIONS } from './field-flags.js';

/** Holds only the fields whose flags were given. */
export function fieldsFromFlags(options: OptionsOf<typeof FIELD_OPTIONS>, locale: Locale): Fields {
  const texts: FieldTexts = { title: options.titulo, description: options.descricao };
  for (const { name } of FIELDS) {
    const value = name === 'is_public' ? undefined : options[name];
    if (value !== undefined) texts[name] = [value].flat().join('\n');
  }
  if (options.private || options.public) texts.is_public = String(!options.private);
  const fields = fieldsFrom(texts, locale);
  // The mucua shows a draft to everybody, which nobody who types the word expects.
  return fields.status === 'draft' ? { is_public: false, ...fields } : fields;
}

export function columnsFromFlags(values: string[] = []): ColumnChoices {
  const choices: ColumnChoices = {};
  const descriptions: string[] = [];
  let isAdded = false;
  for (const value of values) {
    const [, field = '', header = ''] = /^([^=]*)=(.*)$/s.exec(value) ?? [];
    const name = recogniseHeader(field)?.name;
    const isMappable = name === 'is_public' || MAPPABLE_COLUMNS.includes(name ?? '');
    if (!name || !isMappable || header.trim() === '') {
      throw new Failure('bad_column', { value, choices: MAPPABLE_COLUMNS.join(', ') });
    }
    if (name === 'description') {
      descriptions.push(header.trim().replace(/\s+/g, ' '));
      isAdded ||= field.endsWith('+') || descriptions.length > 1;
    } else choices[name] = header.trim();
  }
  if (descriptions.length > 0) choices[isAdded ? 'additions' : 'description'] = descriptions.join('\n');
  return choices;
}
