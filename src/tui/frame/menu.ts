import { LOCALES } from '../../domain/locale.js';
import { wordsFor } from '../../present/i18n.js';
import type { App } from '../app.js';
import { entranceOf, type Route, SECTIONS } from '../routes/route.js';
import { ROUTES } from '../routes/table.js';
import type { Option } from '../state/dialogs.js';
import { isActive } from '../state/jobs.js';

type Entry = Option<() => unknown>;

export async function openMenu(app: App): Promise<void> {
  const { t } = app.words.get();
  const places = ROUTES.filter(({ menu }) => menu === 'everyone' || menu === audienceOf(app));
  const entries = [...places.map((route) => placeEntry(app, route)), ...menuActions(app)];
  const act = await app.dialogs.choose(t('menu.title'), entries, { isSide: true });
  await act?.();
}

/** The keys of the screen on view, every route that needs no item, and the menu's actions. */
export async function openPalette(app: App): Promise<void> {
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
