import type { Picture } from './picture.js';
import type { Saber, SaberId } from './saber.js';
import type { Digests } from './sums.js';

/** Enough to ask for an item, name it and link to it. */
export type ItemLabel = SaberId & Pick<Saber, 'slug' | 'title'>;

export function labelOf({ kind, smid, galaxia_smid, mucua_smid, slug, title }: ItemLabel): ItemLabel {
  return { kind, smid, galaxia_smid, mucua_smid, slug, title };
}

/** A file, or a web address, that an import gave to an item. */
export interface SentFile {
  /** As the user named it. */
  path: string;
  /** As the mucua was told to name it. */
  name: string;
  /** 0 for a web address, whose bytes bbx never sees. */
  size: number;
  digests: Digests;
  url?: string;
  /** How many files the item had before, or the index of the one that it replaces. */
  position: number;
  isReplacement?: true;
  caption?: string;
  /** It goes before the item's other files. */
  isCover?: true;
  /** It is a picture of an artigo, and so not in the archive. */
  isAttachment?: true;
  /** The page that this computer fetched it from. */
  fetchedFrom?: string;
  /** Stands for the file that it was converted from. */
  webCopyOf?: string;
  /** The user's own file, when a copy went in its place. */
  original?: { size: number; digests: Digests };
  /** Of the user's own file, if that is a JPEG. */
  picture?: Picture;
  /** What the mucua calls it, once that has been seen. */
  hash_sum?: string;
  /** That sum proves nothing and was first seen in a later run, so it may be a replacement's. */
  isPresumed?: true;
}

/** Two files that share a key are the same file. */
export function identityKeys({ digests, url, fetchedFrom }: Partial<SentFile>): string[] {
  const keys = url ? [`url:${url}`] : Object.entries(digests ?? {}).map((pair) => pair.join(':'));
  return fetchedFrom ? [...keys, `page:${fetchedFrom}`] : keys;
}
