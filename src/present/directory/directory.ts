import { type Directory, type Mocambola, type Named, nameOf } from '../../domain/directory.js';
import { isList, textOf } from '../../domain/json.js';
import type { ContentItem } from '../../domain/saber.js';
import type { NamedDetails } from '../../features/directory/galaxias-mucuas.js';
import type { DetailRow } from '../columns.js';
import type { Words } from '../i18n.js';

export function visibilityOf({ is_public }: Named, { t }: Words): string {
  return is_public === null ? '' : t(is_public ? 'saber.public' : 'saber.private');
}

/** Everything about a galaxia or a mucua. */
export function namedRows({ record, related }: NamedDetails, listed: Directory, words: Words): DetailRow[] {
  const { t, format } = words;
  const names = related.map(({ name }) => name).join(', ');
  const own: DetailRow[] =
    'default_mucua' in record
      ? [
          [t('directory.default_mucua'), record.default_mucua && nameOf(listed.mucuas, record.default_mucua)],
          [t('directory.mucuas'), names],
        ]
      : [
          [t('field.server'), record.public_uri],
          [t('directory.galaxias'), names],
        ];
  return [
    [t('field.name'), record.name],
    [t('field.description'), record.description],
    ...own,
    [t('field.visibility'), visibilityOf(record, words)],
    [
      t('field.copy'),
      record.is_local === null ? null : t(record.is_local ? 'saber.local' : 'saber.no_local_copy'),
    ],
    [t('field.last_update'), record.last_update && format.dateTime(record.last_update)],
    ...pictureRows(record.content, words),
    [t('directory.slug'), record.slug],
    [t('field.smid'), record.smid],
  ];
}

export function mocambolaRows(mocambola: Mocambola, listed: Directory, words: Words): DetailRow[] {
  const { t, format } = words;
  const { galaxia_smid, mucua_smid, created } = mocambola;
  return [
    [t('field.username'), mocambola.username],
    [t('field.name'), mocambola.name],
    [t('field.email'), mocambola.email],
    [t('field.roles'), rolesOf(mocambola)],
    [t('directory.recovery_question'), mocambola.recovery_question],
    [t('field.galaxia'), galaxia_smid && nameOf(listed.galaxias, galaxia_smid)],
    [t('field.mucua'), mucua_smid && nameOf(listed.mucuas, mucua_smid)],
    [t('field.created'), created && format.dateTime(created)],
    ...pictureRows(mocambola.content, words),
  ];
}

/** Empty when the mucua does not say. */
export function rolesOf({ raw }: Mocambola): string {
  return isList(raw.roles) ? raw.roles.flatMap((role) => textOf(role) ?? []).join(', ') : '';
}

function pictureRows(content: ContentItem[], { t }: Words): DetailRow[] {
  return content.map(({ name, hash_sum }) => [
    t('directory.picture'),
    name ? `${name} (${hash_sum})` : hash_sum,
  ]);
}
