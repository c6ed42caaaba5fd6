import { type ColumnChoices, MAPPABLE_COLUMNS, recogniseHeader } from '../domain/columns.js';
import { Failure } from '../domain/failure.js';
import { FIELDS, fieldsFrom, type FieldTexts } from '../domain/fields.js';
import type { Locale } from '../domain/locale.js';
import type { Fields } from '../domain/saber.js';
import { FIELD_ALIASES } from './field-flags.js';
import type { Flags } from './flags.js';

/** Holds only the fields whose flags were given. */
export function fieldsFromFlags(flags: Flags, locale: Locale): Fields {
  const texts: FieldTexts = {
    title: flags.text(FIELD_ALIASES.title),
    description: flags.text(FIELD_ALIASES.description),
  };
  for (const { name, shape } of FIELDS) {
    if (flags.has(name)) texts[name] = shape === 'list' ? flags.list(name).join(';') : flags.text(name);
  }
  if (flags.has('private') || flags.has('public')) texts.is_public = String(!flags.has('private'));
  return fieldsFrom(texts, locale);
}

export function columnsFromFlags(flags: Flags): ColumnChoices {
  const choices: ColumnChoices = {};
  for (const value of flags.list('column')) {
    const [, field = '', header = ''] = /^([^=]*)=(.*)$/s.exec(value) ?? [];
    const name = recogniseHeader(field)?.name;
    const isMappable = name === 'is_public' || MAPPABLE_COLUMNS.includes(name ?? '');
    if (!name || !isMappable || header.trim() === '') {
      throw new Failure('bad_column', { value, choices: MAPPABLE_COLUMNS.join(', ') });
    }
    choices[name] = header.trim();
  }
  return choices;
}
