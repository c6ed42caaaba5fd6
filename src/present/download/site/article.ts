import sanitize from 'sanitize-html';
import type { ArtigoText } from '../../../domain/saber.js';
import { percentDecoded } from '../../../domain/text.js';
import type { SiteFile, SiteItem } from '../../../features/download/site.js';
import { nameKey } from '../../../files/safe-name.js';
import { markdownHtml } from '../../items/article/markdown.js';
import { type Context, itemBehind, itemPage, playerOf } from './links.js';

const MAX_TYPESET_CHARACTERS = 2_000_000;
const FRONT_MATTER =
  /^(---|\+\+\+)[ \t]*\n(?=(?:(?:#.*)?\n)*[^\s:=][^\n:=]*[:=])(?:.*\n)*?(?:\1|\.\.\.)[ \t]*(?:\n|$)/;
const EMBEDDED_PICTURE = /^data:image\/(png|jpeg|gif|webp);base64,/i;
const OUTSIDE_LINK = /^(https?:\/\/|mailto:|tel:)/i;
/** A midia's page or file. A note names it with no host. */
const MIDIA_ADDRESS = /^(?:https?:\/\/[^/]+)?(?:\/[^/\\\s]+)*?\/(?:midia|acervo\/download)\//i;

export interface Article {
  /** Safe to put in a page: it runs nothing, and loads only the site's own files. */
  html: string;
  /** The attachments that it shows. */
  shown: Set<SiteFile>;
}

/** `undefined` for a text that is too large or too deeply nested to be set. */
export function articleOf(
  article: ArtigoText,
  { item: { title }, files, address: base }: SiteItem,
  { site, href }: Context,
): Article | undefined {
  const shown = new Set<SiteFile>();
  const attachment = (address: string): SiteFile | undefined => {
    const name = nameKey(
      percentDecoded(
        address
          .replace(/[?#].*/s, '')
          .split('/')
          .at(-1) ?? '',
      ),
    );
    return files.find((file) => nameKey(file.name) === name);
  };

  /** To an item's page in this site, else to a midia on the mucua. */
  const linkToItem = (address: string): sanitize.Attributes | undefined => {
    const linked = itemBehind(site, address);
    if (linked) return { href: href(itemPage(site, linked)) };
    if (!MIDIA_ADDRESS.test(address) || !URL.canParse(address, base)) return undefined;
    return { href: new URL(address, base).href, rel: 'noreferrer' };
  };

  const img: sanitize.Transformer = (tagName, { src = '', alt = '' }): sanitize.Tag => {
    if (EMBEDDED_PICTURE.test(src)) return { tagName, attribs: { src, alt } };
    const file = attachment(src) ?? itemBehind(site, src)?.files.find((each) => playerOf(each) === 'picture');
    if (!file || playerOf(file) !== 'picture') {
      const attribs = linkToItem(src);
      return attribs
        ? { tagName: 'a', attribs, text: alt || (itemBehind(site, src)?.item.title ?? attribs.href) }
        : { tagName: 'em', attribs: {}, text: alt };
    }
    shown.add(file);
    return { tagName, attribs: { src: href(file.saved), alt, loading: 'lazy' } };
  };
  const a: sanitize.Transformer = (tagName, { href: address = '' }): sanitize.Tag => {
    const file = attachment(address);
    const attribs = !file && linkToItem(address);
    if (attribs) return { tagName, attribs };
    if (!itemBehind(site, address) && OUTSIDE_LINK.test(address))
      return { tagName, attribs: { href: address, rel: 'noreferrer' } };
    // Any other path would lead into the reader's own disk.
    return file
      ? { tagName, attribs: { href: href(file.saved), download: '' } }
      : { tagName: 'span', attribs: {} };
  };
  const input: sanitize.Transformer = (_, attribs): sanitize.Tag => {
    const tick = 'checked' in attribs ? '☑' : '☐';
    return { tagName: 'span', attribs: {}, text: attribs.type === 'checkbox' ? tick : '' };
  };

  const text = article.text.replace(/\r\n?/g, '\n');
  if (text.replace(/;base64,[\w+/=]*/g, '').length > MAX_TYPESET_CHARACTERS) return undefined;
  try {
    const written = article.format === 'html' ? text : markdownHtml(text.replace(FRONT_MATTER, ''));
    const html = sanitize(written, {
      allowedTags: [
        ...sanitize.defaults.allowedTags.filter((tag) => !/^(main|nav|header|footer)$/.test(tag)),
        'img',
        'del',
      ],
      allowedAttributes: {
        a: ['href', 'rel', 'download'],
        img: ['src', 'alt', 'loading'],
        div: ['data-note'],
        ol: ['start'],
        td: ['colspan', 'rowspan'],
        th: ['colspan', 'rowspan'],
      },
      allowedSchemesByTag: { img: ['data'] },
      nonTextTags: ['script', 'style', 'textarea', 'option', 'title', 'template', 'svg', 'xmp'],
      transformTags: { img, a, input },
    });
    return { html: withoutTitle(html, title), shown };
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Many texts open with their own title, which would show twice. */
function withoutTitle(html: string, title: string): string {
  const heading = /^\s*<h1>([^<]*)<\/h1>/.exec(html);
  return heading?.[1]?.trim() === title.trim() ? html.slice(heading[0].length) : html;
}
