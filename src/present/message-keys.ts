import type core from '../../locales/pt-BR/core.json';
import type failures from '../../locales/pt-BR/failures.json';
import type commands from '../../locales/pt-BR/commands.json';
import type importing from '../../locales/pt-BR/import.json';
import type sheets from '../../locales/pt-BR/sheets.json';
import type content from '../../locales/pt-BR/content.json';
import type admin from '../../locales/pt-BR/admin.json';
import type network from '../../locales/pt-BR/network.json';
import type map from '../../locales/pt-BR/map.json';
import type catalog from '../../locales/pt-BR/catalog.json';
import type screens from '../../locales/pt-BR/screens.json';
import type screensContent from '../../locales/pt-BR/screens-content.json';
import type screensNetwork from '../../locales/pt-BR/screens-network.json';
import type screensTransfers from '../../locales/pt-BR/screens-transfers.json';

type Messages = typeof core &
  typeof failures &
  typeof commands &
  typeof importing &
  typeof sheets &
  typeof content &
  typeof admin &
  typeof network &
  typeof map &
  typeof catalog &
  typeof screens &
  typeof screensContent &
  typeof screensNetwork &
  typeof screensTransfers;

type WithoutPlural<Key> = Key extends `${infer Stem}_${'zero' | 'one' | 'other'}` ? Stem : Key;

/** pt-BR is the source language, so its files give the keys. */
export type MessageKey = WithoutPlural<keyof Messages>;
