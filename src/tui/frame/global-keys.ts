import { useKeys, useScreen, useWatched } from '../kit/context.js';
import { SECTIONS } from '../routes/route.js';
import type { Current } from '../state/navigation.js';
import { quit } from './quit.js';

export function useGlobalKeys({ visit, canGoBack }: Current): void {
  const { app, t } = useScreen();
  const { navigation, connection, terminal } = app;
  const { username } = useWatched(app.watch.standing);
  const playing = useWatched(app.playing);
  const section = SECTIONS.findIndex((each) => each === visit.route.section);
  const turnSection = (step: number) => () =>
    navigation.switchTo(SECTIONS.at((section + step) % SECTIONS.length) ?? 'archive');
  const open = (name: 'openPalette' | 'openMenu' | 'showKeys') => async () =>
    (await app.lazy(import('./menu.js')))[name](app);

  async function refresh(): Promise<void> {
    await app.busy(connection.session.refresh());
    app.say('good', t('session.refreshed'));
  }

  useKeys(
    [
      { keys: ['escape'], label: t('key.back'), hint: true, when: canGoBack, run: () => navigation.back() },
      { keys: ['tab'], label: t('key.section'), run: turnSection(1) },
      { keys: ['shift+tab'], run: turnSection(-1) },
      { keys: ['P'], label: t('key.stop_playing'), when: Boolean(playing), run: () => playing?.stop() },
      {
        keys: ['ctrl+z'],
        label: t('key.undo'),
        when: username !== undefined,
        run: async () => (await app.lazy(import('../screens/history/undo.js'))).undoLatest(app),
      },
      { keys: [':'], label: t('key.palette'), hint: true, run: open('openPalette') },
      { keys: ['m'], label: t('key.menu'), hint: true, run: open('openMenu') },
      { keys: ['?'], label: t('key.help'), hint: true, run: open('showKeys') },
      {
        keys: ['ctrl+r'],
        label: t('key.refresh_session'),
        when: username !== undefined,
        always: true,
        run: refresh,
      },
      { keys: ['ctrl+l'], always: true, run: terminal.redraw },
      { keys: ['q'], label: t('key.quit'), hint: true, run: () => quit(app, 'quit') },
      { keys: ['ctrl+c'], always: true, run: () => quit(app, 'cancelled') },
    ],
    'global',
  );
}
