import type { ArtigoText, Saber } from '../../../domain/saber.js';

export interface SiteFile {
  /** In the download's folder. */
  saved: string;
  /** On the mucua, which is what an artigo's text refers to. */
  name: string;
  caption: string | null;
  size: number;
}

export interface SiteItem {
  item: Saber;
  /** Without an artigo's text. */
  files: SiteFile[];
  /** How many of its files are not in the folder. */
  missing: number;
  /** Read when its page is made, so that a large blog is never in memory at once. */
  readText?(): Promise<ArtigoText | undefined>;
}

export interface Site {
  /** The names of the galaxias that the items belong to. */
  galaxias: string[];
  items: SiteItem[];
  /** The first page, which lies beside the files. */
  index: string;
  /** The folder of the other pages. */
  pages: string;
}

export interface SitePage {
  /** `index`, or a name inside `pages`. */
  path: string;
  html: string;
}

/** A front end hands this in, since a use case knows no words. */
export type RenderSite = (site: Site) => AsyncIterable<SitePage>;
