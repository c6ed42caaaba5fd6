/** The three ways to find something to do: the menu, the palette and the list of keys. */
import { type Locale, LOCALES } from '../../domain/locale.js';
import { type MessageKey, translationFinder } from '../../present/i18n.js';
import type { App } from '../app.js';
import { entranceOf, MENU_GROUPS, type MenuGroup, type Route, SECTIONS } from '../routes/route.js';
import { ROUTES } from '../routes/table.js';
import { chooseLanguage, setLanguage } from '../screens/setup/language.js';
import type { Option } from '../state/dialogs.js';
import { isActive } from '../state/jobs.js';
import { type Action, KEY_SECTIONS } from '../state/keyboard.js';
import type { Key } from '../terminal/key-decoder.js';
import { agreesToStopJobs, quit } from './quit.js';

type Entry = Option<() => unknown>;

/** A screen or an action that needs no item. */
interface Place extends Pick<Route, 'title' | 'menu' | 'only' | 'commands'> {
  run(): unknown;
}

/** Jobs that have no screen. The palette says how to run them, rather than find nothing. */
const ONLY_COMMANDS = ['backup', 'audit', 'doctor', 'config'] as const;

export async function openMenu(app: App): Promise<void> {
  const { t, locale } = app.words.get();
  const audience = app.connection.session.username === undefined ? 'visitors' : 'members';
  const listed = placesOf(app).filter(({ only = audience }) => only === audience);
  const entriesOf = (group: MenuGroup): Entry[] =>
    listed
      .filter(({ menu }) => menu === group)
      .map(({ title, commands, run }) => ({
        label: t(title),
        section: t(`menu.group.${group}`),
        names: commands,
        value: run,
      }));
  const entries = inEveryLanguage(MENU_GROUPS.flatMap(entriesOf), locale);
  await (
    await app.dialogs.chooseInSections(t('menu.title'), entries)
  )?.();
}

/** Every place, the keys of the screen on view, and the languages. */
export async function openPalette(app: App): Promise<void> {
  const { t, locale } = app.words.get();
  const isMember = app.connection.session.username !== undefined;
  const places = placesOf(app)
    .filter(({ title }) => title !== 'menu.quit' && (isMember || title !== 'menu.logout'))
    .map(({ title, commands, run }) => ({
      label: t(title),
      note: commands && `bbx ${commands[0]}`,
      names: commands,
      value: run,
    }));
  const keys = app.keyboard.actions
    .filter(({ section, binding }) => section !== 'move' && binding.keys[0] !== ':')
    .map((action) => ({
      ...keyEntry(action),
      // Alone, "Keys" would pass for the SSH keys.
      label:
        action.binding.keys[0] === '?'
          ? t('palette.keys')
          : action.label.replace(/^./u, (a) => a.toUpperCase()),
    }));
  const languages = LOCALES.map((each) => ({
    label: t(`language.${each}`),
    note: each,
    names: LOCALES.flatMap((speaker) => new Intl.DisplayNames(speaker, { type: 'language' }).of(each) ?? []),
    value: () => setLanguage(app, each),
  }));
  const commands = ONLY_COMMANDS.map((command) => ({
    label: t(`palette.command.${command}`),
    note: `bbx ${command}`,
    names: [command],
    value: () => app.say('plain', t('palette.only_command', { command })),
  }));
  const entries = inEveryLanguage([...places, ...keys, ...languages, ...commands], locale);
  await (
    await app.dialogs.choose(t('palette.title'), entries)
  )?.();
}

/** Enter, or the key itself, runs the action. */
export async function showKeys(app: App): Promise<void> {
  const { t } = app.words.get();
  const actions = app.keyboard.actions.filter(({ binding }) => binding.keys[0] !== '?');
  const entries = KEY_SECTIONS.flatMap((wanted) =>
    actions
      .filter(({ section }) => section === wanted)
      .map((action) => ({ ...keyEntry(action), section: t(`keys.section.${wanted}`) })),
  );
  function byKey(key: Key): Entry | undefined {
    const action = actions.find(({ binding }) => binding.keys.includes(key.name));
    return action && keyEntry(action, key);
  }
  await (
    await app.dialogs.chooseInSections(t('frame.keys'), entries, byKey)
  )?.();
}

function keyEntry({ label, keys, binding }: Action, key: Key = { name: binding.keys[0] ?? '' }): Entry {
  return {
    label,
    note: keys,
    names: binding.command ? [binding.command] : [],
    value: () => binding.run(key),
  };
}

function inEveryLanguage(entries: Entry[], locale: Locale): Entry[] {
  const translationsOf = translationFinder(locale);
  return entries.map((entry) => ({
    ...entry,
    names: [...(entry.names ?? []), ...translationsOf(entry.label)],
  }));
}

function placesOf(app: App): Place[] {
  const action = (
    title: MessageKey,
    menu: MenuGroup,
    commands: Place['commands'],
    run: Place['run'],
  ): Place => ({
    title,
    menu,
    commands,
    run,
  });
  return [
    ...ROUTES.filter((route) => !route.isBare && !entranceOf(route).includes(':')).map((route) => ({
      ...route,
      run: () => visit(app, route),
    })),
    action('menu.catalog', 'care', ['catalog update'], async () =>
      (await import('../screens/search/catalog.js')).startCatalogUpdate(app),
    ),
    { ...action('menu.logout', 'account', ['logout'], () => logOut(app)), only: 'members' },
    action('status.switch', 'program', ['profiles'], async () =>
      (await app.lazy(import('../screens/setup/profiles.js'))).switchProfile(app),
    ),
    action('menu.language', 'program', undefined, () => chooseLanguage(app)),
    action('menu.quit', 'program', undefined, () => quit(app, 'quit')),
  ];
}

function visit({ navigation }: App, route: Route): void {
  const path = entranceOf(route);
  if (SECTIONS.some((section) => section === path)) navigation.switchTo(path);
  else if (navigation.current.get()?.visit.route === route) navigation.replace(path);
  else navigation.go(path);
}

async function logOut(app: App): Promise<void> {
  const { t } = app.words.get();
  const isWriting = app.jobs.all.get().some((job) => isActive(job) && job.kind !== 'download');
  if (isWriting && !(await agreesToStopJobs(app, t('menu.logout')))) return;
  app.connection.session.logOut();
  app.navigation.reset();
  app.say('good', t('session.logged_out'));
}
