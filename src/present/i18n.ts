import { readdirSync, readFileSync } from 'node:fs';
import { createInstance, type i18n as I18n } from 'i18next';
import { groupBy } from '../domain/lists.js';
import { DEFAULT_LOCALE, type Locale, LOCALES } from '../domain/locale.js';
import { type Aim, programFor, withWorkingAdvice } from './advice.js';
import { type Formats, formatsFor } from './format.js';
import { safeLine, shellWord } from './safe.js';

export type MessageValues = Record<string, string | number | undefined>;

/**
 * Values are cleaned for the terminal. `{{size, bytes}}` formats one with any of `Formats`.
 * `{{- reason}}` takes a text that is clean already, and keeps its line breaks.
 */
export type Translate = (key: MessageKey, values?: MessageValues) => string;

export interface Words {
  locale: Locale;
  /** For Intl: the locale, or the one that it borrows from. */
  language: string;
  t: Translate;
  /** `bbx`, with the flags that chose the mucua: the start of any advice that is built in code. */
  bbx: string;
  format: Formats;
  has(key: string): key is MessageKey;
}

// This file and the bundle both lie two folders below the package.
const LOCALES_FOLDER = new URL('../../locales/', import.meta.url);

export function wordsFor(locale: Locale, aim: Aim = {}): Words {
  // Auwe awaits its speakers, and Intl does not know it: it borrows from Portuguese.
  const language = locale === 'aw-AW' ? DEFAULT_LOCALE : locale;
  const messages = messagesFor(locale, language, aim);
  const format = formatsFor(language);

  let i18n: I18n | undefined;

  const t: Translate = (key, values) => {
    // A plain message needs none of i18next's work, which adds up over a table or the help.
    const plain = values ? undefined : messages[key];
    const count = typeof values?.count === 'number' ? values.count : undefined;
    return plain ?? (i18n ??= translatorFor(language, messages, format)).t(key, { count, replace: values });
  };
  const bbx = programFor({ ...aim, galaxia: undefined });
  return { locale, language, t, bbx, format, has: (key): key is MessageKey => key in messages };
}

/** By locale and aim, since one process may ask for its words many times. */
const prepared = new Map<string, Record<string, string>>();

function messagesFor(locale: Locale, language: Locale, aim: Aim): Record<string, string> {
  const id = JSON.stringify([locale, aim.demo, aim.profile, aim.server, aim.galaxia]);
  let messages = prepared.get(id);
  if (messages) return messages;
  messages = Object.assign(readMessages(language), locale !== language && readMessages(locale));
  for (const [key, message] of Object.entries(messages)) messages[key] = withWorkingAdvice(key, message, aim);
  prepared.set(id, messages);
  return messages;
}

/** Gives the words that every language has for a text of `locale`, whatever its letter case. */
export function translationFinder(locale: Locale): (text: string) => string[] {
  const tables = LOCALES.map(readMessages);
  const own = Object.entries({
    ...tables[LOCALES.indexOf(DEFAULT_LOCALE)],
    ...tables[LOCALES.indexOf(locale)],
  });
  const byText = groupBy(own, ([, text]) => text.toLowerCase());
  return (text) =>
    (byText.get(text.toLowerCase()) ?? []).flatMap(([key]) => tables.flatMap((table) => table[key] ?? []));
}

function translatorFor(language: string, messages: Record<string, string>, format: Formats): I18n {
  const i18n = createInstance();
  void i18n.init({
    lng: language,
    resources: { [language]: { translation: messages } },
    initAsync: false,
    keySeparator: false,
    nsSeparator: false,
    interpolation: { escape: safeLine },
  });
  for (const [name, formatValue] of Object.entries(format)) {
    i18n.services.formatter?.add(name, formatValue as (value: unknown) => string);
  }
  i18n.services.formatter?.add('shell', (value) => shellWord(String(value)));
  return i18n;
}

/** All the files of one language, as one flat table. */
function readMessages(locale: Locale): Record<string, string> {
  const folder = new URL(`${locale}/`, LOCALES_FOLDER);
  const messages: Record<string, string> = {};
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.json'))) {
    Object.assign(messages, JSON.parse(readFileSync(new URL(file, folder), 'utf8')));
  }
  // Portuguese counts 0 as singular, and the Romance languages have a form for millions: both read as plurals.
  for (const [key, text] of Object.entries(messages)) {
    if (!key.endsWith('_other')) continue;
    messages[key.replace(/other$/, 'zero')] ??= text;
    messages[key.replace(/other$/, 'many')] ??= text;
  }
  return messages;
}

type Messages = typeof import('../../locales/pt-BR/backup.json') &
  typeof import('../../locales/pt-BR/commands.json') &
  typeof import('../../locales/pt-BR/core.json') &
  typeof import('../../locales/pt-BR/debian.json') &
  typeof import('../../locales/pt-BR/directory.json') &
  typeof import('../../locales/pt-BR/download.json') &
  typeof import('../../locales/pt-BR/failures.json') &
  typeof import('../../locales/pt-BR/files.json') &
  typeof import('../../locales/pt-BR/history.json') &
  typeof import('../../locales/pt-BR/items.json') &
  typeof import('../../locales/pt-BR/map.json') &
  typeof import('../../locales/pt-BR/network.json') &
  typeof import('../../locales/pt-BR/screens.json') &
  typeof import('../../locales/pt-BR/search.json') &
  typeof import('../../locales/pt-BR/setup.json') &
  typeof import('../../locales/pt-BR/upload.json');

type WithoutPlural<Key> = Key extends `${infer Stem}_${'zero' | 'one' | 'other'}` ? Stem : Key;

/** pt-BR is the source language, so its files give the keys. */
export type MessageKey = WithoutPlural<keyof Messages>;
