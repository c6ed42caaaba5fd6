import { type Directory, nameOf } from '../../domain/directory.js';
import { isObject, textOf } from '../../domain/json.js';
import type { Saber } from '../../domain/saber.js';
import type { DetailRow } from '../columns.js';
import type { Words } from '../i18n.js';

export function titleOf(item: Pick<Saber, 'title'>, { t }: Words): string {
  return item.title.trim() || t('saber.untitled');
}

/** Everything about an item but its title, description and files. */
export function saberRows(item: Saber, listed: Directory, { t, format }: Words): DetailRow[] {
  const status =
    item.status === 'draft' || item.status === 'published' ? t(`field.status.${item.status}`) : item.status;
  return [
    [t('field.type'), t(`type.${item.type}`)],
    [t('field.tags'), item.tags.join(', ')],
    [t('field.author'), item.author],
    [t('field.contributor'), item.contributor.join('; ')],
    [t('field.date'), item.date && format.date(item.date)],
    [t('field.location'), item.location],
    [t('field.mocambo'), item.mocambo],
    [t('field.language'), item.language],
    [t('field.rights'), item.rights],
    [t('field.publisher'), item.publisher],
    [t('field.relation'), item.relation],
    [t('field.metadata'), metadataText(item.raw.metadata)],
    [t('field.status'), status],
    [t('field.visibility'), t(item.is_public ? 'saber.public' : 'saber.private')],
    [t('field.copy'), t(item.is_local ? 'saber.local' : 'saber.no_local_copy')],
    [t('field.galaxia'), nameOf(listed.galaxias, item.galaxia_smid)],
    [t('field.mucua'), nameOf(listed.mucuas, item.mucua_smid)],
    [t('field.creator'), item.creator],
    [t('field.created'), item.created && format.dateTime(item.created)],
    [t('field.last_update'), item.last_update && format.dateTime(item.last_update)],
    [t('field.ref'), item.ref],
  ];
}

/** The website shows a midia's metadata, but its shape is unknown: a text, or names with values. */
function metadataText(metadata: unknown): string | undefined {
  if (!isObject(metadata)) return textOf(metadata);
  return Object.entries(metadata)
    .map(([name, value]) => `${name}: ${textOf(value) ?? JSON.stringify(value)}`)
    .join('\n');
}
