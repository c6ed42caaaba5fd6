import { existsSync, mkdirSync } from 'node:fs';
import { basename } from 'node:path';
import type Conf from 'conf';
import { Failure } from '../domain/failure.js';
import { isObject } from '../domain/json.js';
import type { Locale } from '../domain/locale.js';
import type { Folders } from './folders.js';
import { atPath, PRIVATE_FILE, PRIVATE_FOLDER } from './json-file.js';
import { checkVersion, FORMATS, migrated, pathOf } from './formats.js';

/** A saved mucua. */
export interface Profile {
  server: string;
  /** Where writes go, by smid. */
  galaxia?: string;
  mucua?: string;
  caFile?: string;
  /** The fingerprint of the only certificate to accept. */
  trust?: string;
  insecure?: boolean;
  /** With `passwordFile`, an absolute path, they are this profile's unattended login. */
  username?: string;
  passwordFile?: string;
  /** Uploads are sent without their position, unless a flag says otherwise. */
  stripLocation?: boolean;
  /** An absolute path: the backup that `backup create` updates when it is given none. */
  backupFolder?: string;
  /** `METHOD /path` by operation name, for a mucua that differs from the table. */
  operations?: Record<string, string>;
}

export interface Settings {
  /** The profile in use. */
  current?: string;
  profiles: Record<string, Profile>;
  locale?: Locale;
  perPage?: number;
  /** Unset: on over SSH. */
  slow?: boolean;
}

export class SettingsStore {
  readonly path: string;

  constructor(private readonly folders: Folders) {
    this.path = pathOf(FORMATS.settings, folders);
  }

  async read(): Promise<Settings> {
    // conf creates its folder even to read, and a command that saves nothing must not need one.
    return existsSync(this.path) ? this.#contentOf(await this.#open()) : { profiles: {} };
  }

  /** Reads again first, since another run may have written meanwhile. */
  async update(change: (settings: Settings) => void): Promise<Settings> {
    mkdirSync(this.folders.config, { recursive: true, mode: PRIVATE_FOLDER });
    const settings = await this.read();
    change(settings);
    try {
      (await this.#open()).store = { version: FORMATS.settings.version, ...settings };
    } catch (error) {
      throw atPath(error, this.path);
    }
    return settings;
  }

  async #open(): Promise<Conf> {
    const { default: Conf } = await import('conf');
    try {
      return new Conf({
        cwd: this.folders.config,
        configName: basename(this.path, '.json'),
        configFileMode: PRIVATE_FILE,
        accessPropertiesByDotNotation: false,
      });
    } catch (error) {
      throw error instanceof SyntaxError ? new Failure('store_damaged', { path: this.path }) : error;
    }
  }

  #contentOf(conf: Conf): Settings {
    const stored = conf.store;
    checkVersion(FORMATS.settings, stored, this.path);
    const json = { profiles: {}, ...migrated(FORMATS.settings, stored) };
    const isProfile = (value: unknown): boolean => isObject(value) && typeof value.server === 'string';
    if (!isObject(json.profiles) || !Object.values(json.profiles).every(isProfile)) {
      throw new Failure('store_damaged', { path: this.path });
    }
    return json;
  }
}

export function profileNamed(settings: Settings, name: string): Profile | undefined {
  return Object.hasOwn(settings.profiles, name) ? settings.profiles[name] : undefined;
}
