import type { Saber, SaberKind } from '../../../domain/saber.js';
import type { Column } from '../../../present/columns.js';
import type { Words } from '../../../present/i18n.js';
import { titleOf } from '../../../present/items/saber.js';
import type { Tone } from '../../../present/style.js';
import type { App } from '../../app.js';

const LEAST_WIDTH_FOR_CREDITS = 88;
const TYPE_SIGNS: Record<Saber['type'], string> = {
  imagem: '▣',
  video: '►',
  audio: '♪',
  arquivo: '▤',
  artigo: '▤',
};

export function columnsOf(
  kind: SaberKind,
  width: number,
  words: Words,
  foundOf?: (item: Saber) => string,
): Column<Saber>[] {
  const { t, format } = words;
  const type: Column<Saber> = {
    header: t('field.type'),
    value: (item) => `${TYPE_SIGNS[item.type]} ${t(`type.${item.type}`)}`,
  };
  const author: Column<Saber> = {
    header: t('field.author'),
    value: (item) => item.author ?? item.creator ?? '',
    flexible: true,
  };
  const tags: Column<Saber> = {
    header: t('field.tags'),
    value: (item) => item.tags.join(', '),
    flexible: true,
    optional: true,
  };
  const found: Column<Saber>[] = foundOf
    ? [{ header: t('search.found_in'), value: foundOf, flexible: true }]
    : [];
  const narrow = kind === 'midia' ? [type, ...found] : [author, ...found];
  const wide = kind === 'midia' ? [type, ...found, author, tags] : [author, ...found, tags];
  return [
    { header: t('field.title'), value: (item) => titleOf(item, words), flexible: true },
    ...(width >= LEAST_WIDTH_FOR_CREDITS ? wide : narrow).map((column) => ({ ...column, dim: true })),
    {
      header: t('field.created'),
      value: (item) => format.date(item.created ?? ''),
      dim: true,
      optional: true,
    },
  ];
}

/** What sets an item apart, the weightiest first. */
export function badgeOf(item: Saber, app: App): string {
  const { t } = app.words.get();
  return [
    !item.is_public && t('badge.private'),
    item.status === 'draft' && t('field.status.draft'),
    !item.is_local && t(app.requested.has(item.smid) ? 'badge.requested' : 'badge.remote'),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function toneOf(item: Saber, app: App): Tone | undefined {
  if (!item.is_public) return 'private';
  return !item.is_local && app.requested.has(item.smid) ? 'waiting' : undefined;
}
