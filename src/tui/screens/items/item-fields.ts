import {
  type FieldDefinition,
  type FieldName,
  FIELDS,
  fieldsFrom,
  fieldText,
} from '../../../domain/fields.js';
import { type Fields, MEDIA_TYPES, type Saber, type SaberKind } from '../../../domain/saber.js';
import type { Connection } from '../../../engine/connection.js';
import { publicHolders } from '../../../engine/gate/holders.js';
import type { Edited } from '../../../features/items/edit.js';
import { topTags } from '../../../features/search/stats.js';
import { someOf } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { checkedBy } from '../../kit/checks.js';
import type { FormField } from '../../kit/form-row.js';
import type { Values } from '../../kit/use-draft.js';

const TAGS_KNOWN = 200;

/** A new item is public, and a draft. */
export const NEW_ITEM: Values = { is_public: 'true', status: 'draft' };

/** Who may see an item matters too much to sit on a form's second screenful. */
const FIRST: FieldName[] = ['title', 'description', 'tags', 'is_public', 'status'];

export function valuesOf(item: Saber): Values {
  return Object.fromEntries(FIELDS.map(({ name }) => [name, fieldText(item, name)]));
}

/** Only what differs from `initial` is read: a stored value in some other style must not block an edit. */
export function fieldsOf(values: Values, initial: Values, { locale }: Words): Fields {
  const changed = FIELDS.filter(
    ({ name }) => values[name] !== undefined && values[name] !== (initial[name] ?? ''),
  );
  return fieldsFrom(Object.fromEntries(changed.map(({ name }) => [name, values[name]])), locale);
}

/** The form fields of a midia or an artigo. For an upload, the title and the type may come from each file. */
export function itemFields(
  purpose: 'upload' | 'midia' | 'artigo',
  initial: Values,
  words: Words,
): FormField[] {
  const { t } = words;
  const rank = ({ name }: FieldDefinition): number =>
    FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length;
  const types = MEDIA_TYPES.map((value) => ({ value, label: t(`type.${value}`) }));
  const extras: Partial<Record<FieldName, Partial<FormField>>> = {
    title: purpose === 'upload' ? { hint: t('form.hint.upload_title') } : { required: true },
    description: { isLong: true, ...(purpose === 'artigo' && { label: t('artigo.abstract') }) },
    tags: {
      hint: t('form.hint.tags'),
      known: (connection) => tagsInUse(connection, purpose === 'artigo' ? 'artigo' : 'midia'),
    },
    contributor: { hint: t('form.hint.contributor') },
    date: { hint: t('form.hint.date') },
    location: { hint: t('form.hint.location') },
    type: { options: purpose === 'upload' ? [{ value: '', label: t('form.from_file') }, ...types] : types },
    status: {
      hint: t('form.hint.status'),
      options: (['draft', 'published'] as const).map((value) => ({
        value,
        label: t(`field.status.${value}`),
      })),
    },
    is_public: {
      options: [
        ...(initial.is_public === '' ? [{ value: '', label: t('form.private_while_draft') }] : []),
        { value: 'true', label: t('saber.public') },
        { value: 'false', label: t('saber.private') },
      ],
    },
  };
  return FIELDS.filter(({ name }) => name !== 'type' || purpose !== 'artigo')
    .sort((first, second) => rank(first) - rank(second))
    .map(({ name, label }) => {
      const isBad = checkedBy(words, (value: string) => fieldsOf({ [name]: value }, initial, words));
      return {
        name,
        label: t(label),
        check: (value) => isBad(value) && t('form.invalid', { field: t(label) }),
        ...extras[name],
      };
    });
}

/** What a field of tags completes, the most used first. */
export async function tagsInUse(connection: Connection, kind: SaberKind): Promise<string[]> {
  return (await topTags(connection, kind, undefined, TAGS_KNOWN)).map(({ tag }) => tag);
}

/** What to say after an edit: the mucua drops fields that it does not know without a word. */
export async function savedNote(
  connection: Connection,
  { item, changed, unstored }: Edited,
  { t }: Words,
): Promise<['good' | 'bad', string]> {
  const holders = changed.includes('is_public') ? await publicHolders(connection, [item]) : [];
  if (holders.length > 0)
    return ['bad', t('gate.still_shown', { titles: someOf(holders.map(({ title }) => title)) })];
  const labels = FIELDS.filter(({ name }) => unstored.includes(name)).map(({ label }) => t(label));
  return labels.length > 0
    ? ['bad', t('item.unstored', { fields: labels.join(', ') })]
    : ['good', t('item.saved')];
}
