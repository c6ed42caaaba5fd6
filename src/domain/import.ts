import type { ColumnChoices } from './columns.js';
import type { Locale } from './locale.js';
import type { Fields, Saber, SaberId } from './saber.js';
import type { Digests } from './sums.js';

export const GROUPINGS = ['file', 'folder'] as const;

/** What someone asked to upload. It is kept with the import, so that it can be run again. */
export interface ImportRequest {
  /** Files, folders and web addresses. With a sheet: the folder that its paths start from. */
  paths: string[];
  /** For every item, under what a sheet says. `is_public: false` always wins. */
  fields: Fields;
  /** Settles how a sheet's dates are read. */
  locale: Locale;
  /** Where relative paths start; the host's folder unless given. */
  cwd?: string;
  sheet?: string;
  columns?: ColumnChoices;
  group?: (typeof GROUPINGS)[number];
  /** By name, slug or smid; the usual destination unless given. */
  place?: { galaxia?: string; mucua?: string };
  /** Each file is an artigo's text, be it Markdown or HTML. */
  asArtigos?: boolean;
  /** Publish the coordinates that photos carry. */
  usesGps?: boolean;
  bytesPerSecond?: number;
  /** Where the report goes, so that it is not uploaded. */
  report?: string;
}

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
  /** What the mucua calls it, once that has been seen. */
  hash_sum?: string;
  /** That sum proves nothing and was first seen in a later run, so it may be a replacement's. */
  isPresumed?: true;
}

/** Two files that share a key are the same file. */
export function identityKeys({ digests, url }: { digests?: Digests; url?: string }): string[] {
  return url ? [`url:${url}`] : Object.entries(digests ?? {}).map((pair) => pair.join(':'));
}
