import type { ColumnChoices } from './columns.js';
import type { Locale } from './locale.js';
import type { Fields } from './saber.js';
import type { Timetable } from './timetable.js';

export const GROUPINGS = ['file', 'folder', 'name'] as const;

/** What someone decided about one file, on reviewing the plan. */
export interface FileChoice {
  title?: string;
  isLeftOut?: boolean;
}

/** What someone asked to upload. It is kept with the import, so that it can be run again. */
export interface ImportRequest {
  /** Files, folders and web addresses. With a sheet: the folder that its paths start from. */
  paths: string[];
  /** For every item, under what a sheet says. `is_public: false` always wins. */
  fields: Fields;
  /** For its report, and for links to pages. */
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
  /** The folder that an artigo's pictures are in, where its text is only a copy. */
  picturesFrom?: string;
  /** Publish the coordinates that photos carry. */
  usesGps?: boolean;
  /** Clean private files too, and fail a file that cannot be cleaned. A plan fills it in from the profile. */
  stripsLocation?: boolean;
  /** Leave the position in the files, on purpose. */
  keepsLocation?: boolean;
  /** Add a copy that browsers play, as the midia's first file. */
  addsWebCopy?: boolean;
  /** Fetch addresses on this computer, with yt-dlp. */
  usesYtDlp?: boolean;
  /** Read no listing: compare each file only with the items that have its title. */
  isQuick?: boolean;
  /** Send again what this computer once sent and somebody has since deleted. */
  resends?: boolean;
  /** Leave such a file out, and do not call it a failure. */
  neverResends?: boolean;
  /** Globs of files and folders to leave out. */
  exclude?: string[];
  /** The folders below the one given become tags. */
  usesFolderTags?: boolean;
  /** The sheet's code page. */
  encoding?: string;
  /** Files that changed since are left for a later run. */
  minAgeSeconds?: number;
  /** By each entry's `path`. */
  choices?: Record<string, FileChoice>;
  timetable?: Timetable;
  /** Where the report goes, so that it is not uploaded. */
  report?: string;
}
