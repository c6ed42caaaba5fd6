import { CredentialStore } from './credentials.js';
import { type Environment, type Folders, foldersFrom } from './folders.js';
import { SettingsStore } from './settings.js';

/** bbx's own files, apart from those that concern one mucua. */
export interface Store {
  folders: Folders;
  settings: SettingsStore;
  credentials: CredentialStore;
}

export function openStore(env: Environment): Store {
  const folders = foldersFrom(env);
  return { folders, settings: new SettingsStore(folders), credentials: new CredentialStore(folders) };
}
