import { fit, widthOf } from '../../present/columns.js';
import type { App, Ending } from '../app.js';
import { useScreen, useWatched } from '../kit/context.js';
import { useKeys } from '../kit/use-keys.js';
import { SECTIONS } from '../routes/route.js';
import { isActive } from '../state/jobs.js';
import type { Current } from '../state/navigation.js';
import { openMenu, openPalette } from './menu.js';

export function useGlobalKeys({ visit, canGoBack }: Current): void {
  const { app, t } = useScreen();
  const { navigation, connection, terminal } = app;
  const { username } = useWatched(app.watch.standing);
  const playing = useWatched(app.playing);
  const section = SECTIONS.findIndex((each) => each === visit.route.section);
  const turnSection = (step: number) => () =>
    navigation.switchTo(SECTIONS.at((section + step) % SECTIONS.length) ?? 'archive');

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
        run: async () => (await app.lazy(import('../screens/history/undo.js'))).askAndUndo(app, app.undoId),
      },
      { keys: [':'], label: t('key.palette'), hint: true, run: () => openPalette(app) },
      { keys: ['m'], label: t('key.menu'), hint: true, run: () => openMenu(app) },
      { keys: ['?'], label: t('key.help'), hint: true, run: () => showKeys(app) },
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

/** In mid-transfer it asks first; asking twice is the answer. */
async function quit(app: App, ending: Ending): Promise<void> {
  const { t } = app.words.get();
  const question = t('quit.question');
  const mustAsk = app.jobs.all.get().some(isActive) && app.dialogs.current.get()?.title !== question;
  if (!mustAsk || (await app.confirm(question, t('quit.confirm'), t('quit.consequence'))))
    app.ending.set(ending);
}

function showKeys(app: App): Promise<void> {
  const { accent } = app.terminal.style;
  const help = app.keyboard.help.get();
  const keysWidth = Math.max(...help.map(({ keys }) => widthOf(keys)));
  return app.dialogs.show(app.words.get().t('frame.keys'), (width) => {
    const half = Math.floor(width / 2);
    const columns = help.every(({ label }) => keysWidth + widthOf(label) + 3 <= half) ? 2 : 1;
    const cells = help.map(
      ({ keys, label }) =>
        `${accent(fit(keys, keysWidth))}  ${fit(label, Math.floor(width / columns) - keysWidth - 2)}`,
    );
    const rows = Math.ceil(cells.length / columns);
    return cells.slice(0, rows).map((cell, row) => cell + (columns === 2 ? (cells[rows + row] ?? '') : ''));
  });
}
