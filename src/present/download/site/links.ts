import mime from 'mime';
import { shortDigest } from '../../../domain/sums.js';
import { fold } from '../../../domain/text.js';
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

/** `list` is `all`, a type, or what `tagList` gives. */
export function listPage({ index, pages }: Site, list: string, number = 1): string {
  if (list === 'all' && number === 1) return index;
  return `${pages}/${list}${number > 1 ? `_${number}` : ''}.html`;
}

export function tagList(tag: string): string {
  return `tag-${stem(tag, fold(tag))}`;
}

const SHOWN_PICTURE = /^image\/(jpeg|png|gif|webp|avif|bmp|svg\+xml)$/;

/** How a browser can show a file, by its name. */
export function playerOf({ saved }: SiteFile): 'picture' | 'audio' | 'video' | undefined {
  const type = mime.getType(saved) ?? '';
  if (SHOWN_PICTURE.test(type)) return 'picture';
  return (['audio', 'video'] as const).find((kind) => type.startsWith(`${kind}/`));
}
