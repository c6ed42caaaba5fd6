export { holdsSite } from './own-pages.js';
export type { RenderSite, Site, SiteFile, SiteItem, SitePage } from './site.js';
export { type SiteOutcome, type SiteRequest, writeSite } from './write.js';
