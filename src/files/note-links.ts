/** The files that a Markdown text embeds, and the same text pointing at other names. */
import { percentDecoded } from '../domain/text.js';
import { typeByName } from './media-type.js';

const LONGEST_NAME = 255;
const MIDIA_REF = /^\w{8,}\/\w{8,}\/\w{8,}$/;
/** With slugs, or with no place. In a wiki link, that is a note's name. */
const LOOSE_MIDIA_REF = /^(?:[\w-]{8,}\/[\w-]{8,}\/)?[\w-]{8,}$/;
const MIDIA_PAGE = /^(?:https?:\/)?\/(?:.*\/)?midia\/[^/]+\/[^/]+\/[^/.]+\/?$/i;

/** A fenced block, or a span. What it holds is shown as it is. */
export const CODE =
  /^ {0,3}(?<fence>`{3,}(?!.*`)|~{3,})[^]*?(?:^ {0,3}\k<fence>[`~]*[ \t]*$|(?![^]))|(?<![\\`])(?<ticks>`{1,3})(?!`).{1,999}?(?<!`)\k<ticks>(?!`)/;
export const HTML_COMMENT = /<!--[^]*?(?:-->|(?![^]))/;
/** One that is never closed runs to the end, as editors show it. `50%%` alone is a slip of the finger. */
export const COMMENT = new RegExp(
  [
    HTML_COMMENT,
    // Obsidian
    /(?<!\d)%%[^]*?(?:%%|(?![^]))|%%(?:\S[^]*?|.*?)%%/,
    // Jekyll, Hugo and MDX, and CriticMarkup
    /\{%-? *comment *-?%\}[^]*?(?:\{%-? *endcomment *-?%\}|(?![^]))/,
    /\{\{?\/\*[^]*?(?:\*\/\}\}?|(?![^]))/,
    /\{>>[^]*?(?:<<\}|(?![^]))/,
    // A link definition that leads nowhere: `[//]: # (text)`
    /^ {0,3}\[[^[\]^\n]{1,999}\]: *(?:#|<>)(?:[ \t].*)?$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** Code and comments come first, so that what they hold is passed over. */
const EMBED = new RegExp(
  [
    CODE,
    COMMENT,
    /!\[\[(?<wiki>[^[\]|#\n]{1,500})(?:#[^[\]|\n]{0,99})?(?:\|(?<label>[^[\]\n]{0,999}))?\]\]/,
    /!\[(?<alt>(?:[^[\]\n]|\[[^[\]\n]{0,99}\]){0,999})\]\( ?(?:<(?<angled>[^<>\n]{1,500})>|(?<inline>(?:[^()"\n]|\([^()\n]{0,99}\)){1,500}?))(?<title> ["'][^\n]{0,999}?["'])? ?\)/,
    /(?<tag><img\s[^<>]{0,999}?\bsrc=(?<quote>["']))(?<source>[^<>"'\n]{1,500})\k<quote>/,
    /^(?<id> {0,3}\[[^[\]^\n]{1,99}\]: +)(?<defined>[^\s<>]{1,500})/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);

export interface Embed {
  /** A path, as the text gives it. Obsidian gives only a file's name. */
  target: string;
  alt: string;
  /** The target is a midia's ref or link. */
  isMidia?: true;
}

type Groups = Record<string, string | undefined>;

/** Each once, in order. Other web addresses, and embedded notes, are not among them. */
export function embedsIn(text: string): Embed[] {
  const found = new Map<string, Embed>();
  for (const { groups = {} } of text.matchAll(EMBED)) {
    const embed = embedOf(groups);
    if (embed && !found.has(embed.target)) found.set(embed.target, embed);
  }
  return [...found.values()];
}

/**
 * Wherever the text may name a file, in a link, in its front matter or in prose: the words that lead up to each
 * known extension, and the notes that wiki links name. A file's name is any ending of one of these.
 */
export function mentionsIn(written: string): string[] {
  const text = written
    .replace(/(?:%[\da-f]{2})+/gi, percentDecoded)
    .replace(/\\(?=[ _()[\]])|(?<=&)amp;/g, '');
  const found = new Set<string>();
  for (const { 0: extension, index } of text.matchAll(/\.[a-z\d]{1,8}(?![a-z\d])/gi)) {
    if (typeByName(`a${extension}`))
      found.add(text.slice(Math.max(0, index - LONGEST_NAME), index).replace(/^[^]*[/\\\n]/, '') + extension);
  }
  for (const [, note] of text.matchAll(/\[\[([^[\]|#\n]{1,500})/g)) found.add(`${note?.trim()}.md`);
  return [...found];
}

/** `names` is by target, and its names need no escaping. For a midia it has the address of its picture, or of its page. */
export function relinked(text: string, names: Map<string, string>): string {
  return text.replace(EMBED, (whole, ...rest: unknown[]) => {
    const groups = rest.at(-1) as Groups;
    const embed = embedOf(groups);
    const name = embed && names.get(embed.target);
    if (!name) return whole;
    const { tag, quote, id, title = '' } = groups;
    if (tag ?? id) return `${tag ?? id}${name}${quote ?? ''}`;
    const isPicture = embed.isMidia ? !MIDIA_PAGE.test(name) : typeByName(name) === 'imagem';
    return isPicture ? `![${embed.alt}](${name}${title})` : `[${embed.alt || name}](${name}${title})`;
  });
}

function embedOf({ wiki, label = '', alt, angled, inline, source, defined }: Groups): Embed | undefined {
  const target =
    wiki?.trim() ??
    percentDecoded((angled ?? inline ?? source ?? defined ?? '').trim().replace(/[?#][^/.]*$/, ''));
  const isMidia =
    (wiki ? MIDIA_REF : LOOSE_MIDIA_REF).test(target) || (/^http/i.test(target) && MIDIA_PAGE.test(target));
  if (isMidia && !defined) return { target, alt: alt ?? label, isMidia };
  const type = typeByName(target) ?? 'arquivo';
  // A definition may serve a plain link too, so only a picture's is taken.
  const isEmbeddable = defined ? type === 'imagem' : type !== 'arquivo' || /\.pdf$/i.test(target);
  if (!isEmbeddable || /^(?:[a-z][a-z\d+.-]+:|\/\/)/i.test(target)) return undefined;
  // After the bar Obsidian takes a width, or else a label.
  return { target, alt: alt ?? (/^\d+(?:x\d+)?$/.test(label) ? '' : label) };
}
