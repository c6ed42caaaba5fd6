import { join } from 'node:path';
import type { Folders } from './folders.js';
import { JsonFile } from './json-file.js';

const CREDENTIALS_VERSION = 1;

export interface Login {
  username: string;
  token: string;
  /** Both on this computer's clock, in milliseconds. */
  obtainedAt: number;
  expiresAt?: number;
}

/** Tokens by profile, in a file that only its owner reads. Passwords are never stored. */
export class CredentialStore {
  readonly #file: JsonFile<{ logins?: Record<string, Login & { server: string }> }>;

  constructor(folders: Folders) {
    this.#file = new JsonFile(join(folders.config, 'credentials.json'), CREDENTIALS_VERSION);
  }

  /** Only for the server that issued it, whatever the profile now points at. */
  read(profile: string, server: string): Login | undefined {
    const login = this.#file.read()?.logins?.[profile];
    return login?.server === server ? login : undefined;
  }

  write(profile: string, server: string, login: Login): void {
    this.#file.write({ logins: { ...this.#file.read()?.logins, [profile]: { ...login, server } } });
  }

  remove(profile: string): void {
    const { [profile]: removed, ...logins } = this.#file.read()?.logins ?? {};
    if (removed) this.#file.write({ logins });
  }
}
