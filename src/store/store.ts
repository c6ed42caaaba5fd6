import { type Environment, type Folders, foldersFrom } from './folders.js';
import { FORMATS, pathOf } from './formats.js';
import { JsonFile } from './json-file.js';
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

export interface Login {
  username: string;
  token: string;
  /** Both on this computer's clock, in milliseconds. */
  obtainedAt: number;
  expiresAt?: number;
}

interface Credentials {
  logins?: Record<string, Login & { server: string }>;
  /** The server that refused each profile's last login. It is forgotten at the next login or logout. */
  expired?: Record<string, string>;
}

/** Tokens by profile, in a file that only its owner reads. Passwords are never stored. */
export class CredentialStore {
  readonly #file: JsonFile<Credentials>;

  constructor(folders: Folders) {
    this.#file = new JsonFile(pathOf(FORMATS.credentials, folders), FORMATS.credentials);
  }

  /** Only for the server that issued it, whatever the profile now points at. */
  read(profile: string, server: string): Login | undefined {
    const login = this.#file.read()?.logins?.[profile];
    return login?.server === server ? login : undefined;
  }

  write(profile: string, server: string, login: Login): void {
    const { logins, expired } = this.#without(profile);
    this.#file.write({ logins: { ...logins, [profile]: { ...login, server } }, expired });
  }

  remove(profile: string): void {
    const { logins, expired } = this.#file.read() ?? {};
    if (logins?.[profile] ?? expired?.[profile]) this.#file.write(this.#without(profile));
  }

  /** Not if another run has saved a newer login meanwhile. */
  markExpired(profile: string, server: string): void {
    const saved = this.#file.read();
    if (!saved?.logins?.[profile])
      this.#file.write({ ...saved, expired: { ...saved?.expired, [profile]: server } });
  }

  hasExpired(profile: string, server: string): boolean {
    return this.#file.read()?.expired?.[profile] === server;
  }

  #without(profile: string): Credentials {
    const others = <T>(table?: Record<string, T>): Record<string, T> | undefined =>
      table && Object.fromEntries(Object.entries(table).filter(([name]) => name !== profile));
    const saved = this.#file.read();
    return { logins: others(saved?.logins), expired: others(saved?.expired) };
  }
}
