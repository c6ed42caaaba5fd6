import type { Saber } from '../../../domain/saber.js';
import { copiesOf, picturesOf } from '../../../features/items/show.js';
import { detailLines } from '../../../present/columns.js';
import { holdersOf } from '../../../present/items/whereis.js';
import type { App } from '../../app.js';
import { forMembers } from '../../kit/members.js';
import { openItem, openPage } from '../../routes/item-paths.js';
import type { Binding } from '../../state/keyboard.js';
import { askAndDownload } from '../download/download.js';
import { askForCopies } from '../network/pedidos-add.js';
import { listBehind, step, walk } from '../search/result.js';
import { askAndDelete } from './delete.js';
import { hasThumbnail, isPlayable, linkKeys, showOrPlay } from './look-keys.js';

/** What can be done to a midia or an artigo. */
export function itemKeys(app: App, item: Saber): Binding[] {
  const { t } = app.words.get();
  const isMidia = item.kind === 'midia';
  const isMember = app.connection.session.username !== undefined;
  const list = listBehind(app);
  const move = (by: 1 | -1) => () =>
    list && step(app, walk(app, list, by, item), (stop) => openItem(app, stop.item, 'replace'));

  async function remove(): Promise<void> {
    if (await askAndDelete(app, [item])) app.navigation.back();
  }

  return [
    {
      keys: ['c'],
      label: t('key.ask_copy'),
      command: 'pedidos add',
      hint: true,
      when: !item.is_local,
      run: forMembers(app, () => askForCopies(app, [item])),
    },
    {
      keys: ['p'],
      label: t(isPlayable(item) ? 'key.play' : 'key.picture'),
      hint: item.is_local,
      when: isPlayable(item) || item.type === 'imagem' || picturesOf(item).length > 0,
      run: () => showOrPlay(app, item),
    },
    { keys: [']'], label: t('key.step'), shown: '[ ]', hint: true, when: Boolean(list), run: move(1) },
    { keys: ['['], when: Boolean(list), run: move(-1) },
    {
      keys: ['d'],
      label: t('key.download'),
      hint: item.is_local && (isMidia || !isMember),
      run: () => askAndDownload(app, [item]),
    },
    { keys: ['e'], label: t('key.edit'), hint: isMember, run: () => openPage(app, item, 'edit') },
    {
      keys: ['f'],
      label: t(isMidia ? 'key.files' : 'key.attachments'),
      hint: true,
      run: () => openPage(app, item, 'files'),
    },
    {
      keys: ['v'],
      label: t('key.picture'),
      when: isPlayable(item) && hasThumbnail(item),
      run: () => openPage(app, item, 'pictures'),
    },
    ...linkKeys(app, item),
    { keys: ['w'], label: t('key.whereis'), command: 'midia whereis', run: () => showWhereis(app, item) },
    { keys: ['x'], label: t('key.delete'), run: forMembers(app, remove) },
  ];
}

async function showWhereis(app: App, item: Saber): Promise<void> {
  const { t } = app.words.get();
  const files = await app.busy(copiesOf(app.connection, item));
  const rows = files.map((each) => {
    const holders = holdersOf(each, app.words.get()).map(({ text, standing }) =>
      standing === 'here' ? `${text} (${t('saber.local')})` : text,
    );
    return [each.file ?? '', holders.join('\n')] as const;
  });
  await app.dialogs.show(t('item.whereis'), (width) =>
    rows.length > 0 ? detailLines(rows, width, app.terminal.style) : [t('item.no_files')],
  );
}
