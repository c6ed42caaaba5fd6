import type { Saber } from '../../../domain/saber.js';
import { wrap } from '../../../present/columns.js';
import { detailLines } from '../../../present/details.js';
import { titleOf } from '../../../present/saber.js';
import { safeLine } from '../../../present/safe.js';
import { deleteSaber } from '../../../usecases/items/edit.js';
import { directoryNaming } from '../../../usecases/places.js';
import { openOnDesktop, webPageOf } from '../../../usecases/web-page.js';
import type { App } from '../../app.js';
import { forMembers } from '../../kit/members.js';
import { alreadyLoaded } from '../../kit/use-load.js';
import { itemPath } from '../../routes/item-paths.js';
import type { Binding } from '../../state/keyboard.js';
import { askForCopy } from '../admin/copy-request.js';
import { askAndDownload } from '../transfers/download.js';

/** What can be done to a midia or an artigo. */
export function itemKeys(app: App, item: Saber): Binding[] {
  const { t } = app.words.get();
  const isMidia = item.kind === 'midia';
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
      hint: isMidia,
      when: item.is_local,
      run: () => askAndDownload(app, [item]),
    },
    { keys: ['e'], label: t('key.edit'), hint: true, run: open('edit') },
    { keys: ['f'], label: t(isMidia ? 'key.files' : 'key.attachments'), hint: true, run: open('files') },
    { keys: ['o'], label: t('key.web_page'), run: () => openWebPage(app, item) },
    { keys: ['w'], label: t('key.whereis'), run: () => showWhereis(app, item) },
    { keys: ['x'], label: t('key.delete'), run: forMembers(app, () => remove(app, item)) },
  ];
}

export async function openWebPage(app: App, item: Saber): Promise<void> {
  const { connection } = app;
  const { t, locale } = app.words.get();
  const address = webPageOf(
    item,
    await app.busy(directoryNaming(connection, item)),
    connection.client.site,
    locale,
  );
  if (await openOnDesktop(connection.host, address)) app.say('good', t('item.opened'));
  else
    await app.dialogs.show(t('field.link'), (width) => [
      ...wrap(t('item.open_yourself'), width),
      '',
      ...wrap(safeLine(address), width),
    ]);
}

async function showWhereis(app: App, item: Saber): Promise<void> {
  const { t } = app.words.get();
  const files = await app.busy(app.connection.client.copies.whereis(item));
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
  await app.busy(deleteSaber(app.connection, item));
  app.leaveChanged('good', t('item.was_deleted', { title }));
}
