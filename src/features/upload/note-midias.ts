/** A note shows a midia by pointing at it, and not by a copy: hiding the midia then hides it in the note too. */
import { onFailure } from '../../domain/failure.js';
import type { Locale } from '../../domain/locale.js';
import { type Connection } from '../../engine/connection.js';
import { directoryWithNames } from '../../engine/places.js';
import { webPageOf } from '../../engine/web-page.js';
import { isWebFormat, typeByName } from '../../files/media-type.js';
import { lookUp } from '../search/look-up.js';

/**
 * The path of a public midia's picture, or of its page if it has none. It names no host, since the note is synced
 * to other mucuas. `undefined` for a midia that is private, or is not here.
 */
export async function midiaPath(
  connection: Connection,
  ref: string,
  locale: Locale,
): Promise<string | undefined> {
  const midia = await lookUp(connection, ref, 'midia').catch(
    onFailure(['not_found', 'other_mucua', 'bad_reference', 'not_allowed', 'login_needed'], undefined),
  );
  if (!midia?.is_public) return undefined;
  const picture = midia.content.find(
    ({ name }) => name && typeByName(name) === 'imagem' && isWebFormat(name),
  );
  if (picture && midia.type === 'imagem' && midia.is_local)
    return connection.client.files.pathOf(midia, picture);
  const page = webPageOf(midia, await directoryWithNames(connection, midia), connection.site, locale);
  return new URL(page).pathname;
}
