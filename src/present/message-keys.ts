type Messages = typeof import('../../locales/pt-BR/core.json') &
  typeof import('../../locales/pt-BR/failures.json') &
  typeof import('../../locales/pt-BR/commands.json') &
  typeof import('../../locales/pt-BR/import.json') &
  typeof import('../../locales/pt-BR/sheets.json') &
  typeof import('../../locales/pt-BR/content.json') &
  typeof import('../../locales/pt-BR/admin.json') &
  typeof import('../../locales/pt-BR/network.json') &
  typeof import('../../locales/pt-BR/map.json') &
  typeof import('../../locales/pt-BR/backup.json') &
  typeof import('../../locales/pt-BR/history.json') &
  typeof import('../../locales/pt-BR/sending.json') &
  typeof import('../../locales/pt-BR/catalog.json') &
  typeof import('../../locales/pt-BR/debian.json') &
  typeof import('../../locales/pt-BR/screens.json') &
  typeof import('../../locales/pt-BR/screens-content.json') &
  typeof import('../../locales/pt-BR/screens-network.json') &
  typeof import('../../locales/pt-BR/screens-transfers.json');

type WithoutPlural<Key> = Key extends `${infer Stem}_${'zero' | 'one' | 'other'}` ? Stem : Key;

/** pt-BR is the source language, so its files give the keys. */
export type MessageKey = WithoutPlural<keyof Messages>;
