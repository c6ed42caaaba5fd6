import { type Locale, LOCALES, parseLocale } from '../../../domain/locale.js';
import { wordsFor } from '../../../present/i18n.js';
import type { App } from '../../app.js';

/** The language of this computer, where bbx speaks it. */
export function systemLocale({ connection: { host } }: App): Locale | undefined {
  const { LANGUAGE, LC_ALL, LC_MESSAGES, LANG } = host.env;
  return parseLocale(LANGUAGE?.split(':')[0] || LC_ALL || LC_MESSAGES || LANG || '');
}

export async function chooseLanguage(app: App): Promise<void> {
  const { t, locale: current } = app.words.get();
  const locales = new Set([systemLocale(app) ?? current, ...LOCALES]);
  const options = [...locales].map((locale) => ({
    label: t(`language.${locale}`),
    note: locale,
    value: locale,
  }));
  const locale = await app.dialogs.choose(t('menu.language'), options);
  if (locale) await setLanguage(app, locale);
}

export async function setLanguage(app: App, locale: Locale): Promise<void> {
  const words = wordsFor(locale);
  app.words.set(words);
  if (locale === 'aw-AW') app.say('plain', words.t('language.awaits_speakers'));
  await app.connection.store.settings.update((settings) => (settings.locale = locale));
}
