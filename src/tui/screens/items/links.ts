import type { Saber } from '../../../domain/saber.js';
import { directoryWithNames } from '../../../engine/places.js';
import { openOnDesktop, shortPageOf, webPageOf } from '../../../engine/web-page.js';
import type { App } from '../../app.js';

const MARGINS = 2;

/** An item's page, and the same in a form that fits on one line, to be copied by hand. */
async function addressesOf(app: App, item: Saber): Promise<{ address: string; shown: string }> {
  const { site } = app.connection;
  const { locale } = app.words.get();
  const listed = await app.busy(directoryWithNames(app.connection, item));
  const address = webPageOf(item, listed, site, locale);
  const fits = address.length <= app.terminal.size.get().columns - MARGINS;
  return { address, shown: fits ? address : shortPageOf(item, listed, site, locale) };
}

/** Not in a dialog, whose border would be copied along. */
export async function offerLink(app: App, item: Saber, why: string): Promise<void> {
  app.say('plain', `${why} ${(await addressesOf(app, item)).shown}`);
}

export async function openWebPage(app: App, item: Saber): Promise<void> {
  const { t } = app.words.get();
  const { address, shown } = await addressesOf(app, item);
  if (await openOnDesktop(app.connection.host, address)) app.say('good', t('item.opened'));
  else app.say('plain', `${t('item.open_yourself')} ${shown}`);
}

/** The link is shown too, since a terminal does not tell whether it took it. */
export async function copyLink(app: App, item: Saber): Promise<void> {
  const { address, shown } = await addressesOf(app, item);
  app.terminal.copy(address);
  app.say('plain', `${app.words.get().t('link.copied')} ${shown}`);
}
