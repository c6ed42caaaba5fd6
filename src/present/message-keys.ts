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
