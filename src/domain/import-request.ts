import type { ColumnChoices } from './columns.js';
import type { Locale } from './locale.js';
import type { Fields } from './saber.js';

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
