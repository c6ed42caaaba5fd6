import { basename } from 'node:path';
import type { ReactNode } from 'react';
import { isWebAddress } from '../../../domain/address.js';
import { KEPT_DAYS } from '../../../domain/history.js';
import { type ContentItem, fileLabel, type Saber, type SaberKind } from '../../../domain/saber.js';
import { attachFiles } from '../../../features/items/attach.js';
import { removeFile } from '../../../features/items/delete.js';
import { removedWith, setCaption, setCover } from '../../../features/items/files.js';
import { titleOf } from '../../../present/items/saber.js';
import type { App } from '../../app.js';
import { useScreen } from '../../kit/context.js';
import { pickFile } from '../../kit/file-picker.js';
import { ListScreen } from '../../kit/list-screen.js';
import { forMembers } from '../../kit/members.js';
import type { ScreenProps } from '../../routes/route.js';
import type { Binding } from '../../state/keyboard.js';
import { askAndDownload } from '../download/download.js';
import { askingIfNotKept } from './delete.js';
import { useItem } from './use-item.js';

export const MidiaFilesScreen = ({ params }: ScreenProps): ReactNode => (
  <Files kind="midia" params={params} />
);
export const ArtigoFilesScreen = ({ params }: ScreenProps): ReactNode => (
  <Files kind="artigo" params={params} />
);

function Files({ kind, params }: ScreenProps & { kind: SaberKind }): ReactNode {
  const { app, words, t } = useScreen();
  const load = useItem(kind, params);
  const item = load.value;
  return (
    <ListScreen
      title={item ? `${t('field.files')} · ${titleOf(item, words)}` : t('field.files')}
      load={{ ...load, value: item?.content }}
      empty={{ text: t('item.no_files'), hint: t('screen.add_hint') }}
      columns={[
        { header: t('field.name'), value: (file: ContentItem) => fileLabel(file), flexible: true },
        { header: t('file.caption'), value: ({ caption }) => caption ?? '', flexible: true },
        {
          header: '',
          value: (file) => (kind === 'midia' && file === item?.content[0] ? t('file.cover') : ''),
          dim: true,
        },
      ]}
      keys={(file) => (item ? [...additionKeys(app, item), ...(file ? fileKeys(app, item, file) : [])] : [])}
    />
  );
}

function additionKeys(app: App, item: Saber): Binding[] {
  const { t } = app.words.get();
  function attach(location: string | undefined): void {
    if (!location) return;
    app.jobs.start({
      kind: 'upload',
      title: basename(location),
      async run(connection) {
        const [attached] = await attachFiles(connection, item, [location]);
        if (!attached || attached.result === 'failed') throw attached?.failure;
        const { result, name } = attached;
        return { isClean: true, summary: (words) => words.t(`file.${result}`, { name }) };
      },
    });
  }
  async function attachAddress(): Promise<void> {
    const address = (await app.dialogs.ask(t('upload.by_url'), '', { text: t('form.hint.url') }))?.trim();
    if (address && !isWebAddress(address)) app.say('bad', t('upload.url_refused'));
    else attach(address);
  }
  return [
    {
      keys: ['a'],
      label: t('key.add'),
      hint: true,
      run: forMembers(app, async () => attach(await pickFile(app))),
    },
    {
      keys: ['u'],
      label: t('key.add_url'),
      when: item.kind === 'midia',
      run: forMembers(app, attachAddress),
    },
  ];
}

function fileKeys(app: App, item: Saber, file: ContentItem): Binding[] {
  const { connection } = app;
  const { t } = app.words.get();
  async function caption(): Promise<void> {
    const text = await app.dialogs.ask(t('file.caption'), file.caption ?? '');
    if (text !== undefined) await app.finish(setCaption(connection, item, file, text), t('item.saved'));
  }
  async function remove(): Promise<void> {
    const title = removedWith(item, file).map(fileLabel).join(', ');
    const text = `• ${title}\n${t('bulk.delete_consequence', { days: KEPT_DAYS })}`;
    if (!(await app.confirm(t('item.delete_question'), t('item.delete'), text))) return;
    app.jobs.start({
      kind: 'change',
      title: `${t('item.delete')}: ${title}`,
      async run(working) {
        await removeFile(working, item, file, askingIfNotKept(app));
        return { isClean: true, summary: (words) => words.t('item.was_deleted', { title }) };
      },
    });
  }

  const cover = (): Promise<void> => app.finish(setCover(connection, item, file), t('item.saved'));
  return [
    { keys: ['c'], label: t('key.caption'), hint: true, run: forMembers(app, caption) },
    {
      keys: ['s'],
      label: t('key.cover'),
      hint: true,
      when: item.kind === 'midia' && file !== item.content[0],
      run: forMembers(app, cover),
    },
    { keys: ['x'], label: t('key.delete'), hint: true, run: forMembers(app, remove) },
    {
      keys: ['d'],
      label: t('key.download_all'),
      run: () => askAndDownload(app, [item]),
    },
  ];
}
