import type { Saber } from '../../../domain/saber.js';
import { detailLines } from '../../../present/details.js';
import { titleOf } from '../../../present/saber.js';
import { requestCopies } from '../../../usecases/admin/index.js';
import { copiesOf } from '../../../usecases/browse/index.js';
import { deleteItem } from '../../../usecases/core/items.js';
import { directoryNaming } from '../../../usecases/core/places.js';
import { openOnDesktop, shortPageOf, webPageOf } from '../../../usecases/core/web-page.js';
import type { App } from '../../app.js';
import { forMembers } from '../../kit/members.js';
import { alreadyLoaded } from '../../kit/use-load.js';
import { itemPath } from '../../routes/item-paths.js';
import type { Binding } from '../../state/keyboard.js';
import { askAndDownload } from '../transfers/download.js';

const MARGINS = 2;

/** What can be done to a midia or an artigo. */
export function itemKeys(app: App, item: Saber): Binding[] {
  const { t } = app.words.get();
  const isMidia = item.kind === 'midia';
  const isMember = app.connection.session.username !== undefined;
  const open = (page: string) => () =>
    app.navigation.go(itemPath(item, page), { item: alreadyLoaded(item, app.edition.get()) });
  return [
    {
      keys: ['c'],
      label: t('key.ask_copy'),
      hint: true,
      when: !item.is_local,
      run: forMembers(app, () => askForCopy(app, item)),
    },
    {
      keys: ['d'],
      label: t('key.download'),
      hint: isMidia || !isMember,
      when: item.is_local,
      run: () => askAndDownload(app, [item]),
    },
    { keys: ['e'], label: t('key.edit'), hint: isMember, run: open('edit') },
    { keys: ['f'], label: t(isMidia ? 'key.files' : 'key.attachments'), hint: true, run: open('files') },
    { keys: ['o'], label: t('key.web_page'), run: () => openWebPage(app, item) },
    { keys: ['w'], label: t('key.whereis'), run: () => showWhereis(app, item) },
    { keys: ['x'], label: t('key.delete'), run: forMembers(app, () => remove(app, item)) },
  ];
}

export async function openWebPage(app: App, item: Saber): Promise<void> {
  const { connection } = app;
  const { t, locale } = app.words.get();
  const listed = await app.busy(directoryNaming(connection, item));
  const { site } = connection;
  const address = webPageOf(item, listed, site, locale);
  if (await openOnDesktop(connection.host, address)) return app.say('good', t('item.opened'));
  // Not in a dialog, whose border would be copied along.
  const fits = address.length <= app.terminal.size.get().columns - MARGINS;
  app.say('plain', `${t('item.open_yourself')} ${fits ? address : shortPageOf(item, listed, site, locale)}`);
}

async function showWhereis(app: App, item: Saber): Promise<void> {
  const { t } = app.words.get();
  const files = await app.busy(copiesOf(app.connection, item));
  const rows = files.map(({ file, copies }) => {
    const holders = copies.map(
      ({ description, uuid, here }) => (description || uuid) + (here ? ` (${t('saber.local')})` : ''),
    );
    return [file ?? '', holders.join('\n') || t('item.nowhere')] as const;
  });
  await app.dialogs.show(t('item.whereis'), (width) =>
    rows.length > 0 ? detailLines(rows, width, app.terminal.style) : [t('item.no_files')],
  );
}

async function remove(app: App, item: Saber): Promise<void> {
  const words = app.words.get();
  const { t } = words;
  const title = titleOf(item, words);
  if (
    !(await app.confirm(t('item.delete_question'), t('item.delete'), t('item.delete_consequence', { title })))
  )
    return;
  await app.busy(deleteItem(app.connection, item));
  app.leaveChanged('good', t('item.was_deleted', { title }));
}

export async function askForCopy(app: App, item: Saber): Promise<void> {
  const [request] = await app.busy(requestCopies(app.connection, [item]));
  if (!request || request.result === 'failed') throw request?.failure;
  app.changed();
  app.say('good', app.words.get().t(`pedidos.result.${request.result}`, { title: item.title }));
}
