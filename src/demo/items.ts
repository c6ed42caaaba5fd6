import type { Item } from './mucua.js';
import { type Asked, found, hasQuirk, invalid, placeOf, requiredText } from './route.js';

export type Application = 'acervo' | 'blog';

const TYPES = ['imagem', 'video', 'audio', 'arquivo'];
export const TEXT_FIELDS = [
  'description',
  'author',
  'language',
  'rights',
  'date',
  'publisher',
  'relation',
  'location',
  'mocambo',
];

/** The item that the path names, if the asker may see it. */
export function itemOf(asked: Asked, application: Application): Item {
  const { db } = asked.mucua;
  const { id = '' } = asked.params;
  const item = db.get(application, id) ?? db.all(application).find(({ slug }) => slug === id);
  const { galaxia_smid, mucua_smid } = placeOf(asked);
  const isHere = item?.galaxia_smid === galaxia_smid && item.mucua_smid === mucua_smid;
  return found(isHere && (item.is_public || asked.user) ? item : undefined);
}

export function searchItems({ mucua, query, user }: Asked, application: Application): Item[] {
  const isExact = hasQuirk({ mucua }, 'exact-search');
  const listsPrivate = user && !hasQuirk({ mucua }, 'public-find');
  const folded = (text: string): string => (isExact ? text : text.toLowerCase());
  const words = query.keywords?.split(/\s+/).map(folded) ?? [];
  const tags = query.hashtags?.split(/[,;] /).filter(Boolean) ?? [];
  const matches = mucua.db.all(application).filter((item) => {
    const text =
      words.length > 0 ? folded([item.title, item.description, ...(isExact ? [] : item.tags)].join(' ')) : '';
    return (
      (item.is_public || listsPrivate) &&
      words.every((word) => text.includes(word)) &&
      tags.every((tag) => item.tags.includes(tag)) &&
      (!query.types || query.types.split(' ').includes(item.type ?? '')) &&
      ['creator', 'galaxia_smid', 'mucua_smid'].every(
        (field) => !query[field] || query[field] === item[field],
      )
    );
  });
  const field = query.ordem_campo;
  if (field !== 'title' && field !== 'created') return matches;
  const direction = query.ordem_decrescente === 'true' ? -1 : 1;
  return matches.sort(
    (first, second) =>
      direction * (Number(first[field] > second[field]) - Number(first[field] < second[field])),
  );
}

/** The described fields of a create or a PUT. What the body omits is erased. */
export function describedFields(
  body: Asked['body'],
  application: Application,
): Pick<Item, 'title' | 'tags' | 'is_public'> {
  const { type, status = 'draft', contributor = [], tags = application === 'blog' ? '' : [] } = body;
  if (application === 'acervo' && !TYPES.includes(type as string))
    throw invalid('type', `permitted: ${TYPES.join(', ')}`);
  if (status !== 'draft' && status !== 'published') throw invalid('status', 'permitted: draft, published');
  if (!Array.isArray(contributor)) throw invalid('contributor', 'value is not a valid list');
  if (application === 'acervo' && !Array.isArray(tags)) throw invalid('tags', 'value is not a valid list');
  if (application === 'blog' && typeof tags !== 'string') throw invalid('tags', 'str type expected');
  return {
    ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, body[field] ?? null])),
    ...(application === 'acervo' && { type }),
    ...{ status, contributor: contributor.map(String) },
    title: requiredText(body, 'title'),
    tags: Array.isArray(tags) ? tags.map(String) : String(tags).split(/[,;] /).filter(Boolean),
    is_public: body.is_public === true,
  };
}
