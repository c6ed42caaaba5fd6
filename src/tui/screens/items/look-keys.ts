import type { Saber } from '../../../domain/saber.js';
import type { App } from '../../app.js';
import { openPage } from '../../routes/item-paths.js';
import type { Binding } from '../../state/keyboard.js';

export const isPlayable = ({ type }: Saber): boolean => type === 'audio' || type === 'video';
export const hasThumbnail = ({ type, is_local }: Saber): boolean =>
  is_local && (type === 'imagem' || type === 'video');

/** Plays a sound or a video, and shows any other item's pictures. */
export async function showOrPlay(app: App, item: Saber): Promise<void> {
  const { t } = app.words.get();
  if (!item.is_local) return app.say('plain', t('item.not_here'));
  if (isPlayable(item)) return (await app.lazy(import('./play.js'))).togglePlaying(app, item);
  openPage(app, item, 'pictures');
}

/** The keys for an item's web page, the same in a list, a detail and the gallery. */
export function linkKeys(app: App, item: Saber): Binding[] {
  const { t } = app.words.get();
  const links = (): Promise<typeof import('./links.js')> => app.lazy(import('./links.js'));
  return [
    {
      keys: ['y'],
      label: t('key.copy_link'),
      section: 'item',
      run: async () => (await links()).copyLink(app, item),
    },
    {
      keys: ['o'],
      label: t('key.web_page'),
      section: 'item',
      run: async () => (await links()).openWebPage(app, item),
    },
  ];
}
