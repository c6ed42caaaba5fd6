import mime from 'mime';
import { isWebAddress } from '../../../domain/address.js';
import type { Saber } from '../../../domain/saber.js';
import { yearsIn } from '../../../domain/search.js';
import { shortDigest } from '../../../domain/sums.js';
import { fold, percentDecoded } from '../../../domain/text.js';
import type { Site, SiteFile, SiteItem } from '../../../features/download/site.js';
import type { Words } from '../../i18n.js';

/** What every part of a page needs. */
export interface Context {
  site: Site;
  words: Words;
  /** From this page to a path in the download's folder. */
  href(path: string): string;
}

export function contextAt(page: string, site: Site, words: Words): Context {
  const up = page.includes('/') ? '../' : '';
  return { site, words, href: (path) => up + path.split('/').map(encodeURIComponent).join('/') };
}

/** Plain ASCII, which every phone and disk takes. The digest keeps look-alikes apart. */
function stem(label: string, key: string): string {
  const plain = (fold(label).match(/[a-z\d]+/g) ?? []).join('-').slice(0, 40);
  return [plain, shortDigest(key).slice(0, 10)].filter(Boolean).join('-');
}

export function itemPage({ pages }: Site, { item }: SiteItem): string {
  return `${pages}/${item.kind}-${stem(item.title, item.smid)}.html`;
}

/** `list` is `all`, a type, or what `groupList` gives. */
export function listPage({ index, pages }: Site, list: string, number = 1): string {
  if (list === 'all' && number === 1) return index;
  return `${pages}/${list}${number > 1 ? `_${number}` : ''}.html`;
}

/** What the site has a list for, beside the types. */
export const GROUPS = {
  tag: ({ tags }: Saber): string[] => tags,
  author: ({ author }: Saber): string[] => (author?.trim() ? [author.trim()] : []),
  year: ({ date }: Saber): string[] => yearsIn(date).slice(0, 1).map(String),
};
export type Group = keyof typeof GROUPS;

/** Case does not part two values, but an accent does: `coco` is not `cocô`. */
export function groupList(group: Group, value: string): string {
  return `${group}-${stem(value, value.normalize('NFC').toLowerCase())}`;
}

const byId = new WeakMap<Site, Map<string, SiteItem>>();

/** The item of this site that a ref, or any of the mucua's addresses for it, leads to. */
export function itemBehind(site: Site, address: string): SiteItem | undefined {
  const items =
    byId.get(site) ??
    new Map(site.items.flatMap((entry) => [entry.item.smid, entry.item.slug].map((id) => [id, entry])));
  byId.set(site, items);
  const path = address.trim().replace(/[?#].*/s, '');
  // Another website may use the same word as a slug.
  if (isWebAddress(path) && !/\/(midia|blog|acervo)\//.test(path)) return undefined;
  return path
    .split('/')
    .flatMap((segment) => items.get(percentDecoded(segment)) ?? [])
    .at(-1);
}

const SHOWN_PICTURE = /^image\/(jpeg|png|gif|webp|avif|bmp|svg\+xml)$/;

/** How a browser can show a file, by its name. */
export function playerOf({ saved }: SiteFile): 'picture' | 'audio' | 'video' | undefined {
  const type = mime.getType(saved) ?? '';
  if (SHOWN_PICTURE.test(type)) return 'picture';
  return (['audio', 'video'] as const).find((kind) => type.startsWith(`${kind}/`));
}
