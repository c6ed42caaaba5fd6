import { LOCALES } from '../../domain/locale.js';
import { fit, widthOf } from '../../present/columns.js';
import { wordsFor } from '../../present/i18n.js';
import type { App, Ending } from '../app.js';
import { useKeys, useScreen, useWatched } from '../kit/context.js';
import { entranceOf, type Route, SECTIONS } from '../routes/route.js';
import { ROUTES } from '../routes/table.js';
import type { Option } from '../state/dialogs.js';
import { isActive } from '../state/jobs.js';
import type { Current } from '../state/navigation.js';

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

type Entry = Option<() => unknown>;

async function openMenu(app: App): Promise<void> {
  const { t } = app.words.get();
  const places = ROUTES.filter(({ menu }) => menu === 'everyone' || menu === audienceOf(app));
  const entries = [...places.map((route) => placeEntry(app, route)), ...menuActions(app)];
  const act = await app.dialogs.choose(t('menu.title'), entries, { isSide: true });
  await act?.();
}

/** The keys of the screen on view, every route that needs no item, and the menu's actions. */
async function openPalette(app: App): Promise<void> {
  const { t } = app.words.get();
  const keys = app.keyboard.actions
    .filter(({ keys: shown }) => shown !== ':')
    .map(({ label, keys: note, run }) => ({
      label: label.replace(/^./u, (first) => first.toUpperCase()),
      note,
      value: run,
    }));
  const places = ROUTES.filter(
    (route) =>
      !entranceOf(route).includes(':') && (route.menu !== 'visitors' || audienceOf(app) === 'visitors'),
  ).map((route) => placeEntry(app, route));
  const act = await app.dialogs.choose(t('palette.title'), [...places, ...menuActions(app), ...keys]);
  await act?.();
}

function audienceOf({ connection }: App): Route['menu'] {
  return connection.session.username === undefined ? 'visitors' : 'members';
}

function placeEntry(app: App, route: Route): Entry {
  return { label: app.words.get().t(route.title), value: () => visit(app, route) };
}

function menuActions(app: App): Entry[] {
  const { t } = app.words.get();
  return [
    {
      label: t('menu.catalog'),
      value: async () => (await import('../screens/search/catalog.js')).startCatalogUpdate(app),
    },
    { label: t('menu.language'), value: () => chooseLanguage(app) },
    ...(audienceOf(app) === 'members' ? [{ label: t('menu.logout'), value: () => logOut(app) }] : []),
  ];
}

function visit({ navigation }: App, route: Route): void {
  const path = entranceOf(route);
  if (SECTIONS.some((section) => section === path)) navigation.switchTo(path);
  else if (navigation.current.get()?.visit.path !== path) navigation.go(path);
}

async function chooseLanguage(app: App): Promise<void> {
  const { t, locale: current } = app.words.get();
  const options = LOCALES.map((locale) => ({ label: t(`language.${locale}`), note: locale, value: locale }));
  const locale = await app.dialogs.choose(t('menu.language'), options, { current });
  if (!locale) return;
  const words = wordsFor(locale);
  app.words.set(words);
  if (locale === 'aw-AW') app.say('plain', words.t('language.awaits_speakers'));
  await app.connection.store.settings.update((settings) => (settings.locale = locale));
}

async function logOut(app: App): Promise<void> {
  const { t } = app.words.get();
  const isUploading = app.jobs.all.get().some((job) => isActive(job) && job.kind !== 'download');
  if (isUploading && !(await app.confirm(t('quit.question'), t('menu.logout'), t('quit.consequence'))))
    return;
  app.connection.session.logOut();
  app.navigation.reset();
  app.say('good', t('session.logged_out'));
}
