import { join } from 'node:path';
import { positionIn } from '../../../domain/geojson.js';
import type { Connection } from '../../../engine/connection.js';
import { type SiteOutcome, type SiteRequest, writeSite } from '../../../features/download/site.js';
import { sitePages } from '../../../present/download/site/pages.js';
import { thumbnailOf } from '../../../present/download/site/thumbnail.js';
import { someOf, TO_DO } from '../../../present/explain.js';
import { shellWord } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';

/** The second half of `download --site`. It writes nothing on standard output. */
export async function addSite(
  { output, words, t }: Invocation,
  connection: Connection,
  request: SiteRequest,
): Promise<SiteOutcome> {
  const outcome = await writeSite(connection, request, (site) => sitePages(site, words), thumbnailOf);
  const { index, strangers, unshown, edited, removed } = outcome;
  if (removed.length > 0) output.note(t('site.removed', { count: removed.length, names: someOf(removed) }));
  if (edited.length > 0) output.warn({ kind: 'site_edited', names: someOf(edited) });
  if (unshown.length > 0) output.warn({ kind: 'site_unshown', names: someOf(unshown) });
  const placed = [...request.items].flatMap(({ title, location }) => (positionIn(location) ? title : []));
  if (placed.length > 0) output.warn({ kind: 'site_placed', count: placed.length, names: someOf(placed) });
  if (strangers.length > 0) {
    output.warn({ kind: 'site_strangers', names: someOf(strangers, TO_DO) });
    const paths = strangers.slice(0, TO_DO).map((name) => shellWord(join(request.folder, name)));
    output.note(t('site.move_out', { count: paths.length }));
    // It is not wrapped, so that it can be pasted.
    if (output.isChatty) output.aside(`  mv -i ${paths.join(' ')} "$(mktemp -d ~/bbx-private-XXXXXX)"`);
  }
  output.note(t(strangers.length > 0 ? 'site.first_page' : 'site.ready', { index }));
  return outcome;
}
