/** A note as visitors may have it: without its comments, and without the front matter that bbx does not read. */
import { basename } from 'node:path';
import { splitFrontMatter } from './front-matter.js';
import { CODE, COMMENT, embedsIn, HTML_COMMENT } from './note-links.js';

/** A comment takes its line along where it fills it. */
const PATTERNS = {
  markdown: new RegExp(`${CODE.source}|(?<comment>${COMMENT.source})(?<end>[ \\t]*(?:\\r\\n?|\\n))?`, 'gm'),
  html: new RegExp(`(?<comment>${HTML_COMMENT.source})(?<end>[ \\t]*(?:\\r\\n?|\\n))?`, 'gm'),
};

export interface PublicText {
  /** The very text that was given, when nothing is left out. */
  text: string;
  cleaned: ('comments' | 'front_matter')[];
  /** The whole front matter if some of it is left out, and each comment, as written. */
  leftOut: string[];
  /** The targets that only a comment shows. */
  pictures: string[];
}

/** Fails for front matter that cannot be parsed. */
export function publicText(source: string, format: keyof typeof PATTERNS = 'markdown'): PublicText {
  const { head, readHead, body } = splitFrontMatter(source.replace(/^\uFEFF/, ''));
  const { shown, comments } = withoutComments(body, PATTERNS[format]);
  const cleaned: PublicText['cleaned'] = [];
  if (comments.length > 0) cleaned.push('comments');
  if (readHead !== head) cleaned.push('front_matter');
  const shownNames = new Set(embedsIn(shown).map(({ target }) => basename(target)));
  // Without its first character, a comment is read as text.
  const commented = comments.flatMap((comment) => embedsIn(comment.slice(1)).map(({ target }) => target));
  return {
    text: cleaned.length > 0 ? readHead + shown : source,
    cleaned,
    leftOut: readHead === head ? comments : [head, ...comments],
    pictures: [...new Set(commented)].filter((target) => !shownNames.has(basename(target))),
  };
}

function withoutComments(text: string, pattern: RegExp): { shown: string; comments: string[] } {
  const comments: string[] = [];
  const pieces: string[] = [];
  let copied = 0;
  for (const { 0: whole, index, groups: { comment, end = '' } = {} } of text.matchAll(pattern)) {
    if (comment === undefined) continue;
    comments.push(comment);
    let start = index;
    // Spaces left at the end of a line would be a line break in Markdown.
    while (end && start > copied && ' \t'.includes(text.charAt(start - 1))) start--;
    const startsLine = start === 0 || '\r\n'.includes(text.charAt(start - 1));
    pieces.push(text.slice(copied, start), startsLine ? '' : end.replace(/^[ \t]+/, ''));
    copied = index + whole.length;
  }
  return { shown: pieces.join('') + text.slice(copied), comments };
}
